"""Stand-ins for the `random` module's functions, and putting them in its place."""

import random
import sys
import sysconfig
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, MutableSequence, Sequence
from contextlib import contextmanager
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from types import FunctionType, MethodType, ModuleType
from typing import Any

from sandlab.anyone import functions_of
from sandlab.odds.rolls import Decide, Roll, Spin, UnseenDice, exactly, settled

REAL = {name: getattr(random, name) for name in random.__all__ if name.islower()}
_REAL_NAMES = {id(function): name for name, function in REAL.items()}
_LIBRARIES = (sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"))
_SANDLAB = str(Path(__file__).parent.parent / "_")[:-1]
_LONGEST_GROUPED = 1000

# Lets the real functions raise their own errors without moving the shared generator on.
_spare = random.Random(0)


class Dice:
    """The `random` module, with every question of chance put to `decide`."""

    decide: Decide

    def random(self) -> Any:
        return Spin(self.decide, [0, 1])

    def uniform(self, a: float, b: float) -> Any:
        return self.random() * settled(b - a) + settled(a)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        if type(start) is int and start > 0 and stop is None:
            return Roll(self.decide, [0, start])
        start, stop, step = settled((start, stop, step))
        _spare.randrange(start, stop, step)
        if stop is None:
            start, stop = 0, start
        if step != 1:
            return self.choice(range(start, stop, step))
        return Roll(self.decide, [int(start), int(stop)])

    def randint(self, a: int, b: int) -> Any:
        return self.randrange(a, b + 1)

    def getrandbits(self, k: int) -> Any:
        return self.randrange(2**k)

    def choice(self, seq: Sequence[Any]) -> Any:
        if not len(seq):
            return _spare.choice(seq)
        if isinstance(seq, range) and seq.step == 1:
            return self.randrange(seq.start, seq.stop)
        if not isinstance(seq, list | tuple) or len(seq) > _LONGEST_GROUPED:
            return seq[self._index(len(seq))]
        # [True] * 4 + [False] * 6 is two branches, not ten.
        items = {id(item): item for item in seq}
        counts = Counter(map(id, seq))
        return list(items.values())[self._weighted(list(counts.values()))]

    def choices(
        self, population: Sequence[Any], weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        weights = weights if weights is None else list(weights)
        _spare.choices(population, weights, cum_weights=cum_weights)
        if cum_weights is not None:
            weights = [high - low for low, high in pairwise([0, *cum_weights])]
        if weights is None:
            return [self.choice(population) for _ in range(k)]
        shares = [weight if type(weight) is int else exactly(weight) for weight in weights]
        return [population[self._weighted(shares)] for _ in range(k)]

    def shuffle(self, x: MutableSequence[Any]) -> None:
        for last in reversed(range(1, len(x))):
            other = self._index(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population: Sequence[Any], k: int, *, counts: Any = None) -> list[Any]:
        _spare.sample(population, settled(k), counts=counts)
        pairs = zip(population, counts or [1] * len(population), strict=True)
        pool = [item for item, count in pairs for _ in range(count)]
        return [pool.pop(self._index(len(pool))) for _ in range(k)]

    def _index(self, count: int) -> int:
        return Roll(self.decide, [0, count]).value()

    def _weighted(self, weights: Sequence[int | Fraction]) -> int:
        rest = sum(weights)
        for index, weight in enumerate(weights):
            part, whole = weight.numerator * rest.denominator, rest.numerator * weight.denominator
            if part == whole or (part and self.decide(part, whole)):
                return index
            rest -= weight
        raise ValueError("weights must not be negative")

    def stand_in(self, name: str) -> Callable[..., Any]:
        def unseen(*arguments: Any, **options: Any) -> None:
            raise UnseenDice(f"it calls random.{name}")

        return getattr(self, name, unseen)


def is_real_die(thing: Any) -> bool:
    return id(thing) in _REAL_NAMES


Place = tuple[dict[str, Any], dict[str, str]]  # a namespace, and its names for random's functions


def _places_of_dice(roots: Iterable[Any]) -> list[Place]:
    """Every global name for a `random` function that the roots can reach.

    `from random import choice` makes a name of its own, which patching the module would miss.
    """
    places: list[Place] = [(vars(random), {name: name for name in REAL})]
    seen: dict[int, Any] = {id(vars(random)): None}
    waiting = list(roots)
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen:
            continue
        seen[id(thing)] = thing
        if isinstance(thing, MethodType):
            waiting += [thing.__func__, type(thing.__self__)]
        elif isinstance(thing, type):
            waiting += functions_of(thing)
        elif isinstance(thing, FunctionType) and not is_library(thing.__code__.co_filename):
            waiting.append(thing.__globals__)
        elif isinstance(thing, ModuleType) and thing.__name__ not in sys.builtin_module_names:
            if not is_library(vars(thing).get("__file__") or ""):
                waiting.append(vars(thing))
        elif type(thing) is dict and "__name__" in thing:
            if names := {n: _REAL_NAMES[id(v)] for n, v in thing.items() if is_real_die(v)}:
                places.append((thing, names))
            waiting += [
                v for v in thing.values() if isinstance(v, type | FunctionType | ModuleType)
            ]
    return places


def is_library(filename: str) -> bool:
    """Is this file part of Python or of an installed package, other than sandlab?"""
    return filename.startswith(_LIBRARIES) and not filename.startswith(_SANDLAB)


class Table:
    """Where some code finds its dice, ready to swap them for ours."""

    def __init__(self, *roots: Any) -> None:
        self._dice = Dice()
        self._swaps = [
            (
                space,
                {name: space[name] for name in names},
                {name: self._dice.stand_in(function) for name, function in names.items()},
            )
            for space, names in _places_of_dice(roots)
        ]

    @contextmanager
    def loaded(self, decide: Decide) -> Iterator[None]:
        """Inside the block, `decide` answers in place of chance."""
        self._dice.decide = decide
        for space, _, ours in self._swaps:
            space.update(ours)
        try:
            yield
        finally:
            for space, real, _ in self._swaps:
                space.update(real)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Real dice that always fall the same way, and leave `random` as it was."""
    state = random.getstate()
    random.seed(seed)
    try:
        yield
    finally:
        random.setstate(state)
