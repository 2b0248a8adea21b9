"""Making a canvas's buttons, switches and menus, and laying them out."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ipywidgets import Box, Button, Checkbox, VBox, Widget

from sandlab.canvas.keyboard import Keyboard

STYLE = f"<style>{(Path(__file__).parent / 'style.css').read_text(encoding='utf-8')}</style>"
SCRIPT = (Path(__file__).parent / "focus.js").read_text(encoding="utf-8")


def styled(widget: Any, *names: str) -> Any:
    for name in names:
        widget.add_class(f"sandlab-{name}")
    return widget


def row(*children: Widget) -> Box:
    return styled(Box(children), "row")


class Controls:
    def __init__(self, handler: Callable[..., Callable[..., None]], keyboard: Keyboard) -> None:
        """`handler` makes a safe callback of an action."""
        self.handler, self.keyboard = handler, keyboard
        self._is_setting = False

    def button(self, label: str, action: Callable[[], Any], icon: str = "", tip: str = "") -> Any:
        button = Button(description=label, icon=icon, tooltip=tip or label)
        button.on_click(self.handler(lambda _: action()))
        return button

    def switch(self, label: str, tip: str, action: Callable[[bool], None]) -> Any:
        box = Checkbox(False, description=label, indent=False, tooltip=tip.replace("`", ""))
        return self.watch(box, action)

    def watch(self, control: Any, action: Callable[[Any], None]) -> Any:
        """Call `action` with each value that the user picks."""

        def changed(change: dict[str, Any]) -> None:
            if not self._is_setting:
                self.handler(action)(change["new"])

        control.observe(changed, "value")
        return control

    def set(self, control: Any, value: Any, trait: str = "value") -> None:
        """Show a value in a watched control, without acting on it."""
        self._is_setting = True
        try:
            setattr(control, trait, value)
        finally:
            self._is_setting = False

    def beside_canvas(self, panel: Sequence[Widget]) -> Box:
        stage = styled(VBox([self.keyboard.canvas, styled(self.keyboard.hint, "keys")]), "stage")
        return styled(Box([stage, styled(VBox(panel), "panel")]), "main")
