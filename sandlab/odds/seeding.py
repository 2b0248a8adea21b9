"""Real dice that fall the same way on every run."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

from sandlab.support.objects import patched


@contextmanager
def rolling_with(generator: random.Random) -> Iterator[None]:
    """The `random` module's functions draw from `generator`, and are left as they were."""
    outer = random.getstate()
    random.setstate(generator.getstate())
    try:
        yield
    finally:
        generator.setstate(random.getstate())
        random.setstate(outer)


def seeded(seed: int) -> AbstractContextManager[None]:
    return rolling_with(random.Random(seed))


class PrivateRandom(random.Random):
    """A generator of our own. Stand-ins leave subclasses alone, so it always rolls for real."""


_seed = random.Random.seed


@contextmanager
def fixed_entropy() -> Iterator[None]:
    """As `seeded`, for `Random()`, `secrets` and NumPy too, which start from the system's noise.

    Each of them gets a stream of its own, so that no two fall alike.
    """
    noise = PrivateRandom(0x5A9D1AB)  # a seed that no program is likely to use

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, noise.getrandbits(128) if a is None else a, version)

    sources = [(os, "urandom", noise.randbytes), (random, "_urandom", noise.randbytes)]
    with ExitStack() as undo:
        if numpy_random := sys.modules.get("numpy.random"):
            undo.callback(numpy_random.set_state, numpy_random.get_state())
            numpy_random.seed(0)
        with seeded(0), patched([*sources, (random.Random, "seed", seed)]):
            yield
