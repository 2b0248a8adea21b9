"""The brush: it turns mouse and touch events into the cells to paint."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

Point = tuple[int, int]


def disc(size: int) -> list[Point]:
    """The offsets of a round brush, `size` cells across."""
    middle = (size - 1) / 2
    return [
        (x - size // 2, y - size // 2)
        for x in range(size)
        for y in range(size)
        if math.hypot(x - middle, y - middle) <= size / 2 - 0.1
    ]


def line(start: Point, end: Point) -> Iterator[Point]:
    """Cells from `start` to `end`, each sharing a side with the last, so no water leaks through."""
    x, y = start
    yield x, y
    across, up = end[0] - x, end[1] - y
    steps = abs(across) + abs(up)
    for step in range(1, steps + 1):
        if round(step * abs(across) / steps) > abs(x - start[0]):
            x += 1 if across > 0 else -1
        else:
            y += 1 if up > 0 else -1
        yield x, y


@dataclass
class Brush:
    canvas: Any
    size: Callable[[], int]
    begin: Callable[[], None]
    paint: Callable[[list[Point]], None]
    hover: Callable[[], None]
    held: Point | None = None
    over: Point | None = None

    def listen(self, handler: Callable[..., Callable[..., None]]) -> None:
        self.canvas.on_mouse_down(handler(self._down))
        self.canvas.on_mouse_move(handler(self._move))
        self.canvas.on_mouse_up(handler(self._up))
        self.canvas.on_mouse_out(handler(self._leave))
        self.canvas.on_touch_start(handler(lambda touches: self._down(*touches[0])))
        self.canvas.on_touch_move(handler(lambda touches: self._move(*touches[0])))
        self.canvas.on_touch_end(handler(self.let_go))
        self.canvas.on_touch_cancel(handler(self.let_go))

    def stroke(self, start: Point, end: Point) -> list[Point]:
        """What the brush covers on its way. Near an edge, some of that is off the grid."""
        offsets = disc(self.size())
        return sorted({(x + dx, y + dy) for x, y in line(start, end) for dx, dy in offsets})

    def let_go(self, touches: Any = None) -> None:
        self.held = None

    def _cell_at(self, left: float, top: float) -> Point:
        width, height = self.canvas.width, self.canvas.height
        x, y = math.floor(left), height - 1 - math.floor(top)
        return min(max(x, 0), width - 1), min(max(y, 0), height - 1)

    def _down(self, left: float, top: float) -> None:
        self.begin()
        self.held = self.over = self._cell_at(left, top)
        self.paint(self.stroke(self.held, self.held))

    def _move(self, left: float, top: float) -> None:
        self.over = cell = self._cell_at(left, top)
        if self.held and self.held != cell:
            start, self.held = self.held, cell
            self.paint(self.stroke(start, cell))
        self.hover()

    def _up(self, left: float, top: float) -> None:
        self._move(left, top)
        self.let_go()

    def _leave(self, left: float, top: float) -> None:
        # A button let go outside the canvas is never reported, so leaving ends the stroke.
        self._up(left, top)
        self.over = None
        self.hover()
