"""Stand-ins for the `random` module's functions."""

import random
from collections import Counter
from collections.abc import Callable, MutableSequence, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from sandlab.odds.lazy_numbers import Decide, LazyFloat, LazyInt, UnseenDice, exactly, settled

_LONGEST_GROUPED = 1000

# Lets the real functions raise their own errors without moving the shared generator on.
_spare = random.Random(0)


class Dice:
    """The `random` module, with every question of chance put to `decide`."""

    decide: Decide

    def random(self) -> Any:
        return LazyFloat(self.decide, [0, 1])

    def uniform(self, a: float, b: float) -> Any:
        return self.random() * settled(b - a) + settled(a)

    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> Any:
        if type(start) is int and start > 0 and stop is None:
            return LazyInt(self.decide, [0, start])
        start, stop, step = settled((start, stop, step))
        _spare.randrange(start, stop, step)
        if stop is None:
            start, stop = 0, start
        if step != 1:
            return self.choice(range(start, stop, step))
        return LazyInt(self.decide, [int(start), int(stop)])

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
        return LazyInt(self.decide, [0, count]).value()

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
