"""What every live widget shares: the play loop, the keyboard, and calling a learner's code."""

import asyncio
import math
import time
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any, ClassVar

from ipyevents import Event
from ipywidgets import HTML, Box, Button, Checkbox, VBox, Widget

from sandlab.canvas.surface import Surface
from sandlab.support import errors
from sandlab.support.pictures import code_html, prose_html
from sandlab.support.time_limit import guarded

STYLE = f"<style>{(Path(__file__).parent / 'style.css').read_text(encoding='utf-8')}</style>"
CALL_SECONDS = 2.0
SECONDS_A_CELL = 30e-6  # on top of that: about ten times a plain tick of sand
SHOWN_PRINTS = 4
KEEP_THEIR_FOCUS = ("INPUT", "SELECT", "OPTION", "PRE")
# The kernel reads clicks and keys between frames, so even a slow world must rest.
LEAST_REST = 0.002
REST_SHARE = 0.1


def styled(widget: Any, *names: str) -> Any:
    for name in names:
        widget.add_class(f"sandlab-{name}")
    return widget


def row(*children: Widget) -> Box:
    return styled(Box(children), "row")


class Live(VBox):
    """A canvas with a panel beside it. Subclasses fill in the three methods at the end."""

    _everyone: ClassVar["weakref.WeakSet[Live]"] = weakref.WeakSet()
    _play_label = "Play"

    def __init__(self, surface: Surface, keys: str) -> None:
        super().__init__()
        self._surface = surface
        self._playing = False
        self._stale = False
        self._is_attempting = self._is_setting = False
        self._due = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._call_seconds = CALL_SECONDS
        self._keys_go_to = surface.canvas
        try:
            self._loop: asyncio.AbstractEventLoop | None = asyncio.get_running_loop()
        except RuntimeError:
            self._loop = None
        # Running a cell again makes a new widget, and the old one must not play on unseen.
        self._pause_the_others()
        Live._everyone.add(self)

        self._play_button = styled(self._button(self._play_label, self._toggle, "play"), "primary")
        self._notice = styled(HTML(), "notice")
        self._error = styled(HTML(), "error")
        self._printed = styled(HTML(), "printed")
        self._keys = HTML(
            '<span class="sandlab-keys-off">Keys are off. Click the picture to use them.</span>'
            f'<span class="sandlab-keys-on">Keys are live: {escape(keys)}. Esc leaves.</span>'
        )
        surface.receipts.on_receipt(lambda: self._on_loop(self._wake))
        surface.canvas.on_client_ready(self._handler(self._client_ready))
        surface.canvas.on_key_down(self._handler(self._key_down))
        self._clicks = Event(source=self, watched_events=["click", "contextmenu"])
        self._clicks.on_dom_event(self._handler(self._clicked))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    def _arrange(self, panel: Sequence[Widget], below: Sequence[Widget] = ()) -> None:
        stage = styled(VBox([self._surface.canvas, styled(self._keys, "keys")]), "stage")
        main = styled(Box([stage, styled(VBox(panel), "panel")]), "main")
        style = styled(HTML(STYLE), "hidden")
        self.children = [style, self._error, main, *below, self._notice, self._printed]
        styled(self, "live")
        # Or else a name or a comment with $ signs in it would be typeset as mathematics.
        self.add_class("mathjax_ignore").add_class("tex2jax_ignore")

    def play(self) -> None:
        """Start playing. Only one widget plays at a time."""
        self._pause_the_others()
        self._error.value = ""
        self._set_playing(True)
        self._due = time.monotonic()
        self._on_loop(self._wake)

    def pause(self) -> None:
        self._set_playing(False)

    def step(self) -> None:
        """Pause, and move on by one frame."""
        self.pause()
        self._error.value = ""
        self._attempt(self._advance)

    def close(self) -> None:
        self._playing = False
        super().close()

    def _toggle(self) -> None:
        (self.pause if self._playing else self.play)()

    def _set_playing(self, playing: bool) -> None:
        self._playing = playing
        self._play_button.description = "Pause" if playing else self._play_label
        self._play_button.icon = "pause" if playing else "play"

    def _pause_the_others(self) -> None:
        for other in Live._everyone - {self}:
            if other._playing:
                other.pause()

    def _button(self, label: str, action: Callable[[], Any], icon: str = "", tip: str = "") -> Any:
        button = Button(description=label, icon=icon, tooltip=tip or label)
        button.on_click(self._handler(lambda _: action()))
        return button

    def _switch(self, label: str, tip: str, action: Callable[[bool], None]) -> Any:
        box = Checkbox(False, description=label, indent=False, tooltip=tip.replace("`", ""))
        return self._watch(box, action)

    def _watch(self, control: Any, action: Callable[[Any], None]) -> Any:
        """Call `action` with each value that the user picks, and take the keys back."""
        handle = self._handler(action)

        def changed(change: dict[str, Any]) -> None:
            if not self._is_setting:
                self._surface.canvas.focus()
                handle(change["new"])

        control.observe(changed, "value")
        return control

    def _set(self, control: Any, value: Any, trait: str = "value") -> None:
        """Show a value in a watched control, without acting on it."""
        self._is_setting = True
        try:
            setattr(control, trait, value)
        finally:
            self._is_setting = False

    def _handler(self, action: Callable[..., Any]) -> Callable[..., None]:
        """A callback that runs on our loop, between frames, and whose errors are shown."""

        def handle(*arguments: Any) -> None:
            if self._surface.receipts.are_lost:  # Someone is there after all.
                self._client_ready()
            self._attempt(lambda: action(*arguments))

        return lambda *arguments: self._on_loop(handle, *arguments)

    def _on_loop(self, action: Callable[..., None], *arguments: Any) -> None:
        # Some kernels deliver callbacks on another thread, in the middle of a tick.
        if self._loop is None or self._loop.is_closed():
            action(*arguments)
        else:
            self._loop.call_soon_threadsafe(action, *arguments)

    def _attempt(self, action: Callable[[], Any]) -> None:
        """Errors in callbacks appear nowhere by themselves, and Interrupt does not reach them."""
        if self._is_attempting:
            action()
            return
        self._is_attempting = True
        try:
            with guarded(self._call_seconds) as self._allowance:
                action()
        except BaseException as error:
            self.pause()
            self._stale = False
            self._let_go()
            self._error.value = _error_html(error)
        finally:
            self._is_attempting = False
        if printed := self._allowance.printed:
            lines = "\n".join(printed.splitlines()[-SHOWN_PRINTS:])
            self._printed.value = f"Your code printed:{code_html(lines)}"

    def _allow_for(self, cells: int) -> None:
        """A larger world gets more time, from this call on."""
        self._call_seconds = max(self._call_seconds, CALL_SECONDS + SECONDS_A_CELL * cells)
        if self._is_attempting:
            self._allowance.seconds = self._call_seconds
            self._allowance.renew()

    def _give_keys_to(self, control: Any) -> None:
        """None gives them back to the canvas."""
        self._keys_go_to = control or self._surface.canvas
        self._keys_go_to.focus()

    @contextmanager
    def _taking_long(self, notice: str) -> Iterator[None]:
        """For slow work of our own, which the time limit must not stop."""
        before = self._notice.value
        self._say(notice)
        self._allowance.deadline = math.inf
        try:
            yield
        finally:
            self._allowance.renew()
            self._notice.value = before

    def _say(self, text: str) -> None:
        self._notice.value = prose_html(text)

    def _refresh(self) -> None:
        """Draw again soon. Many changes in a row cost one drawing."""
        self._stale = True
        if self._loop is None:
            self._draw_if_stale()
        else:
            self._wake()

    def _draw_if_stale(self) -> None:
        if self._stale:
            self._stale = False
            self._draw()

    def _wake(self, delay: float = LEAST_REST) -> None:
        if self._loop is None or self._loop.is_closed():
            return
        when = self._loop.time() + delay
        if self._timer is None or when < self._timer.when():
            if self._timer:
                self._timer.cancel()
            self._timer = self._loop.call_at(when, self._turn)

    def _turn(self) -> None:
        self._timer = None
        if self._surface.receipts.are_overdue:
            return  # The next receipt wakes us.
        started = time.monotonic()
        if self._playing and started >= self._due:
            self._stale = False
            self._attempt(self._play_one_frame)
        else:
            self._attempt(self._draw_if_stale)
        if self._playing:
            now = time.monotonic()
            self._wake(max(self._due - now, LEAST_REST, REST_SHARE * (now - started)))

    def _play_one_frame(self) -> None:
        started = time.monotonic()
        self._advance()
        interval = max(self._interval(), self._surface.receipts.least_interval)
        self._due = max(self._due, started - interval / 2) + interval

    def _client_ready(self) -> None:
        self._surface.start_afresh()
        self._let_go()
        self._refresh()

    def _clicked(self, event: dict[str, Any]) -> None:
        tag = event.get("target", {}).get("tagName")
        if event["type"] == "contextmenu":  # The canvas hears a right button go down, but never up.
            self._let_go()
        elif tag == "CANVAS":
            self._surface.canvas.focus()
        elif tag not in KEEP_THEIR_FOCUS:
            # Otherwise the next key would go to JupyterLab, where `b` inserts a cell.
            self._keys_go_to.focus()

    def _key_down(self, key: str, shift: bool, ctrl: bool, meta: bool) -> None:
        if key in ("Escape", "Tab"):
            self._surface.canvas.blur()
        elif key == " ":
            self._toggle()
        else:
            self._key(key, shift, ctrl or meta)

    def _key(self, key: str, shift: bool, command: bool) -> None:
        """A key was pressed. `command` is Ctrl, or Cmd on a Mac."""

    def _let_go(self) -> None:
        """The mouse button is no longer down."""

    def _advance(self) -> None:
        """Move on by one frame, and draw it."""
        raise NotImplementedError

    def _draw(self) -> None:
        raise NotImplementedError

    def _interval(self) -> float:
        """Seconds from one frame to the next."""
        raise NotImplementedError


def _error_html(error: BaseException) -> str:
    if isinstance(error, errors.Complaint):
        return prose_html(str(error))
    fault = errors.crash_fault(error)
    again = "When you have changed your code, run this cell again to use it." * bool(fault.place)
    return f"<b>Paused.</b>{fault.html()}{again}"
