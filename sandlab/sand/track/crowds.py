"""Random worlds for task 20's cells to run in, and what must still hold of them afterwards."""

import random
from enum import Enum
from numbers import Integral
from typing import Any

from sandlab.checker import Complaint, Program, clipped, is_color
from sandlab.sand import adapter

COLOR_IS_A_METHOD = (
    "But `color` is a method, so a rule must not set it. Keep what changes as state, and write a "
    "`color` method that reads it, as the heat build does."
)


def crowded(program: Program, side: int, kinds: int = 0) -> Any:
    world = program["ParticleSimulator"](side, side)
    flavors = list(adapter.flavors_by_name(world).values())
    flavors += [program["ParticleFlavor"].EMPTY] * (len(flavors) // 2)
    if kinds:
        flavors = random.sample(flavors, kinds)
    make = program["Particle"]
    for column in world.particles:
        column[:] = [make(random.choice(flavors)) for _ in column]
    return world


def require_sound(world: Any, after: str) -> None:
    for particle in (one for column in world.particles for one in column):
        if not isinstance(value := particle.flavor, Enum):
            what, rule = "flavor", "A flavor looks like `ParticleFlavor.WATER`."
        elif not isinstance(value := particle.lifespan, Integral):
            what, rule = "lifespan", "A lifespan is a whole number."
        elif not callable(value := particle.color):
            what, rule = "color", COLOR_IS_A_METHOD
        elif not is_color(value := particle.color()):
            what = "color"
            rule = f"It is {adapter.described(particle)}. A color is three numbers from 0 to 255."
        else:
            continue
        raise Complaint(f"After {after}, a particle has the {what} {clipped(repr(value))}. {rule}")
