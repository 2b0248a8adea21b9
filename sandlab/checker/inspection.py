"""One step of checking: a part of a task, the loading of its cell, or later work on top of it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from sandlab.checker import explain, model_guard
from sandlab.checker.advice import advised
from sandlab.checker.doubts import LEFT_OUT
from sandlab.checker.known_mistakes import known_mistake
from sandlab.checker.later_work import LATER_WORK, LaterTrial, add_later_work
from sandlab.checker.loader import Loader
from sandlab.checker.missing_parts import missing_fault
from sandlab.checker.replay import with_replay
from sandlab.checker.scratch import keep_files, restore_files
from sandlab.checker.stand_ins import model_to_compare_with
from sandlab.checker.steps import Advice, Result
from sandlab.checker.track import Feedback, is_a_name
from sandlab.checker.trial import Finding, Setting, Trial
from sandlab.program.cells import Cell, parts_written, room_to_recurse
from sandlab.program.loading import Problem, Program
from sandlab.support.errors import LOOP_WENT_ON
from sandlab.support.faults import Fault, Status

LOADING = "loading"  # in place of a part's name


class Inspection:
    def __init__(self, loader: Loader, cell: Cell, setting: Setting) -> None:
        self._loader, self._cell, self._setting = loader, cell, setting
        self._track, self._steps = loader.track, loader.steps
        self._task = self._track.task(setting.task)
        self._used: set[str] = set()  # the stand-ins that have been called

    def result(self, name: str) -> Result:
        """`name` is the step's."""
        part = self._setting.part
        with self._examined() as (trial, finding):
            function = trial.yours.find(part)
            names = getattr(getattr(function, "__code__", None), "co_names", ())
            used = sorted(self._used.union(names).intersection(self._setting.stand_ins))
            if self._is_left_to_an_earlier_cell() and trial.yours.has(part):
                absence = missing_fault(self._track, self._cell, part)
                if finding is None:
                    older = "The one from an earlier cell does this task already."
                    note = f"{absence.found} {older} {absence.advice}"
                    return Result(None, [*trial.notes, note.strip()], used)
                older = " The one from an earlier cell is still in use, and does not do this task."
                return Result(absence._replace(found=absence.found + older))
            notes = trial.notes if finding else [*trial.notes, *self._failed_imports(trial.yours)]
            return Result(finding and self._explained(name, trial, finding), notes, used)

    def _failed_imports(self, program: Program) -> list[str]:
        own = [p for p in program.problems if p.origin[0] == self._cell and not self._setting.whole]
        faults = [p.fault for p in own if isinstance(p.error, ImportError)]
        return [f"{LEFT_OUT} {fault.place}: `{fault.line}` {fault.found}" for fault in faults]

    def brief_result(self, name: str) -> Result:
        """Only whether it passes."""
        with self._examined(is_brief=True) as (trial, finding):
            return Result(finding and finding.fault, trial.notes, sorted(self._used))

    def _is_left_to_an_earlier_cell(self) -> bool:
        part = self._setting.part
        if self._setting.whole or part not in self._track.written_in(self._task):
            return False
        cells = self._loader.source(self._setting.task).cells
        writers = [cell for cell in cells if part in parts_written(cell)]
        return bool(writers) and self._cell not in writers

    def _load(self) -> Program:
        loader, (_, task, *_), stand_ins = self._loader, self._setting, self._setting.stand_ins
        if self._setting.with_own_later_work:
            source = loader.source(self._track.required[-1].number)
            return loader.with_stand_ins(source, stand_ins, task, self._noting_use)
        return loader.at(task, stand_ins, self._noting_use)

    @contextmanager
    def _examined(self, is_brief: bool = False) -> Iterator[tuple[Trial, Finding | None]]:
        setting, beat = self._setting, self._steps.still_working
        restore_files()
        with self._load() as program:
            keep_files()
            self._used.clear()
            if setting.part == LATER_WORK:
                add_later_work(program, setting)
                trial: Trial = LaterTrial(
                    setting, program, model_to_compare_with(self._track, None), beat
                )
            else:
                trial = Trial(
                    setting, program, model_to_compare_with(self._track, setting.task), beat
                )
            yield trial, self._finding(trial, is_brief)

    def _finding(self, trial: Trial, is_brief: bool) -> Finding | None:
        part, program = self._setting.part, trial.yours
        if part == LOADING:
            for clash in self._loader.source(self._setting.task).clashes:
                if clash.later == self._cell:
                    return Finding(explain.clash_fault(*clash, self._cell))
            # As in a file, a failed import costs only the parts that turn out to need it.
            own = (p for p in program.problems if p.origin[0] == self._cell)
            return _of(next((p for p in own if not _failed_import(program, p)), None))
        if is_a_name(part) and not program.has(part):
            return _cause(program, part) or Finding(missing_fault(self._track, self._cell, part))
        if model_guard.is_the_models(self._track, program.find(part)):
            return Finding(Fault(Status.FAILED, found=model_guard.BORROWED))
        finding = trial.run(is_brief)
        return finding and (_cause(program, getattr(finding.error, "name", None)) or finding)

    def _explained(self, name: str, trial: Trial, finding: Finding) -> Fault:
        """Advice is a step of its own. If it ends the process, the fault is shown without it."""
        name, fault = f"advice on {name}", finding.fault
        if self._task.has_bugs_to_find and finding.case and not fault.stops_work:
            return Fault(fault.status, fault.tried, fault.code, fault.figures, fault.found)
        is_wanted = self._steps.advice != Advice.NONE and name not in self._steps.known
        can_rerun = not fault.stops_work or fault.found == LOOP_WENT_ON  # Only a loop is cheap.
        can_rerun &= not (finding.case and finding.case.is_slow)
        if not (is_wanted and can_rerun and (finding.case or finding.error)):
            return fault
        replaced = finding.comparison.replaced if finding.comparison else {}
        expected = finding.comparison and finding.comparison.expected
        is_in_full = self._steps.advice == Advice.ALL
        with self._steps.taking(name), room_to_recurse(), suppress(Exception):
            if is_in_full:
                with trial.replacing(replaced):
                    fault = with_replay(fault, trial.yours, finding.case, expected, finding.yours)
            if self._task.feedback == Feedback.LINE:
                sentence = fault.advice or known_mistake(trial, finding, self._load)
                finding = finding._replace(fault=(fault := fault._replace(advice=sentence)))
                if is_in_full:
                    fault = advised(self._cell, trial, finding, self._cleared(), self._recheck)
        return fault

    def _cleared(self) -> set[str]:
        """The parts that have passed, or that the model stands in for."""
        part, parts = self._setting.part, self._task.parts
        open_ones = parts[parts.index(part) :] if part in parts else [*parts, part]
        return self._track.introduced.keys() - set(open_ones)

    def _recheck(self, cell: Cell) -> Finding | None:
        if fault := cell.syntax_fault():
            return Finding(fault)
        cells = [cell if other == self._cell else other for other in self._loader.cells]
        loader = Loader(self._track, cells, self._steps.aside())
        loader.unreadable = self._loader.unreadable
        for setting in self._settings_to_recheck():
            with Inspection(loader, cell, setting)._examined(is_brief=True) as (_, finding):
                if finding:
                    return finding
        return None

    def _settings_to_recheck(self) -> Sequence[Setting]:
        setting, parts = self._setting, self._task.parts
        if setting.part not in (LOADING, LATER_WORK):
            return [setting]
        stand_ins = tuple(part for part in setting.stand_ins if part not in parts)
        return [setting._replace(part=p, stand_ins=stand_ins) for p in [setting.part, *parts]]

    def _noting_use(self, part: str, ours: Any) -> Any:
        function = getattr(ours, "__func__", ours)
        if not callable(function):
            return ours

        used = self._used  # The search for dice looks into all that a function holds.

        def stand_in(*arguments: Any, **options: Any) -> Any:
            used.add(part)
            return function(*arguments, **options)

        return stand_in if function is ours else type(ours)(stand_in)


def _cause(program: Program, name: str | None) -> Finding | None:
    """A name is missing because the line that defines it crashed: that line is the fault."""
    problem = next((problem for problem in program.problems if name in problem.names), None)
    return _of(problem and (_failed_import(program, problem) or problem))


def _failed_import(program: Program, problem: Problem) -> Problem | None:
    """The import that this problem comes down to, if it does."""
    if isinstance(problem.error, NameError):
        earlier = program.problems[: program.problems.index(problem)]
        cause = next((other for other in earlier if problem.error.name in other.names), None)
        return cause and _failed_import(program, cause)
    return problem if isinstance(problem.error, ImportError) else None


def _of(problem: Problem | None) -> Finding | None:
    return problem and Finding(problem.fault, error=problem.error)
