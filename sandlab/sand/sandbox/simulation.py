"""Painting, ticking and drawing a simulator, however little of it has been built."""

from typing import Any

from sandlab.canvas.brush import Point
from sandlab.canvas.pixels import Pixels, from_colors
from sandlab.sand import adapter
from sandlab.sand.turbo.fallback import Turbo
from sandlab.sand.turbo.fast_simulator import FastSimulator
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
        make = type(self.simulator.particles[0][0])
        return {
            letter: (enum_name(flavor), adapter.safe_color(make(flavor)))
            for letter, flavor in adapter.flavors_by_letter(self.simulator).items()
        }

    def describe(self, x: int, y: int) -> str:
        try:
            particle = self.simulator.particles[x][y]
            flavor = enum_name(particle.flavor)
            return clipped(f"({x}, {y}) {flavor}, lifespan {particle.lifespan!r}")
        except Exception:  # A half-built grid can hold anything.
            return f"({x}, {y})"

    def paint(self, cells: list[Point]) -> None:
        paint = self.method("paint")
        for x, y in cells:
            paint(x, y)

    def clear(self) -> None:
        simulator = self.simulator
        simulator.particles = type(simulator)(simulator.width, simulator.height).particles

    def draw(self) -> Pixels:
        if self.turbo and (pixels := self.turbo.pixels()) is not None:
            return pixels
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
        return from_colors(colors, self.simulator.width, self.simulator.height, method)
