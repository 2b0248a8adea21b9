"""Mouse and touch on a grid of pixels, as strokes from cell to cell."""

import math
from collections.abc import Callable
from typing import Any

from sandlab.canvas.brush import Point
from sandlab.canvas.live import Live


class Pointer:
    def __init__(
        self,
        owner: Live,
        begin: Callable[[], None],
        paint: Callable[[Point, Point], None],
        hover: Callable[[], None],
    ) -> None:
        self.held: Point | None = None
        self.over: Point | None = None
        self._begin, self._paint, self._hover = begin, paint, hover
        self._canvas = canvas = owner._surface.canvas
        canvas.on_mouse_down(owner._handler(self._down))
        canvas.on_mouse_move(owner._handler(self._move))
        canvas.on_mouse_up(owner._handler(self._up))
        canvas.on_mouse_out(owner._handler(self._leave))
        canvas.on_touch_start(owner._handler(lambda touches: self._down(*touches[0])))
        canvas.on_touch_move(owner._handler(lambda touches: self._move(*touches[0])))
        canvas.on_touch_end(owner._handler(self.let_go))
        canvas.on_touch_cancel(owner._handler(self.let_go))

    def let_go(self, touches: Any = None) -> None:
        self.held = None

    def _cell_at(self, left: float, top: float) -> Point:
        width, height = self._canvas.width, self._canvas.height
        x, y = math.floor(left), height - 1 - math.floor(top)
        return min(max(x, 0), width - 1), min(max(y, 0), height - 1)

    def _down(self, left: float, top: float) -> None:
        self._begin()
        self.held = self.over = self._cell_at(left, top)
        self._paint(self.held, self.held)

    def _move(self, left: float, top: float) -> None:
        self.over = cell = self._cell_at(left, top)
        if self.held and self.held != cell:
            start, self.held = self.held, cell
            self._paint(start, cell)
        self._hover()

    def _up(self, left: float, top: float) -> None:
        self._move(left, top)
        self.let_go()

    def _leave(self, left: float, top: float) -> None:
        # A button let go outside the canvas is never reported, so leaving ends the stroke.
        self._up(left, top)
        self.over = None
        self._hover()
