"""A simulator as the canvas sees it, however little of it has been built."""

from itertools import chain
from typing import Any

import numpy as np

from sandlab import anyone
from sandlab.crashes import clipped
from sandlab.pictures import Color, is_color
from sandlab.widgets.brush import Point
from sandlab.widgets.live import Complaint
from sandlab.widgets.surface import Pixels

# What the canvas says while a method is still to be written.
WAITING_FOR = {
    "paint": "Clicks will paint once there is a `paint` method (task 6).",
    "press": "The flavor buttons and keys will work once there is a `press` method (task 7).",
    "tick": "Nothing can move until there is a `tick` method (task 12).",
}


class World:
    def __init__(self, simulator: Any) -> None:
        self.simulator = simulator

    def can(self, method: str) -> bool:
        return callable(getattr(self.simulator, method, None))

    def waiting_for(self) -> str:
        return next((text for method, text in WAITING_FOR.items() if not self.can(method)), "")

    def _method(self, name: str) -> Any:
        if not self.can(name):
            raise Complaint(WAITING_FOR[name])
        return getattr(self.simulator, name)

    def flavors(self) -> dict[str, tuple[str, Color]]:
        """Each letter's flavor name and color."""
        make = type(self.simulator.particles[0][0])
        return {
            letter: (anyone.flavor_name(flavor), anyone.safe_color(make(flavor)))
            for letter, flavor in anyone.flavors_by_letter(self.simulator).items()
        }

    def brush_name(self) -> str:
        return anyone.flavor_name(getattr(self.simulator, "brush", None))

    def press(self, letter: str) -> None:
        self._method("press")(letter)

    def paint(self, cells: list[Point]) -> None:
        paint = self._method("paint")
        for x, y in cells:
            paint(x, y)

    def clear(self) -> None:
        simulator = self.simulator
        simulator.particles = type(simulator)(simulator.width, simulator.height).particles

    def draw(self) -> Pixels:
        if self.can("draw"):
            return self._pixels(self.simulator.draw(), "draw")
        columns = self.simulator.particles
        return self._pixels([list(map(anyone.safe_color, column)) for column in columns], "color")

    def frame(self) -> Pixels:
        if self.can("frame"):
            return self._pixels(self.simulator.frame(), "frame")
        self._method("tick")()
        return self.draw()

    def _pixels(self, colors: Any, method: str) -> Pixels:
        width, height = self.simulator.width, self.simulator.height
        try:
            fits = len(colors) == width and all(len(column) == height for column in colors)
        except TypeError:
            fits = False
        if not fits:
            got = "a grid of another shape" if isinstance(colors, list) else clipped(repr(colors))
            raise Complaint(
                f"`{method}` should return {width} columns of {height} colors, but returned {got}."
            )
        try:
            parts = np.frombuffer(bytes(chain.from_iterable(chain.from_iterable(colors))), np.uint8)
            rgb = parts.reshape(width, height, 3).astype(np.uint32)
        except (TypeError, ValueError):
            _require_colors(colors, method)
            rgb = np.array(colors).astype(np.uint32)
        return (rgb[..., 0] << 16 | rgb[..., 1] << 8 | rgb[..., 2]).astype(np.uint32)


def _require_colors(colors: Any, method: str) -> None:
    for x, column in enumerate(colors):
        for y, color in enumerate(column):
            if not is_color(color.tolist() if isinstance(color, np.ndarray) else color):
                raise Complaint(
                    f"`{method}` gave {clipped(repr(color))} for the cell at ({x}, {y}). "
                    "A color is three numbers from 0 to 255."
                )
