"""Recognising a known mistake: the learner's code behaves as it does, on every case."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial
from typing import Any

from sandlab.checker import limits
from sandlab.checker.cases import Case, counts_as
from sandlab.checker.observer import our_source
from sandlab.checker.stand_ins import our_program
from sandlab.checker.track import Track
from sandlab.checker.trial import ONE_POINT, Comparison, Finding, Setting, Trial, Wrong
from sandlab.odds.branches import MOST_BRANCHES, branches, summed
from sandlab.odds.patching import DicePatch
from sandlab.program.assembly import Source
from sandlab.program.cells import Cell
from sandlab.program.loading import Program
from sandlab.support.time_limit import Stopped, guarded

SAME_ODDS = Fraction(1, 200)


def edited(text: str, edit: Sequence[str]) -> str:
    for old, new in zip(edit[::2], edit[1::2], strict=True):
        if old not in text:
            raise ValueError(f"The catalogue edits {old!r}, which is not in the model answer.")
        text = text.replace(old, new)
    return text


def wrong_cells(track: Track, task: int, edit: Sequence[str]) -> list[Cell]:
    *earlier, last = track.model_cells(task)
    return [*earlier, replace(last, text=edited(last.text, edit))]


@lru_cache(maxsize=256)
def _wrong_source(track: Track, task: int, edit: tuple[str, ...]) -> Source:
    return our_source(track, wrong_cells(track, task, edit))


def mistaken_programs(setting: Setting) -> Iterator[tuple[str, Callable[[], Program]]]:
    """Each known mistake in the part: its sentence, and a way to load a program that makes it."""

    def load(edit: Sequence[str]) -> Program:
        source = _wrong_source(setting.track, setting.task, tuple(edit))
        return our_program(setting.track, source, setting.task)

    # A revision can repeat an earlier task's mistake, so those count too, latest first.
    tasks = reversed(setting.track.required_up_to(setting.task))
    for mistake in (mistake for task in tasks for mistake in task.mistakes):
        for edit in mistake.edits if mistake.part == setting.part else []:
            yield mistake.says, partial(load, edit)


def known_mistake(trial: Trial, finding: Finding, reload: Callable[[], Program]) -> str:
    """The sentence of the first catalogued mistake that the learner's code behaves as, if any."""
    if finding.comparison is None or finding.fault.stops_work:
        return ""
    for says, load in mistaken_programs(trial.setting):
        # An entry that no longer applies, or no longer runs, is not the learner's concern.
        with suppress(Exception, Stopped):
            wrong = load()
            with reload() as yours:  # Both start afresh, since a mistake can keep state.
                if Likeness(trial, yours, wrong).holds(finding.comparison):
                    return says
    return ""


class Crashing(Case):
    """The same experiment, for which the kind of a crash is one more result."""

    def __init__(self, case: Case) -> None:
        self.case = case

    def run(self, program: Program) -> Any:
        try:
            return self.case.run(program)
        except Exception as error:
            return type(error)

    def accepts(self, expected: Any, yours: Any) -> bool:
        crashed = isinstance(expected, type) or isinstance(yours, type)
        case = self.case
        return not crashed and (
            counts_as(case, expected, yours) or case.gist(expected) == case.gist(yours)
        )


class Likeness(Trial):
    """A part's check, which holds the learner's program to a wrong one in the model's place."""

    def __init__(self, trial: Trial, yours: Program, wrong: Program) -> None:
        super().__init__(trial.setting, yours, trial.model, trial.beat)
        self._programs.append(wrong)
        self._wrong, self._wrong_dice = wrong, DicePatch(wrong.module)
        self._is_alike = self._estimator.is_brief = True

    def holds(self, failed: Comparison) -> bool:
        with self.replacing(failed.replaced), suppress(Wrong):
            self.compare([failed.case])  # Most differ already on the case that failed.
        if self._is_alike:
            self.run(is_brief=True)
        return self._is_alike

    def compare(self, cases: Iterable[Case], slack: Fraction = ONE_POINT, new: str = "") -> None:
        for case in (Crashing(self.comparison(one).case) for one in cases):
            with guarded(limits.STATEMENT_SECONDS):
                runs = branches(lambda: case.run(self._wrong), self._wrong_dice, MOST_BRANCHES)  # noqa: B023
            its, self._is_alike = summed(runs), False
            if not self._measure(case, its, SAME_ODDS).fits(its, SAME_ODDS):
                self.fail("")
            self._is_alike = True

    def observe(self, case: Case) -> Any:
        try:
            return super().observe(case)
        except Wrong:
            self.compare([case])
            raise
