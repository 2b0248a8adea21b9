"""Learn Python by building a falling-sand world."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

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
    from sandlab.extras.scenes import load_scene, save_scene
    from sandlab.fast.simulator import FastSimulator
    from sandlab.odds import outcomes
    from sandlab.widgets.go_game import GoGame
    from sandlab.widgets.recording import record
    from sandlab.widgets.sandbox import Sandbox
    from sandlab.widgets.snake_game import SnakeGame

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
    "load_scene",
    "outcomes",
    "record",
    "save_scene",
]

# Loaded on first use, so that `import sandlab` needs neither Jupyter nor NumPy.
_LATE = {
    "FastSimulator": "sandlab.fast.simulator",
    "GoGame": "sandlab.widgets.go_game",
    "Sandbox": "sandlab.widgets.sandbox",
    "SnakeGame": "sandlab.widgets.snake_game",
    "load_scene": "sandlab.extras.scenes",
    "outcomes": "sandlab.odds",
    "record": "sandlab.widgets.recording",
    "save_scene": "sandlab.extras.scenes",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'sandlab' has no attribute {name!r}")
    return getattr(import_module(_LATE[name]), name)


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext sandlab` runs."""
    import_module("sandlab.course.magics").install(shell)
