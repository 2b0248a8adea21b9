"""Real dice that fall the same way on every run."""

import os
import random
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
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


_entropy = random.Random(0)
_seed = random.Random.seed


@contextmanager
def fixed_entropy() -> Iterator[None]:
    """As `seeded`, for `Random()`, `secrets` and NumPy too, which start from the system's noise."""

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        _seed(self, _entropy.getrandbits(128) if a is None else a, version)

    _seed(_entropy, 0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed(0)
    noise = [(os, "urandom", _entropy.randbytes), (random, "_urandom", _entropy.randbytes)]
    with seeded(0), patched([*noise, (random.Random, "seed", seed)]):
        yield
