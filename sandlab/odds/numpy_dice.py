"""Stand-ins for NumPy's generators. This is imported only once other code has loaded NumPy."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator, RandomState, default_rng

from sandlab.odds import following
from sandlab.odds.dice import Dice, index, weighted
from sandlab.odds.following import refuse
from sandlab.odds.lazy_numbers import LazyFloat, exactly, settled, whole_roll

LARGEST_ARRAY = 10_000

# Each call is tried on one of these first, so that a stand-in refuses just what the real one does.
_REAL: dict[type, Any] = {Generator: default_rng(0), RandomState: RandomState(0)}


def _filled(like: Any, roll: Callable[[], Any], dtype: Any = object) -> Any:
    """Rolls in the shape of what the real generator gave."""
    if not isinstance(like, np.ndarray):
        return roll()
    if like.size > LARGEST_ARRAY:
        refuse("it rolls a very large array")
    return np.fromiter((roll() for _ in range(like.size)), dtype, like.size).reshape(like.shape)


def _require_scalars(*values: Any) -> None:
    if any(map(np.ndim, values)):
        refuse("it gives NumPy's dice arrays as their limits")


class NumpyDice:
    """Each method takes the real generator's result, and then the real method's arguments."""

    def random(self, like: Any, *shape: Any, size: Any = None, **others: Any) -> Any:
        if others:
            refuse(f"it gives NumPy's dice the option `{min(others)}`")
        return _filled(like, lambda: LazyFloat([0, 1]))

    rand = random_sample = random

    def uniform(self, like: Any, low: Any = 0, high: Any = 1, size: Any = None) -> Any:
        _require_scalars(low, high)
        return _filled(like, lambda: LazyFloat([0, 1]) * float(high - low) + float(low))

    def integers(
        self,
        like: Any,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = None,
        endpoint: bool = False,
    ) -> Any:
        _require_scalars(low, high)
        low, high = (0, low) if high is None else (low, high)
        kind = like.dtype.type if isinstance(like, np.ndarray) else type(like)
        return _filled(like, lambda: whole_roll([int(low), int(high) + endpoint], kind))

    randint = integers

    def binomial(self, like: Any, n: Any, p: Any, size: Any = None) -> Any:
        _require_scalars(n, p)
        n, p = int(n), exactly(float(p))
        if n > LARGEST_ARRAY:
            refuse("it rolls a very large array")
        shares = [math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)]
        return _filled(like, partial(weighted, shares), int)

    def choice(
        self,
        like: Any,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        **others: Any,
    ) -> Any:
        if others:
            refuse(f"it gives NumPy's dice the option `{min(others)}`")
        if np.ndim(a) == 0 and p is None and replace:
            return self.integers(like, a)
        items = np.asarray(a) if np.ndim(a) else np.arange(a)
        shares: list[Any] = [1] * len(items) if p is None else [exactly(float(one)) for one in p]

        def place() -> int:
            chosen = index(len(items)) if p is None and replace else weighted(shares)
            shares[chosen] *= bool(replace)
            return chosen

        if size is not None:
            return items[_filled(np.empty(size), place, int)]
        return items[place()] if np.ndim(a) else place()

    def permutation(self, like: Any, x: Any, axis: int = 0) -> Any:
        items = np.asarray(x) if np.ndim(x) else np.arange(x)
        order = list(range(items.shape[axis]))
        Dice().shuffle(order)
        return items.take(order, axis)

    def shuffle(self, like: Any, x: Any, axis: int = 0) -> None:
        if isinstance(x, np.ndarray):
            x[...] = self.permutation(None, x, axis)
        else:
            Dice().shuffle(x)


def _roll(generator: Any, name: str, /, *arguments: Any, **options: Any) -> Any:
    if not following.current:
        return getattr(generator, name)(*arguments, **options)
    if name == "seed" and not any(one is not None for one in [*arguments, *options.values()]):
        return None
    ours = getattr(NumpyDice(), name, None) or refuse(f"it calls NumPy's `{name}`")
    arguments = tuple(one if name == "shuffle" else settled(one) for one in arguments)
    real = getattr(_REAL[type(generator)], name)
    if name == "shuffle":  # The real one must not leave its own order behind.
        items: Any = arguments[0] if arguments else options.get("x")
        before = list(items) if isinstance(items, list) else np.copy(items)
        real(*arguments, **options)
        items[:] = before
        return ours(None, *arguments, **options)
    return ours(real(*arguments, **options), *arguments, **options)


class _StandIn:
    """Unlike a function, it does not bind when a class holds it."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self._call = partial(function, *arguments)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return self._call(*arguments, **options)


class FollowedGenerator:
    def __init__(self, generator: Any) -> None:
        self._generator = generator

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self._generator)

    def __getattr__(self, name: str) -> Any:
        real = getattr(self._generator, name)
        if callable(real) and not name.startswith("_"):
            return _StandIn(_roll, self._generator, name)
        return refuse(f"it uses NumPy's `{name}`") if following.current else real

    def __deepcopy__(self, memo: Any) -> Any:
        return self


def _default_rng(seed: Any = None) -> Any:
    """A generator that the code itself has just seeded is no matter of chance."""
    if type(seed) is FollowedGenerator:
        return seed
    generator = default_rng(settled(seed))
    return FollowedGenerator(generator) if seed is None and following.current else generator


def is_generator(thing: Any) -> bool:
    return type(thing) in _REAL


def stand_in(thing: Any) -> Any:
    """What takes the place of a generator, of its method or of `default_rng`. Otherwise None."""
    if thing is default_rng:
        return _StandIn(_default_rng)
    if is_generator(thing):
        return FollowedGenerator(thing)
    if thing is np.random.seed:
        return _StandIn(_roll, np.random.rand.__self__, "seed")  # type: ignore[attr-defined]
    if type(thing) is type(np.random.rand) and is_generator(owner := getattr(thing, "__self__", 0)):
        return _StandIn(_roll, owner, thing.__name__)
    return None
