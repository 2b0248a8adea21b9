"""What a particle does on its turn. Each rule sees one particle, its neighbors and some dice."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from sandlab.enums import FIRE_LIFESPAN, LIFESPANS, Direction, ParticleFlavor

if TYPE_CHECKING:
    from sandlab.particle import Neighbors, Particle

FUELS = (ParticleFlavor.PLANT, ParticleFlavor.FLOWER)


def fall(self: Particle, neighbors: Neighbors) -> None:
    """Move down, if there is room."""
    below = neighbors[Direction.DOWN]
    if below.flavor == ParticleFlavor.EMPTY:
        self.move_into(below)


def flow(self: Particle, neighbors: Neighbors) -> None:
    """A third each: stay, try left, try right."""
    direction = random.choice([None, Direction.LEFT, Direction.RIGHT])
    if direction is not None and neighbors[direction].flavor == ParticleFlavor.EMPTY:
        self.move_into(neighbors[direction])


def grow(self: Particle, neighbors: Neighbors) -> None:
    """A tenth each: sprout up, left or right."""
    roll = random.randrange(10)
    if roll < 3:
        sprout = neighbors[[Direction.UP, Direction.LEFT, Direction.RIGHT][roll]]
        if sprout.flavor == ParticleFlavor.EMPTY:
            sprout.flavor = self.flavor
            sprout.lifespan = LIFESPANS[self.flavor]


def burn(self: Particle, neighbors: Neighbors) -> None:
    """Each plant or flower next door catches fire 4 times in 10."""
    for neighbor in neighbors.values():
        if neighbor.flavor in FUELS and random.randrange(10) < 4:
            neighbor.flavor = ParticleFlavor.FIRE
            neighbor.lifespan = FIRE_LIFESPAN


def action(self: Particle, neighbors: Neighbors) -> None:
    """One whole turn."""
    if self.flavor in (ParticleFlavor.EMPTY, ParticleFlavor.BARRIER):
        return
    self.fall(neighbors)
    # A particle that fell has left this cell EMPTY, so nothing below applies to it.
    if self.flavor == ParticleFlavor.WATER:
        self.flow(neighbors)
    elif self.flavor in FUELS:
        self.grow(neighbors)
    elif self.flavor == ParticleFlavor.FIRE:
        self.burn(neighbors)
