"""Checking a track task by task, and deciding which task each fault belongs to."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from sandlab.checker import model_guard, optional_tasks
from sandlab.checker.borrowed_faults import with_its_origin
from sandlab.checker.doubts import LEFT_OUT, with_doubts
from sandlab.checker.inspection import LOADING, Inspection
from sandlab.checker.later_work import LATER_WORK, later_parts
from sandlab.checker.loader import Loader
from sandlab.checker.meddling import checker_off_limits
from sandlab.checker.missing_parts import misspelling
from sandlab.checker.scratch import among_the_handouts
from sandlab.checker.sessions.inquiry import Inquiry
from sandlab.checker.steps import Result, Steps, step_name
from sandlab.checker.track import Task, Track, is_a_name
from sandlab.checker.track_faults import track_fault
from sandlab.checker.trial import Setting
from sandlab.checker.verdicts import Verdict
from sandlab.odds.seeding import fixed_entropy
from sandlab.program.cells import WHOLE_FILE, Cell, parts_written
from sandlab.program.loading import Problem, Program
from sandlab.program.salvage import salvaged
from sandlab.support.faults import Fault, Status
from sandlab.support.objects import patched
from sandlab.support.time_limit import pretend_to_sleep, processor_time_limit

SESSIONS = "sessions"  # in place of a part's name
SHOWS_EARLIER_FAULT = (
    "Playing with this has brought out a fault in task {}. Run that task to see it."
)


@contextmanager
def exam_conditions(track: Track) -> Iterator[None]:
    no_sleep = patched([(time, "sleep", pretend_to_sleep)])
    one_clock = processor_time_limit(math.inf)  # for the thousands of limits inside
    no_model = model_guard.model_off_limits(track)
    with one_clock, fixed_entropy(), no_sleep, no_model, among_the_handouts(track):
        yield


class Examiner:
    def __init__(self, track: Track, cells: Sequence[Cell], steps: Steps) -> None:
        self.track = track
        self.given = cells
        readable = [salvaged(cell) if cell.task == WHOLE_FILE else (cell, []) for cell in cells]
        self.cells = [cell for cell, _ in readable]
        self.steps = steps
        self.loader = Loader(track, self.cells, steps)
        self.loader.unreadable = [problem for _, problems in readable for problem in problems]
        self.whole = self.loader.whole
        self.started: set[int] = set()
        self._session_faults: list[Fault] = []  # the track's own. Each blocks only one task.
        # Each part that the model must stand in for: the task to blame, and its fault, if begun.
        self.faulty: dict[str, tuple[int, Fault | None]] = {}

    def verdicts(self, last: int | None) -> list[Verdict]:
        return with_doubts(self._verdicts(last), self.track, self.cells, self.steps.known)

    def _verdicts(self, last: int | None) -> list[Verdict]:
        tasks = self.track.required_up_to(last)
        no_meddling = checker_off_limits(self.track, self.given, self.cells, self.steps)
        with exam_conditions(self.track), no_meddling:
            if self.whole:
                return self._file_verdicts(tasks)
            verdicts = self._cell_verdicts(tasks)
            own = [
                c for c in self.track.optional_cells(self.cells) if last is None or c.task <= last
            ]
            verdicts += [self._optional_verdict(cell) for cell in own]
            if last is not None:  # A notebook loads them all next, and must know what would hang.
                self.loader.as_written()
            return verdicts

    def _optional_verdict(self, cell: Cell) -> Verdict:
        task = self.track.task(cell.task)
        if fault := cell.syntax_fault():
            result = Result(fault)
        else:
            result = self._step(
                optional_tasks.smoke_step(self.track, self.cells, cell),
                lambda _: optional_tasks.try_out(self.loader, cell, self._stand_ins()),
            )
        status = result.fault.status if result.fault else Status.PASSED
        return Verdict(task.number, task.title_of(cell.name), status, result.fault, result.notes)

    def _cell_verdicts(self, tasks: list[Task]) -> list[Verdict]:
        verdicts: dict[int, Verdict] = {}
        for task in tasks:
            verdicts[task.number] = self._cell_verdict(task)
            if verdicts[task.number].status == Status.PASSED:
                self._play_sessions(task, verdicts)
        if tasks and verdicts[tasks[-1].number].status == Status.PASSED:
            self._look_ahead(tasks[-1], verdicts)
        return list(verdicts.values())

    def _cell_verdict(self, task: Task) -> Verdict:
        cell = next((cell for cell in self.cells if cell.task == task.number), None)
        if cell is None:
            return self._not_started(task)
        if fault := cell.syntax_fault():
            self._not_started(task, fault)
            return Verdict(task.number, task.title, fault.status, fault)
        written = parts_written(cell)
        replaced = [self.faulty.pop(part) for part in written if part in self.faulty]
        # Whatever the cell rewrites is checked again, asked for or not.
        earlier = [part for part, first in self.track.introduced.items() if first < task.number]
        extra = [part for part in earlier if part in written and part not in task.parts]
        self.started.add(task.number)
        verdict = self._verdict(task, [*extra, *task.parts], self._inspect(task, LOADING).fault)
        return with_its_origin(verdict, cell, replaced, self.cells)

    def _file_verdicts(self, tasks: list[Task]) -> list[Verdict]:
        if fault := next(filter(None, (cell.syntax_fault() for cell in self.cells)), None):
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
        by_task = {verdict.task: verdict for verdict in verdicts}
        if passed := [verdict.task for verdict in verdicts if verdict.status == Status.PASSED]:
            self._play_sessions(self.track.task(passed[-1]), by_task)
        verdicts = list(by_task.values())
        return _with_stray_problems(verdicts, problems) if problems else verdicts

    def _attempted(self, program: Program, part: str) -> bool:
        failed_to_load = any(part in problem.names for problem in program.problems)
        return (
            not is_a_name(part)
            or program.has(part)
            or failed_to_load
            or any(misspelling(self.track, c, part) for c in self.cells)
        )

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
            result = self._inspect(task, part)
            notes += result.notes
            leaned_on.update(self.faulty[p][0] for p in result.leaned_on if p in self.faulty)
            if result.fault:
                self.faulty.setdefault(part, (task.number, result.fault))
                if not self._revises(part, task):  # It passed before, so what is new may be why.
                    new = [one for one in task.parts if self._is_new(one, task)]
                    self.faulty = dict.fromkeys(new, (task.number, result.fault)) | self.faulty
                fault = fault or result.fault
                if result.fault.stops_work:  # Do not spend the time limit again on each part.
                    rest = [p for p in parts[parts.index(part) :] if self._revises(p, task)]
                    self.faulty |= dict.fromkeys(rest, (task.number, result.fault))
                    break
        is_all_theirs = self.faulty.keys().isdisjoint(task.parts)
        if not fault and is_all_theirs and later_parts(self.track, task):
            fault = self._inspect(task, LATER_WORK).fault
            self.faulty |= dict.fromkeys(task.parts if fault else [], (task.number, fault))
        blocked = {n for n, one in self.faulty.values() if one and one.status == Status.BLOCKED}
        notes += filter(None, [self._leaning_note(sorted(leaned_on - blocked - {task.number}))])
        status = fault.status if fault else Status.PASSED
        return Verdict(task.number, task.title, status, fault, list(dict.fromkeys(notes)))

    def _leaning_note(self, tasks: list[int]) -> str:
        if not tasks:
            return ""
        if len(tasks) == 1:
            return f"Task {tasks[0]} still needs work, so the model stood in for it here."
        listed = f"{', '.join(map(str, tasks[:-1]))} and {tasks[-1]}"
        return f"Tasks {listed} still need work, so the model stood in for them here."

    def _step(self, name: str, work: Callable[[str], Result]) -> Result:
        def carefully() -> Result:
            try:
                with fixed_entropy():  # So that its dice do not depend on the steps before it.
                    return work(name)
            except (Exception, SystemExit) as error:
                return Result(track_fault(self.track, error))

        return self.steps.once(name, carefully)

    def _stand_ins(self, checking: str = "") -> tuple[str, ...]:
        return tuple(part for part in self.faulty if part != checking)

    def _home(self, task: Task, part: str) -> Cell:
        """The task's cell, or the file that defines the part, or else its class."""
        if not self.whole:
            return next(cell for cell in self.cells if cell.task == task.number)
        part = part if part in self.track.introduced else task.parts[0]
        owner, _, name = part.rpartition(".")
        homes = (
            c for wanted in (name, part, owner) for c in self.cells if wanted in parts_written(c)
        )
        return next(homes, self.cells[-1])

    def _setting(self, task: Task, part: str, home: str = "") -> Setting:
        inherited, started = part in self.faulty, frozenset(self.started)
        stand_ins = self._stand_ins(part)
        return Setting(
            self.track, task.number, part, self.whole, inherited, started, stand_ins, home
        )

    def _inspect(self, task: Task, part: str) -> Result:
        cell = self._home(task, part)
        setting = self._setting(task, part, cell.filename)
        name = step_name(self.cells, task.number, part)
        result = self._step(name, Inspection(self.loader, cell, setting).result)
        if not (result.fault and self._own_later_work_may_help(task, part, result.fault)):
            return result
        inspection = Inspection(self.loader, cell, setting._replace(with_own_later_work=True))
        name = step_name(self.cells, self.track.required[-1].number, f"{part} of {task.number}")
        again = self._step(name, inspection.brief_result)
        return result if again.fault else again

    def _own_later_work_may_help(self, task: Task, part: str, fault: Fault) -> bool:
        """A count or a cache is right only together with the later methods that keep it so."""
        if fault.stops_work or fault.status == Status.BLOCKED or part == LOADING:
            return False
        later = [n for one, n in self.track.introduced.items() if "." in one and n > task.number]
        if self.whole:
            return bool(later)
        cells = [c for c in self.track.required_cells(self.cells) if c.task > task.number]
        written = set().union(*(parts_written(c) for c in cells if not c.syntax_fault()))
        checked = task.parts if part == LATER_WORK else [part]
        return any(cell.task in later for cell in cells) and written.isdisjoint(checked)

    def _play_sessions(self, task: Task, verdicts: dict[int, Verdict]) -> None:
        """On the program as it stands at this task. A fault goes to the task that causes it."""
        while True:
            setting = self._setting(task, SESSIONS)
            has_failed = any(verdict.status.is_wrong for verdict in verdicts.values())
            name = step_name(self.cells, task.number, f"{SESSIONS} {has_failed} {[*self.faulty]}")
            result = self._step(name, Inquiry(self.loader, setting, has_failed).result)
            if (fault := result.fault) is None or fault in self._session_faults:
                return
            blamed = self.track.task(result.blamed or task.number)
            if (verdict := verdicts.get(blamed.number)) and verdict.status == Status.PASSED:
                verdicts[blamed.number] = verdict._replace(status=fault.status, fault=fault)
            if blamed is not task and (own := verdicts.get(task.number)) and not self.whole:
                note = SHOWS_EARLIER_FAULT.format(blamed.number)
                verdicts[task.number] = own._replace(notes=[*own.notes, note])
            if fault.status == Status.BLOCKED:
                self._session_faults.append(fault)
                return
            parts = [result.cause] if result.cause else self.track.written_in(blamed)
            self.faulty |= dict.fromkeys(parts, (blamed.number, fault))
            if not result.cause or result.cause in setting.stand_ins:
                return

    def _look_ahead(self, task: Task, verdicts: dict[int, Verdict]) -> None:
        """Some faults show only among later calls. They must show when this task is run, too."""
        cells = {cell.task: cell for cell in self.cells if not cell.syntax_fault()}
        own, furthest = set(self.track.written_in(task)), task
        for later in self.track.required[self.track.required.index(task) + 1 :]:
            if later.number in cells and own & parts_written(cells[later.number]):
                break
            furthest = later if later.number in cells else furthest
        for later in self.track.required_up_to(furthest.number):
            if later.number > task.number and later.number in cells:
                self.started.add(later.number)
            elif later.number > task.number:
                self._not_started(later)
        if furthest is not task:
            self._play_sessions(furthest, verdicts)


def _with_stray_problems(verdicts: list[Verdict], problems: list[Problem]) -> list[Verdict]:
    """A file's bad line that no task needs, such as a demo's, costs nothing but is told."""
    told = {(verdict.fault.place, verdict.fault.found) for verdict in verdicts if verdict.fault}
    faults = [p.fault for p in problems if (p.fault.place, p.fault.found) not in told]
    notes = [
        f"{LEFT_OUT} {fault.place}: `{fault.line.splitlines()[0]}` {fault.found}"
        for fault in faults[:3]
        if fault.line
    ]
    begun = [verdict for verdict in verdicts if verdict.status != Status.NOT_STARTED] or verdicts[
        :1
    ]
    noted = next((verdict for verdict in begun if verdict.fault), begun[-1])
    return [v._replace(notes=[*v.notes, *notes]) if v is noted else v for v in verdicts]
