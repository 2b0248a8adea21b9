"""Replaying a function once for each way its dice can fall."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from fractions import Fraction
from typing import Any, TypeVar

from sandlab.odds.following import UnseenDice, unfollowed
from sandlab.odds.lazy_numbers import settled
from sandlab.odds.patching import DicePatch
from sandlab.odds.sampling import could_be
from sandlab.odds.seeding import seeded

T = TypeVar("T")
H = TypeVar("H", bound=Hashable)

MOST_BRANCHES = 100_000
MOST_QUESTIONS = 300  # in one run; a loop that retries until it is lucky has no last one
CONFIRMING_RUNS = 300
CERTAIN = Fraction(1)
MISSED = "not all of its chance comes from dice that can be followed"
INCONSISTENT = "the same rolls lead to different results"


class TooManyBranches(ValueError):
    pass


class _TooDeep(BaseException):
    pass


class DicePath:
    """The answers that one run got, and that the next will repeat up to its last turning."""

    def __init__(self, longest: int) -> None:
        self.longest = longest
        self.steps: list[tuple[int, int, bool]] = []
        self.asked = 0
        self.stop: BaseException | None = None  # kept, since a bare `except:` would swallow it

    def decide(self, part: int, whole: int) -> bool:
        if self.asked == len(self.steps):
            if self.asked == self.longest:
                self.stop = _TooDeep()
                raise self.stop
            self.steps.append((part, whole, True))
        known_part, known_whole, answer = self.steps[self.asked]
        if (known_part, known_whole) != (part, whole):
            self.stop = UnseenDice(INCONSISTENT)
            raise self.stop
        self.asked += 1
        return answer

    def chance(self) -> Fraction:
        if self.stop or self.asked != len(self.steps):
            raise self.stop or UnseenDice(INCONSISTENT)
        if not self.steps:
            return CERTAIN
        top = bottom = 1
        for part, whole, answer in self.steps:
            top *= part if answer else whole - part
            bottom *= whole
        return Fraction(top, bottom)

    def turn(self) -> bool:
        """Move on to the next branch, if there is one."""
        self.asked = 0
        while self.steps:
            part, whole, answer = self.steps.pop()
            if answer:
                self.steps.append((part, whole, False))
                return True
        return False


def branches(
    run: Callable[[], T], dice: DicePatch, most: int, longest: int = MOST_QUESTIONS
) -> list[tuple[T, Fraction]]:
    """What `run` returns on each branch of its dice, with the branch's odds."""
    path = DicePath(longest)
    found: list[tuple[T, Fraction]] = []
    with dice.applied(path.decide):
        while len(found) < most:
            try:
                found.append((run(), path.chance()))
            except _TooDeep:
                raise TooManyBranches(f"One run rolls over {longest} dice.") from None
            if not path.turn():
                return found
    raise TooManyBranches(f"The dice can fall in more than {most:,} ways.")


def summed(results: Iterable[tuple[H, Fraction]]) -> dict[H, Fraction]:
    totals: dict[H, Fraction] = {}
    for result, chance in results:
        totals[result] = totals[result] + chance if result in totals else chance
    return totals


def confirm(exact: dict[H, Fraction], real_results: Iterable[H]) -> None:
    """Dice that the stand-ins missed show as runs with real dice that do not fit the odds."""
    if not could_be(Counter(real_results), exact):
        raise UnseenDice(MISSED)


def repeat(
    found: list[tuple[T, Fraction]], run: Callable[[], T], dice: DicePatch, runs: int
) -> None:
    """Missed dice show sooner this way: the same rolls, made again, lead somewhere else."""
    for _ in range(runs // len(found)):
        if branches(run, dice, MOST_BRANCHES) != found:
            raise UnseenDice(MISSED)


def odds(function: Callable[..., Any], *arguments: Any) -> dict[Any, Fraction]:
    """Everything that `function(*arguments)` can return, with its exact odds.

    The function is called many times, so it must not depend on its earlier calls. A list that it
    returns counts as a tuple. Raises TooManyBranches past 100,000 branches, and ValueError if
    its dice cannot be followed.
    """

    def run() -> Hashable:
        return _frozen(settled(function(*arguments)))

    with unfollowed(), seeded(0):
        try:
            dice = DicePatch(function)
            exact = summed(found := branches(run, dice, MOST_BRANCHES))
            repeat(found, run, dice, CONFIRMING_RUNS)
            confirm(exact, (run() for _ in range(CONFIRMING_RUNS)))
        except UnseenDice as reason:
            raise ValueError(f"Cannot work out exact odds: {reason}.") from None
    return exact


def _frozen(result: Any) -> Hashable:
    if isinstance(result, list) or type(result) is tuple:
        return tuple(map(_frozen, result))
    return frozenset(result) if isinstance(result, set) else result
