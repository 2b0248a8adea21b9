"""The odds of a learner's results on one case: exact where possible, otherwise sampled."""

import time
from collections import Counter
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any, NamedTuple

from sandlab.checker import limits
from sandlab.checker.cases import Case
from sandlab.odds import sampling
from sandlab.odds.branches import TooManyBranches, branches, confirm, summed
from sandlab.odds.lazy_numbers import UnseenDice
from sandlab.odds.patching import DicePatch
from sandlab.program.loading import Program
from sandlab.support.time_limit import Allowance, Stopped, guarded

Odds = dict[Any, Fraction]

CASE_BRANCHES = 2_500
PART_BRANCHES = 25_000  # past this, only cases with few branches are still followed
FEW_BRANCHES = 40
CONFIRMING_RUNS = 400
FIRST_SAMPLE = 6_000  # for the first case with these odds
LARGE_SAMPLES = 3
KIND_SAMPLE = 300  # for the first case of its kind
SMALL_SAMPLE = 12  # for the rest: enough to meet what should never happen
LARGEST_SAMPLE = 200_000
SUSPICION = 3  # surprise at which a sample is enlarged
HURRY_SECONDS = limits.PART_SECONDS / 2
DOUBT_SECONDS = 2 * limits.PART_SECONDS


class TooSlow(Stopped):
    pass


class Measured(NamedTuple):
    odds: Odds
    runs: int = 0  # 0: exact
    takes_turns: bool = False  # each result depends on the one before

    def fits(self, expected: Odds, slack: Fraction) -> bool:
        if self.runs:
            counts = Counter({key: int(share * self.runs) for key, share in self.odds.items()})
            return not self.takes_turns and sampling.could_be(counts, expected, float(slack))
        if self.odds == expected:
            return True
        return self.odds.keys() == expected.keys() and all(
            abs(self.odds[key] - chance) < slack for key, chance in expected.items()
        )


class OddsEstimator:
    def __init__(self, program: Program, beat: Callable[[], None], is_new: bool) -> None:
        """A method's own task looks hardest at its odds. What merely calls it needs fewer runs."""
        self._large_samples = LARGE_SAMPLES if is_new else 0
        self.why_sampled = ""
        self._program = program
        self._beat = beat
        self._dice = DicePatch(program.module)
        self._started = time.process_time()
        self._started_on_the_clock = time.monotonic()
        self._doubting = 0.0
        self._branches = 0
        self._dice_unseen = False
        self._sampled: set[Hashable] = set()

    def once(self, case: Case) -> Hashable:
        with guarded(limits.CALL_SECONDS):
            return case.run(self._program)

    def measure(self, case: Case, expected: Odds, slack: Fraction) -> Measured:
        only = next(iter(expected)) if len(expected) == 1 else None

        def run(allowance: Allowance) -> Hashable:
            allowance.renew()
            self._beat()
            if time.monotonic() - self._started_on_the_clock > limits.PART_SECONDS:
                self._stop_if_too_slow()
            result = case.run(self._program)
            close = only is not None and result != only and case.accepts(only, result)
            return only if close else result

        with guarded(limits.CALL_SECONDS) as allowance:
            exact = (
                None if self._dice_unseen else self._exact(lambda: run(allowance), expected, slack)
            )
            return exact or self._sample(lambda: run(allowance), case, expected, slack)

    def _stop_if_too_slow(self) -> None:
        # Processor time decides, so that a busy machine fails nobody. Sleeping uses none.
        used = time.process_time() - self._started
        waited = time.monotonic() - self._started_on_the_clock
        sleeps = used < waited / 50
        if used > limits.PART_SECONDS or sleeps or waited > 8 * limits.PART_SECONDS:
            raise TooSlow

    def _exact(self, run: Callable[[], Any], expected: Odds, slack: Fraction) -> Measured | None:
        most = CASE_BRANCHES if self._branches < PART_BRANCHES else FEW_BRANCHES
        try:
            found = branches(run, self._dice, most)
        except TooManyBranches:
            self._branches += PART_BRANCHES // 3
            self.why_sampled = self.why_sampled or "its dice can fall in too many ways to follow"
            return None
        except UnseenDice as reason:
            return self._give_up(str(reason))
        except (TypeError, AttributeError):
            # Our stand-in numbers might be the cause. If not, real dice will crash too.
            for _ in range(10 * CONFIRMING_RUNS):
                run()
            return self._give_up("it uses its rolls in a way that cannot be followed")
        self._branches += len(found)
        exact = Measured(summed(found))
        try:
            if not exact.fits(expected, slack):
                confirm(exact.odds, (run() for _ in range(_confirming(expected))))
        except UnseenDice as reason:
            return self._give_up(str(reason))
        return exact

    def _give_up(self, reason: str) -> Measured | None:
        self._dice_unseen = True
        self.why_sampled = reason
        return None

    def _sample(
        self, run: Callable[[], Any], case: Case, expected: Odds, slack: Fraction
    ) -> Measured:
        results = [run() for _ in range(self._first_size(case, expected))]
        counts = Counter(results)
        while self._doubting < DOUBT_SECONDS and _is_doubtful(counts, expected, float(slack)):
            counts.update(self._off_the_clock(run, min(counts.total(), FIRST_SAMPLE)))
        if sampling.could_be(counts, expected, float(slack)):
            takes_turns = _takes_turns(results, expected, slack)
            return Measured(sampling.shares(counts), counts.total(), takes_turns)
        # Enough runs for the verdict's figures to mean something.
        counts.update(run() for _ in range(_confirming(expected)))
        return Measured(sampling.shares(counts), counts.total())

    def _off_the_clock(self, run: Callable[[], Any], runs: int) -> list[Any]:
        """Settling a doubt has its own time, so that a slow machine reaches the same verdict."""
        started = time.process_time()
        results = [run() for _ in range(runs)]
        spent = time.process_time() - started
        self._doubting += spent
        self._started += spent
        self._started_on_the_clock += spent
        return results

    def _first_size(self, case: Case, expected: Odds) -> int:
        shape = tuple(sorted(expected.values()))
        size = SMALL_SAMPLE
        if len(expected) > 1 and not self._in_a_hurry():
            if (shape, case.kind(expected)) not in self._sampled:
                size = KIND_SAMPLE
            if shape not in self._sampled and self._large_samples:
                self._large_samples -= 1
                size = FIRST_SAMPLE
        self._sampled |= {shape, (shape, case.kind(expected))}
        return size

    def _in_a_hurry(self) -> bool:
        return time.process_time() - self._started > HURRY_SECONDS


def _is_doubtful(counts: Counter[Any], expected: Odds, slack: float) -> bool:
    """Is the sample odd, and would more of the same prove it wrong before the largest size?"""
    surprise = sampling.worst_surprise(counts, expected, slack)
    provable = surprise < sampling.PROOF <= surprise * LARGEST_SAMPLE / counts.total()
    return provable and sampling.worst_surprise(counts, expected, slack / 2) > SUSPICION


def _confirming(expected: Odds) -> int:
    """Where only one result is right, a wrong one is proof enough. More runs only refine it."""
    return CONFIRMING_RUNS if len(expected) > 1 else CONFIRMING_RUNS // 20


def _takes_turns(results: list[Any], expected: Odds, slack: Fraction) -> bool:
    """A counter that cycles has the right shares, but not the right odds for pairs."""
    if len(results) < KIND_SAMPLE:
        return False
    likeliest = max(expected, key=expected.__getitem__)
    pairs = [a == b == likeliest for a, b in zip(results[::2], results[1::2], strict=False)]
    chance = float(expected[likeliest]) ** 2
    return sampling.surprise(sum(pairs), len(pairs), chance, 2 * float(slack)) >= sampling.PROOF
