"""Checking a track task by task, and deciding which task each fault belongs to."""

import functools
import traceback
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sandlab.checker import explain, known_mistakes, model_guard, optional_tasks
from sandlab.checker.explain import our_fault
from sandlab.checker.loader import Loader
from sandlab.checker.stand_ins import model_program
from sandlab.checker.steps import Result, Steps, step_name
from sandlab.checker.track import Task, Track
from sandlab.checker.trial import Setting, Trial
from sandlab.checker.verdicts import Verdict
from sandlab.odds.seeding import fixed_entropy
from sandlab.program.cells import Cell, parts_written
from sandlab.program.loading import Problem, Program
from sandlab.support import errors
from sandlab.support.faults import Fault, Status

SAME_NAME = 0.88


class Examiner:
    def __init__(self, track: Track, cells: Sequence[Cell], steps: Steps) -> None:
        self.track = track
        self.cells = cells
        self.steps = steps
        self.loader = Loader(track, cells, steps)
        self.whole = self.loader.whole
        self.started: set[int] = set()
        # Each part that the model must stand in for: the task to blame, and its fault, if begun.
        self.faulty: dict[str, tuple[int, Fault | None]] = {}

    def verdicts(self, last: int | None) -> list[Verdict]:
        tasks = self.track.required_up_to(last)
        with fixed_entropy(), model_guard.model_off_limits(self.track):
            if not tasks:
                self.loader.as_written()
            if self.whole:
                return self._file_verdicts(tasks)
            verdicts = [self._cell_verdict(task) for task in tasks]
            own = [
                c for c in self.track.optional_cells(self.cells) if last is None or c.task <= last
            ]
            return verdicts + [self._optional_verdict(cell) for cell in own]

    def _optional_verdict(self, cell: Cell) -> Verdict:
        task = self.track.task(cell.task)
        if fault := cell.syntax_fault():
            result = Result(fault)
        else:
            work = functools.partial(optional_tasks.try_out, self.loader, cell, self._stand_ins())
            result = self._step(self.track.tasks[-1], f"smoke test of {cell.label}", work)
        status = result.fault.status if result.fault else Status.PASSED
        return Verdict(task.number, task.title_of(cell.name), status, result.fault, result.notes)

    def _cell_verdict(self, task: Task) -> Verdict:
        cell = next((cell for cell in self.cells if cell.task == task.number), None)
        if cell is None:
            return self._not_started(task)
        if fault := cell.syntax_fault():
            self._not_started(task, fault)
            return Verdict(task.number, task.title, fault.status, fault)
        written = parts_written(cell)
        for part in written:
            self.faulty.pop(part, None)
        # Whatever the cell rewrites is checked again, asked for or not.
        earlier = [part for part, first in self.track.introduced.items() if first < task.number]
        extra = [part for part in earlier if part in written and part not in task.parts]
        loading = self._step(task, "loading", lambda: Result(self._loading_fault(cell)))
        return self._verdict(task, [*extra, *task.parts], loading.fault)

    def _loading_fault(self, cell: Cell) -> Fault | None:
        for clash in self.loader.source(cell.task).clashes:
            if clash.later == cell:
                return explain.clash_fault(*clash)
        with self.loader.at(cell.task, self._stand_ins()) as program:
            return next((p.fault for p in program.problems if p.origin[0] == cell), None)

    def _file_verdicts(self, tasks: list[Task]) -> list[Verdict]:
        if fault := self.cells[0].syntax_fault():
            return [Verdict(task.number, task.title, Status.BLOCKED, fault) for task in tasks]
        with self.loader.as_written() as program:
            present = {part for part in self.track.introduced if self._attempted(program, part)}
            problems = program.problems
        begun = {self.track.introduced[part] for part in present}
        verdicts = []
        for task in tasks:
            only_revises = task.number not in self.track.introduced.values()
            if task.number in begun or (only_revises and present.issuperset(task.parts)):
                parts = [p for p in task.parts if p in present or self._is_new(p, task)]
                verdict = self._verdict(task, parts)
                # With no name of its own, only later work shows that such a task was reached.
                if verdict.status == Status.FAILED and task.number > max(begun):
                    verdict = Verdict(task.number, task.title, Status.NOT_STARTED)
                verdicts.append(verdict)
            else:
                verdicts.append(self._not_started(task))
        return _with_stray_problem(verdicts, problems) if problems else verdicts

    def _attempted(self, program: Program, part: str) -> bool:
        failed_to_load = any(part in problem.names for problem in program.problems)
        return program.has(part) or failed_to_load or bool(self._misspelt(program, part))

    def _is_new(self, part: str, task: Task) -> bool:
        return self.track.introduced[part] == task.number

    def _revises(self, part: str, task: Task) -> bool:
        return part in self.track.written_in(task)

    def _not_started(self, task: Task, fault: Fault | None = None) -> Verdict:
        for part in task.parts:
            if self._revises(part, task):
                self.faulty.setdefault(part, (task.number, fault))
        return Verdict(task.number, task.title, Status.NOT_STARTED)

    def _verdict(self, task: Task, parts: list[str], fault: Fault | None = None) -> Verdict:
        self.started.add(task.number)
        notes: list[str] = []
        leaned_on: set[int] = set()
        for part in parts:
            if part in self.faulty:
                blamed, earlier = self.faulty[part]
                if not self._revises(part, task) or (earlier and earlier.stops_work):
                    leaned_on.add(blamed)
                    continue
            result = self._step(task, part, functools.partial(self._check, task, part))
            notes += result.notes
            leaned_on.update(self.faulty[p][0] for p in result.leaned_on if p in self.faulty)
            if result.fault:
                self.faulty.setdefault(part, (task.number, result.fault))
                fault = fault or result.fault
                if result.fault.stops_work:  # Do not spend the time limit again on each part.
                    rest = [p for p in parts[parts.index(part) :] if self._revises(p, task)]
                    self.faulty |= dict.fromkeys(rest, (task.number, result.fault))
                    break
        notes += filter(None, [self._leaning_note(sorted(leaned_on - {task.number}))])
        status = fault.status if fault else Status.PASSED
        return Verdict(task.number, task.title, status, fault, list(dict.fromkeys(notes)))

    def _leaning_note(self, tasks: list[int]) -> str:
        if not tasks:
            return ""
        if len(tasks) == 1:
            return f"Task {tasks[0]} still needs work, so the model stood in for it here."
        listed = f"{', '.join(map(str, tasks[:-1]))} and {tasks[-1]}"
        return f"Tasks {listed} still need work, so the model stood in for them here."

    def _step(self, task: Task, what: str, work: Any) -> Result:
        def carefully() -> Result:
            try:
                with fixed_entropy():  # So that its dice do not depend on the steps before it.
                    return work()
            except Exception:
                return Result(our_fault(traceback.format_exc(limit=-3)))

        return self.steps.once(step_name(self.cells, task.number, what), carefully)

    def _stand_ins(self, checking: str = "") -> tuple[str, ...]:
        return tuple(part for part in self.faulty if part != checking)

    def _check(self, task: Task, part: str) -> Result:
        used: set[str] = set()
        wrap = functools.partial(self._noting_use, used)
        stand_ins = self._stand_ins(part)
        with self.loader.at(task.number, stand_ins, wrap) as program:
            if not program.has(part):
                return Result(self._missing(program, part))
            if model_guard.is_the_models(self.track, program[part]):
                return Result(Fault(Status.FAILED, found=model_guard.BORROWED))
            used.clear()
            inherited, started = part in self.faulty, frozenset(self.started)
            setting = Setting(
                self.track, task.number, part, self.whole, inherited, started, stand_ins
            )
            model = model_program(self.track, task.number)
            trial = Trial(setting, program, model, self.steps.still_working)
            finding = trial.run()
            if finding and (problem := _root_cause(program, finding.error)):
                return Result(problem.fault)
            function = program[part]
            names = getattr(getattr(function, "__code__", None), "co_names", ())
            used.update(name for name in self.faulty if name in names)
        fault = finding and known_mistakes.with_advice(finding, trial, function, self.cells)
        return Result(fault, trial.notes, sorted(used))

    def _noting_use(self, used: set[str], part: str, ours: Any) -> Any:
        function = getattr(ours, "__func__", ours)
        if not callable(function):
            return ours

        def stand_in(*arguments: Any, **options: Any) -> Any:
            used.add(part)
            return function(*arguments, **options)

        return stand_in if function is ours else type(ours)(stand_in)

    def _misspelt(self, program: Program, part: str) -> str | None:
        owner, _, name = part.rpartition(".")
        known = {other.rpartition(".")[2] for other in self.track.introduced}
        known |= self.track.names
        with suppress(NameError):
            spaces = [program[owner]] if owner else [program.module, *program.classes()]
            names = [other for space in spaces for other in vars(space) if other not in known]
            return errors.near_miss(name, [n for n in names if not n.startswith("__")], SAME_NAME)
        return None

    def _missing(self, program: Program, part: str) -> Fault:
        owner, _, name = part.rpartition(".")
        for problem in program.problems:
            if part in problem.names:
                return problem.fault
        found = f"`{owner}` has no `{name}` yet." if owner else f"There is no `{name}` yet."
        if other := self._misspelt(program, part):
            advice = f"You wrote `{other}`. Did you mean `{name}`? The name has to match exactly."
        elif owner and name in program.space:
            advice = f"Your `{name}` stands outside the class. Indent it under `class {owner}:`."
        else:
            advice = "Check its name and its indentation. A body that is only `...` is left out."
        return Fault(Status.FAILED, found=found, advice=advice)


def _root_cause(program: Program, error: BaseException | None) -> Problem | None:
    """A name is missing because the line that defines it crashed: that line is the fault."""
    name = getattr(error, "name", None)
    return next((problem for problem in program.problems if name in problem.names), None)


def _with_stray_problem(verdicts: list[Verdict], problems: list[Problem]) -> list[Verdict]:
    """A file's top-level crash that belongs to no task. Alone, it costs the last one begun."""
    fault = problems[0].fault
    if any(
        v.fault and (v.fault.place, v.fault.found) == (fault.place, fault.found) for v in verdicts
    ):
        return verdicts
    wrong = [verdict for verdict in verdicts if verdict.status.is_wrong]
    if wrong:
        note = f"Also, loading the file went wrong at {fault.place}. {fault.found}"
        changed = wrong[0]._replace(notes=[*wrong[0].notes, note])
    else:
        begun = [verdict for verdict in verdicts if verdict.status == Status.PASSED]
        changed = (begun or verdicts[:1])[-1]._replace(status=fault.status, fault=fault)
    return [changed if verdict.task == changed.task else verdict for verdict in verdicts]
