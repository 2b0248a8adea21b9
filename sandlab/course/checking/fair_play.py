"""Two changes to the checking process: chance is repeatable, and the model cannot be borrowed."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from types import FunctionType
from typing import Any

from sandlab.course.tasks import Track
from sandlab.guard import Stopped

BORROWED = (
    "This uses sandlab's own model answer, so it earns nothing. "
    "Take out the import from `sandlab`, and write this part yourself."
)


class UsedModel(Stopped):
    pass


@contextmanager
def _changed(changes: list[tuple[Any, str, Any]]) -> Iterator[None]:
    with ExitStack() as undo:
        for owner, name, value in changes:
            undo.callback(setattr, owner, name, vars(owner)[name])
            setattr(owner, name, value)
        yield


_entropy = random.Random(0)
_seed = random.Random.seed


@contextmanager
def repeatable_chance() -> Iterator[None]:
    """`Random()`, `secrets` and NumPy all start from the system's entropy, so fix that."""

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, _entropy.getrandbits(128) if a is None else a, version)

    changes = [
        (os, "urandom", _entropy.randbytes),
        (random, "_urandom", _entropy.randbytes),
        (random.Random, "seed", seed),
    ]
    with _changed(changes):
        yield


def restart_chance() -> None:
    """So that a step's dice do not depend on which steps ran before it."""
    _seed(_entropy, 0)
    _seed(random._inst, 0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)


def _refuse(*arguments: Any, **options: Any) -> None:
    raise UsedModel


@contextmanager
def model_off_limits(track: Track) -> Iterator[None]:
    """Calling any function of sandlab's finished modules raises UsedModel."""
    changes: list[tuple[Any, str, Any]] = []
    for module in map(import_module, track.model):
        own = [v for v in vars(module).values() if getattr(v, "__module__", "") == module.__name__]
        for owner in [module, *(value for value in own if type(value) is type)]:
            for name, value in vars(owner).items():
                function = getattr(value, "__func__", value)
                if isinstance(function, FunctionType) and function.__module__ in track.model:
                    changes.append((owner, name, _refuse))
    with _changed(changes):
        yield


def is_the_models(track: Track, value: Any) -> bool:
    """For classes and tables, which can be borrowed without calling anything."""
    if isinstance(value, int):
        return False
    return any(value is ours for name in track.model for ours in vars(import_module(name)).values())
