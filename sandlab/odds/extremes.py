"""A few runs on very lopsided dice, for code with too many branches to follow them all."""

import itertools
from collections.abc import Callable, Iterator
from typing import TypeVar

from sandlab.odds.following import Decide
from sandlab.odds.patching import DicePatch
from sandlab.odds.seeding import PrivateRandom

T = TypeVar("T")

# The answers to a run's questions of chance, over and over. The last run's are fair.
PATTERNS = [[True], [False], [False, True], [False, False, True], []]
MOST_RIGGED = 20_000  # answers. Then the dice turn fair, so that a wait for luck ends.


def extremes(run: Callable[[], T], dice: DicePatch) -> Iterator[T]:
    """Real dice could fall in each of these ways, however seldom."""
    for pattern in PATTERNS:
        with dice.applied(_answering(pattern)):
            result = run()
        yield result


def _answering(pattern: list[bool]) -> Decide:
    rigged, fair = itertools.islice(itertools.cycle(pattern), MOST_RIGGED), PrivateRandom(0)
    return lambda part, whole: next(rigged, fair.randrange(whole) < part)
