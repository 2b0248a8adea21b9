"""One cell of the sand world."""

from __future__ import annotations

from sandlab import rules
from sandlab.enums import LIFESPANS, Direction, ParticleFlavor
from sandlab.support.pictures import Color

COLORS = {
    ParticleFlavor.EMPTY: (0, 0, 0),
    ParticleFlavor.SAND: (255, 255, 0),
    ParticleFlavor.BARRIER: (128, 128, 128),
    ParticleFlavor.WATER: (0, 0, 255),
    ParticleFlavor.FOUNTAIN: (0, 255, 255),
    ParticleFlavor.PLANT: (0, 255, 0),
    ParticleFlavor.FIRE: (255, 0, 0),
    ParticleFlavor.FLOWER: (255, 141, 161),
}

FADED_COLORS = {
    ParticleFlavor.PLANT: (0, 120, 0),
    ParticleFlavor.FIRE: (0, 0, 0),
    ParticleFlavor.FLOWER: (120, 70, 80),
}


class Particle:
    """A flavor, and the ticks that it has left to live (-1: forever)."""

    def __init__(self, flavor: ParticleFlavor) -> None:
        self.flavor = flavor
        self.lifespan = LIFESPANS.get(flavor, -1)

    def __repr__(self) -> str:
        return f"<Particle {self.flavor.name}, lifespan {self.lifespan}>"

    def color(self) -> Color:
        """Red, green and blue. Whatever has a lifespan fades with age."""
        if self.flavor not in FADED_COLORS:
            return COLORS[self.flavor]
        full = LIFESPANS[self.flavor]
        left = min(max(self.lifespan, 0), full)
        # Adding 0.5 rounds halves up; round() would send them to the even side.
        red, green, blue = (
            int(faded + (fresh - faded) * left / full + 0.5)
            for faded, fresh in zip(FADED_COLORS[self.flavor], COLORS[self.flavor], strict=True)
        )
        return red, green, blue

    def move_into(self, other: Particle) -> None:
        other.flavor = self.flavor
        other.lifespan = self.lifespan
        self.flavor = ParticleFlavor.EMPTY
        self.lifespan = -1

    def decrement_lifespan(self) -> None:
        if self.lifespan > 0:
            self.lifespan -= 1
        if self.lifespan == 0:
            self.flavor = ParticleFlavor.EMPTY
            self.lifespan = -1

    fall = rules.fall
    flow = rules.flow
    grow = rules.grow
    burn = rules.burn
    action = rules.action


Neighbors = dict[Direction, Particle]
