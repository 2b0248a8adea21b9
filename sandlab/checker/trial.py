"""A trial: comparing one part of a learner's program with the model's, case by case."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from itertools import islice
from typing import Any, NamedTuple, NoReturn

from sandlab.checker import explain, model_guard
from sandlab.checker.cases import Case, Snippet
from sandlab.checker.measure import Measured, OddsEstimator, TooSlow
from sandlab.checker.track import Track
from sandlab.odds.branches import MOST_BRANCHES, branches, summed
from sandlab.odds.patching import DicePatch
from sandlab.program.loading import Program
from sandlab.support.errors import crash_fault, is_dangerous
from sandlab.support.faults import Fault, Status

ONE_POINT = Fraction(1, 100)
SHRINKING_SECONDS = 3
FOOTPRINT = 30


class Setting(NamedTuple):
    track: Track
    task: int
    part: str
    whole: bool = False  # the program is one file, which holds later tasks too
    inherited: bool = False  # this very code already failed at an earlier task
    started: frozenset[int] | None = None  # None: every task so far
    stand_ins: tuple[str, ...] = ()  # the parts that are the model's for now

    def has_reached(self, task: int) -> bool:
        return task <= self.task and (self.started is None or task in self.started)


class Finding(NamedTuple):
    """A fault, with the evidence that the catalogue matches on."""

    fault: Fault
    case: Case | None = None
    yours: Measured | None = None
    error: BaseException | None = None
    only_the_odds: bool = False
    footprint: tuple[bool, ...] = ()  # which of the next few cases fail too


class Wrong(BaseException):
    """Ends a check at its first finding."""

    def __init__(self, finding: Finding) -> None:
        self.finding = finding


def do_nothing(*arguments: Any, **options: Any) -> None:
    pass


class Trial:
    """What a track's check functions are given."""

    def __init__(
        self, setting: Setting, yours: Program, model: Program, beat: Callable[[], None]
    ) -> None:
        self.setting = setting
        self.yours = yours
        self.model = model
        self.beat = beat
        self.notes: list[str] = []
        self._is_new = setting.track.introduced.get(setting.part) == setting.task
        self._estimator = OddsEstimator(yours, beat, self._is_new)
        self._model_dice = DicePatch(model.module)

    def run(self) -> Finding | None:
        checks = self.setting.track.checks.CHECKS
        part = self.setting.part
        try:
            if part in checks:
                checks[part](self)
            else:
                self.compare([Snippet(part)])
        except Wrong as wrong:
            self.notes.clear()  # One problem at a time.
            return wrong.finding
        finally:
            if self._estimator.why_sampled:
                self.notes.append(explain.sampled_note(self._estimator.why_sampled))
        return None

    def fail(self, found: str, advice: str = "", **more: Any) -> NoReturn:
        raise Wrong(Finding(Fault(Status.FAILED, found=found, advice=advice, **more)))

    def observe(self, case: Case) -> Any:
        """The learner's result for a case that has no model answer to compare with."""
        try:
            return self._estimator.once(case)
        except BaseException as error:
            raise Wrong(self._crash(case, error)) from None

    def agrees(self, case: Case) -> bool:
        """Does the case pass? Only a hang or the like ends the check."""
        finding = self._judge(case, ONE_POINT)
        if finding and finding.fault.stops_work:
            raise Wrong(finding)
        return finding is None

    @contextmanager
    def replacing(self, parts: Mapping[str, Any]) -> Iterator[None]:
        """Swap methods in both programs."""
        with ExitStack() as undo:
            for part, value in parts.items():
                self.yours.put(part, value, undo)
                self.model.put(part, value, undo)
            yield

    def compare(self, cases: Iterable[Case], slack: Fraction = ONE_POINT, new: str = "") -> None:
        """Each case must have the model's results, at odds less than `slack` from the model's.

        If the code is known to be faulty, a case that also fails without the method `new` is
        the earlier task's fault, and is passed over.
        """
        judged = (self._judge(case, slack) for case in cases)
        findings = (None if f and self._is_an_old_fault(f, slack, new) else f for f in judged)
        first = next(filter(None, findings), None)
        if first is None:
            return
        following: list[Finding | None] = [first]
        for finding in () if first.fault.stops_work else islice(findings, FOOTPRINT):
            if finding and finding.fault.stops_work:
                break
            following.append(finding)
        # Something that should never happen is easier to understand than odds that are off.
        plainest = next((f for f in following if f and not f.only_the_odds), first)
        footprint = tuple(finding is not None for finding in following)
        raise Wrong(self._shrunk(plainest, slack)._replace(footprint=footprint))

    def _is_an_old_fault(self, finding: Finding, slack: Fraction, new: str) -> bool:
        if not (new and self.setting.inherited and finding.case) or finding.fault.stops_work:
            return False
        with self.replacing({new: do_nothing}):
            return self._judge(finding.case, slack) is not None

    def _shrunk(self, finding: Finding, slack: Fraction) -> Finding:
        if finding.fault.stops_work or self.setting.inherited:
            return finding
        deadline = time.process_time() + SHRINKING_SECONDS
        while finding.case and time.process_time() < deadline:
            attempts = (self._judge(case, slack) for case in finding.case.smaller())
            smaller = next(filter(None, attempts), None)
            if smaller is None or smaller.fault.stops_work:
                break
            finding = smaller
        return finding

    def _judge(self, case: Case, slack: Fraction) -> Finding | None:
        expected = summed(branches(lambda: case.run(self.model), self._model_dice, MOST_BRANCHES))
        try:
            yours = self._estimator.measure(case, expected, slack)
        except BaseException as error:
            return self._crash(case, error)
        if yours.fits(expected, slack):
            if self._is_new and not (yours.runs or yours.odds == expected or self.notes):
                self.notes.append(explain.nearly_note(case, expected, yours))
            return None
        fault = explain.difference(case, expected, yours)
        return Finding(fault, case, yours, only_the_odds=yours.odds.keys() == expected.keys())

    def _crash(self, case: Case, error: BaseException) -> Finding:
        if isinstance(error, model_guard.UsedModel):
            return Finding(Fault(Status.FAILED, found=model_guard.BORROWED))
        fault = crash_fault(error)._replace(
            tried=case.tried, code=case.code, figures=case.figures(), stops_work=is_dangerous(error)
        )
        if isinstance(error, TooSlow):
            fault = Fault(Status.TIMED_OUT, found=explain.TOO_SLOW, stops_work=True)
        return Finding(fault, case, error=error.with_traceback(None))
