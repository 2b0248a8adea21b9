"""The vocabulary of the sand world: directions, flavors, lifespans and letters."""

from enum import StrEnum, auto


class Direction(StrEnum):
    UP = auto()
    DOWN = auto()
    LEFT = auto()
    RIGHT = auto()


class ParticleFlavor(StrEnum):
    SAND = auto()
    BARRIER = auto()
    WATER = auto()
    PLANT = auto()
    FIRE = auto()
    EMPTY = auto()
    FOUNTAIN = auto()
    FLOWER = auto()


PLANT_LIFESPAN = 150
FLOWER_LIFESPAN = 75
FIRE_LIFESPAN = 10

LIFESPANS = {
    ParticleFlavor.PLANT: PLANT_LIFESPAN,
    ParticleFlavor.FLOWER: FLOWER_LIFESPAN,
    ParticleFlavor.FIRE: FIRE_LIFESPAN,
}

LETTER_TO_PARTICLE = {
    "s": ParticleFlavor.SAND,
    "b": ParticleFlavor.BARRIER,
    "w": ParticleFlavor.WATER,
    "p": ParticleFlavor.PLANT,
    "f": ParticleFlavor.FIRE,
    ".": ParticleFlavor.EMPTY,
    "n": ParticleFlavor.FOUNTAIN,
    "r": ParticleFlavor.FLOWER,
}
