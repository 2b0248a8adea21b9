"""Worked examples for task 20. Any of them can be copied into a `%%task 20` cell."""

import random
from typing import Any

from sandlab.extras.kit import Kit

kit = Kit()
kit.ParticleSimulator.RULES_NAME = "extras"  # A scene notes whose rules it was made under.
flavor, Direction, ParticleFlavor = kit.flavor, kit.Direction, kit.ParticleFlavor
LIFESPANS = kit.LIFESPANS


def become(particle: Any, new_flavor: Any) -> None:
    particle.flavor = new_flavor
    particle.lifespan = LIFESPANS.get(new_flavor, -1)


def is_near_heat(neighbors: Any) -> bool:
    hot = (ParticleFlavor.FIRE, ParticleFlavor.LAVA)
    return any(neighbor.flavor in hot for neighbor in neighbors.values())


def pour(particle: Any, neighbors: Any) -> None:
    """What every liquid does: fall, or else run down a slope, or else spread out."""
    slope, side = random.choice(
        [(Direction.DOWN_LEFT, Direction.LEFT), (Direction.DOWN_RIGHT, Direction.RIGHT)]
    )
    if neighbors[Direction.DOWN].flavor == ParticleFlavor.EMPTY:
        particle.fall(neighbors)
    elif neighbors[side].flavor == ParticleFlavor.EMPTY:
        is_slope = neighbors[slope].flavor == ParticleFlavor.EMPTY
        particle.move_into(neighbors[slope if is_slope else side])


@flavor("WATER", color=(40, 110, 240))
def water(self: Any, neighbors: Any) -> None:
    pour(self, neighbors)


@flavor("SAND", color=(235, 195, 110))
def sand(self: Any, neighbors: Any) -> None:
    """Slides into piles, and sinks."""
    slope = random.choice([Direction.DOWN_LEFT, Direction.DOWN_RIGHT])
    for direction in (Direction.DOWN, slope):
        target = neighbors[direction]
        if target.flavor == ParticleFlavor.EMPTY:
            self.move_into(target)
            return
        if target.flavor in (ParticleFlavor.WATER, ParticleFlavor.OIL):
            if random.random() < 0.4:
                self.swap_with(target)
            return


@flavor("FOUNTAIN")
def fountain(self: Any, neighbors: Any) -> None:
    """Stays where it is put, and throws up spray."""
    above = neighbors[Direction.UP]
    if above.flavor in (ParticleFlavor.EMPTY, ParticleFlavor.WATER):
        become(above, ParticleFlavor.SPRAY)


@flavor("SPRAY", letter="y", color=(170, 215, 255))
def spray(self: Any, neighbors: Any) -> None:
    """Water on its way up."""
    if random.random() < 0.05:
        become(self, ParticleFlavor.WATER)
    # What moves up is met again in the same tick, so it has to rest now and then to be seen.
    elif random.random() < 0.7:
        target = neighbors[random.choice([Direction.UP, Direction.UP_LEFT, Direction.UP_RIGHT])]
        if target.flavor in (ParticleFlavor.EMPTY, ParticleFlavor.WATER):
            self.swap_with(target)


@flavor("OIL", letter="o", color=(140, 90, 40))
def oil(self: Any, neighbors: Any) -> None:
    """Floats, and burns."""
    other = neighbors[random.choice([Direction.UP, Direction.LEFT, Direction.RIGHT])]
    if is_near_heat(neighbors) and random.random() < 0.15:
        become(self, ParticleFlavor.FIRE)
    elif other.flavor == ParticleFlavor.WATER:
        self.swap_with(other)
    else:
        pour(self, neighbors)


@flavor("LAVA", letter="l", color=(255, 110, 20))
def lava(self: Any, neighbors: Any) -> None:
    """Creeps, sets plants alight, and boils water, which may cool it to rock."""
    touched = random.choice(list(neighbors.values()))
    if touched.flavor == ParticleFlavor.WATER:
        become(touched, ParticleFlavor.STEAM)
        if random.random() < 0.1:
            become(self, ParticleFlavor.BARRIER)
    elif random.random() < 0.8:
        pour(self, neighbors)
    else:
        self.burn(neighbors)


@flavor("STEAM", letter="t", color=(205, 210, 225))
def steam(self: Any, neighbors: Any) -> None:
    """Rises, gathers into clouds, and rains."""
    is_in_a_cloud = neighbors[Direction.UP].flavor in (ParticleFlavor.STEAM, ParticleFlavor.BARRIER)
    if is_in_a_cloud and random.random() < 0.006:
        become(self, ParticleFlavor.WATER)
    elif random.random() < 0.8:
        way = random.choice([Direction.UP, Direction.UP, Direction.LEFT, Direction.RIGHT])
        if neighbors[way].flavor in (ParticleFlavor.EMPTY, ParticleFlavor.WATER):
            self.swap_with(neighbors[way])


@flavor("ICE", letter="i", color=(150, 230, 245))
def ice(self: Any, neighbors: Any) -> None:
    """Stays put, melts near heat, and slowly freezes water."""
    if is_near_heat(neighbors):
        become(self, ParticleFlavor.WATER)
    elif random.random() < 0.01:
        touched = random.choice(list(neighbors.values()))
        if touched.flavor == ParticleFlavor.WATER:
            become(touched, ParticleFlavor.ICE)
