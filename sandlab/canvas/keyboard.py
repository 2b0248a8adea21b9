"""Keyboard focus: keeping the keys with a canvas, and away from JupyterLab's shortcuts."""

from ipywidgets import HTML, DOMWidget

from sandlab.support.templates import macros

KEEP_THEIR_FOCUS = ("INPUT", "SELECT", "OPTION", "PRE")


class Keyboard:
    def __init__(self, canvas: DOMWidget, keys: str) -> None:
        self.canvas = self._target = canvas
        self.hint = HTML(macros("canvas/views.html").keys_hint(keys))

    def give_to(self, control: DOMWidget | None) -> None:
        """None gives the keys back to the canvas."""
        self._target = control or self.canvas
        self._target.focus()

    def follow_click(self, tag: str | None) -> None:
        if tag == "CANVAS":
            self.canvas.focus()
        elif tag not in KEEP_THEIR_FOCUS:
            # Otherwise the next key would go to JupyterLab, where `b` inserts a cell.
            self._target.focus()
