"""Painting, ticking and drawing a simulator, however little of it has been built."""

from typing import Any

import numpy as np

from sandlab.canvas.brush import Point
from sandlab.canvas.pixels import NotAColor, Pixels, from_colors, packed
from sandlab.sand import adapter
from sandlab.sand.regridding import set_grid
from sandlab.sand.sandbox.flavors import color_blind_colors, own_color
from sandlab.sand.turbo.fallback import Turbo
from sandlab.sand.turbo.fast_simulator import FastSimulator
from sandlab.sand.turbo.layout import FLAVOR_MASK
from sandlab.simulator import ParticleSimulator
from sandlab.support.errors import Complaint, clipped
from sandlab.support.objects import enum_name
from sandlab.support.pictures import Color

MOST_SIDE = 600

# What the canvas says while a method is still to be written.
WAITING_FOR = {
    "paint": "Clicks will paint once there is a `paint` method (task 6).",
    "press": "The flavor buttons and keys will work once there is a `press` method (task 7).",
    "tick": "Nothing can move until there is a `tick` method (task 12).",
}


def suits_turbo(simulator: Any) -> bool:
    """Turbo is the default only where it takes the place of nothing that a learner wrote."""
    return isinstance(simulator, FastSimulator) or all(
        getattr(getattr(simulator, name, None), "__code__", None)
        is getattr(ParticleSimulator, name).__code__
        for name in ("tick", "draw", "frame")
    )


class Simulation:
    def __init__(self, simulator: Any) -> None:
        self.simulator = adapter.unwrapped(simulator)
        self.turbo: Turbo | None = getattr(simulator, "turbo", None)
        self._palette: dict[str, Color] = {}

    def set_palette(self, on: bool) -> None:
        """Show each flavor in one color that anyone can tell from the rest, whatever its age."""
        self._palette = color_blind_colors(self.simulator) if on else {}

    def set_turbo(self, on: bool) -> None:
        if self.turbo and not on:
            self.turbo.release()
        self.turbo = (self.turbo or Turbo(self.simulator)) if on else None

    def can(self, method: str) -> bool:
        return callable(getattr(self.simulator, method, None))

    def waiting_for(self) -> str:
        return next((text for method, text in WAITING_FOR.items() if not self.can(method)), "")

    def method(self, name: str) -> Any:
        if not self.can(name):
            raise Complaint(WAITING_FOR[name])
        return getattr(self.simulator, name)

    def flavors(self) -> dict[str, tuple[str, Color]]:
        """Each letter's flavor name and color."""
        return {
            letter: (
                name := enum_name(flavor),
                self._palette.get(name) or own_color(self.simulator, flavor),
            )
            for letter, flavor in adapter.flavors_by_letter(self.simulator).items()
        }

    def describe(self, x: int, y: int) -> str:
        try:
            return f"({x}, {y}) {adapter.described(self.simulator.particles[x][y])}"
        except Exception:  # A half-built grid can hold anything.
            return f"({x}, {y})"

    def paint(self, cells: list[Point]) -> None:
        paint = self.method("paint")
        for x, y in cells:
            paint(x, y)

    def clear(self) -> None:
        simulator = self.simulator
        set_grid(simulator, type(simulator)(simulator.width, simulator.height).particles)

    def draw(self) -> Pixels:
        if self.turbo and (pixels := self.turbo.pixels()) is not None:
            return self._in_palette(pixels)
        if self.can("draw"):
            return self._pixels(self.simulator.draw(), "draw")
        columns = self.simulator.particles
        return self._pixels([list(map(adapter.safe_color, column)) for column in columns], "color")

    def frame(self) -> Pixels:
        if self.turbo and self.turbo.engine:
            self.turbo.tick()
            return self.draw()
        if self.can("frame"):
            return self._pixels(self.simulator.frame(), "frame")
        self.method("tick")()
        return self.draw()

    def _pixels(self, colors: Any, method: str) -> Pixels:
        simulator = self.simulator
        try:
            return self._in_palette(from_colors(colors, simulator.width, simulator.height, method))
        except NotAColor as wrong:
            x, y = wrong.cell
            color = getattr(simulator.particles[x][y], "color", None)
            if not callable(color) or repr(color()) != repr(wrong.color):
                raise
            # The method only handed on what `color` gave.
            raise Complaint(
                f"`color` gave {clipped(repr(wrong.color))} for the cell at {self.describe(x, y)}. "
                "A color is three numbers from 0 to 255."
            ) from None

    def _in_palette(self, pixels: Pixels) -> Pixels:
        """A cell that holds no known flavor keeps its own color."""
        if not self._palette:
            return pixels
        known = {name: packed(color) for name, color in self._palette.items()}
        if engine := self.turbo and self.turbo.engine:
            by_number = np.array([known.get(enum_name(one), -1) for one in engine.states.flavors])
            colors = by_number[engine.grid.inside() & FLAVOR_MASK]
        else:
            columns = self.simulator.particles
            colors = np.array([[known.get(enum_name(p.flavor), -1) for p in c] for c in columns])
        return np.where(colors < 0, pixels, colors).astype(np.uint32)
