"""Learn Python by building a falling-sand world."""

from typing import TYPE_CHECKING, Any

from sandlab.aliases import late_names
from sandlab.enums import (
    FIRE_LIFESPAN,
    FLOWER_LIFESPAN,
    LETTER_TO_PARTICLE,
    LIFESPANS,
    PLANT_LIFESPAN,
    Direction,
    ParticleFlavor,
)
from sandlab.particle import Particle
from sandlab.simulator import ParticleSimulator

if TYPE_CHECKING:
    from sandlab.go.widget import GoGame
    from sandlab.sand.export.package import export
    from sandlab.sand.outcomes import outcomes
    from sandlab.sand.recording import record
    from sandlab.sand.sandbox.widget import Sandbox
    from sandlab.sand.scenes import load_scene, save_scene
    from sandlab.sand.share.page import share
    from sandlab.sand.turbo.fast_simulator import FastSimulator
    from sandlab.sand.watch import watch
    from sandlab.snake.widget import SnakeGame

__all__ = [
    "FIRE_LIFESPAN",
    "FLOWER_LIFESPAN",
    "LETTER_TO_PARTICLE",
    "LIFESPANS",
    "PLANT_LIFESPAN",
    "Direction",
    "FastSimulator",
    "GoGame",
    "Particle",
    "ParticleFlavor",
    "ParticleSimulator",
    "Sandbox",
    "SnakeGame",
    "export",
    "load_scene",
    "outcomes",
    "record",
    "save_scene",
    "share",
    "watch",
]

__getattr__ = late_names(__name__)


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext sandlab` runs."""
    from sandlab.checker.runners.choice import new_runner
    from sandlab.course import magics

    magics.install(shell, new_runner())
