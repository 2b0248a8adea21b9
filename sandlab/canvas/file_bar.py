"""A strip that asks for a file's name, and asks again before a file is replaced."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from ipywidgets import HTML, Combobox, VBox

from sandlab.canvas.controls import Controls, row, styled
from sandlab.support import files
from sandlab.support.pictures import prose_html

MOST_OFFERED = 200


class FileBar(VBox):
    def __init__(self, controls: Controls) -> None:
        self._keyboard = controls.keyboard
        self._name = Combobox()
        self._message = HTML()
        self._confirm = styled(controls.button("OK", self._submit), "primary")
        cancel = styled(controls.button("Cancel", self._hide), "narrow")
        super().__init__([row(self._name, self._confirm, cancel), self._message])
        styled(self, "files", "hidden")
        self._name.on_msg(controls.handler(self._heard))
        self._name.observe(lambda change: self._forget_warning(), "value")
        self._verb = self._ending = ""
        self._use: Callable[[Path], None] | None = None
        self._check: Callable[[Path], None] | None = None
        self._warned_about: Path | None = None

    def ask_to_open(self, endings: tuple[str, ...], use: Callable[[Path], None]) -> None:
        names = sorted(path.name for path in Path().iterdir() if path.suffix.lower() in endings)
        self._name.options = names[:MOST_OFFERED]
        self._name.placeholder = f"Type or pick a {endings[0]} file"
        self._show("Open", "", endings[0], use, None)

    def ask_to_write(
        self, verb: str, name: str, check: Callable[[Path], None], use: Callable[[Path], None]
    ) -> None:
        self._name.options = []
        self._show(verb, name, Path(name).suffix, use, check)

    def _show(self, verb: str, name: str, ending: str, use: Any, check: Any) -> None:
        self._verb, self._ending, self._use, self._check = verb, ending, use, check
        self._name.value = name
        self._forget_warning()
        self.remove_class("sandlab-hidden")
        self._keyboard.give_to(self._name)

    def _hide(self) -> None:
        self._use = None
        self._forget_warning()
        self.add_class("sandlab-hidden")
        self._keyboard.give_to(None)

    def _forget_warning(self) -> None:
        self._warned_about = None
        self._confirm.description = self._verb
        self._message.value = ""

    def _heard(self, widget: Any, content: dict[str, Any], buffers: Any) -> None:
        # Enter never replaces a file: that takes a click.
        if content.get("event") == "submit" and self._warned_about is None:
            self._submit()

    def _submit(self) -> None:
        if self._use is None:
            return
        try:
            path = self._path()
            if self._check:
                self._check(path)
            if self._check and path.exists() and path != self._warned_about:
                self._warned_about = path
                self._confirm.description = "Replace"
                self._message.value = prose_html(f"`{path}` exists already. Replace it?")
                return
            self._use(path)
        except (ValueError, OSError) as error:
            self._message.value = prose_html(files.explained(error))
        else:
            self._hide()

    def _path(self) -> Path:
        name = self._name.value.strip()
        if not name:
            raise ValueError("Type a file's name.")
        path = Path(name).expanduser()
        return path if path.suffix or path.is_file() else Path(f"{path}{self._ending}")
