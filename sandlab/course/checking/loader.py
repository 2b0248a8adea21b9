"""Loading a learner's program inside the checking process, as it stood at a given task."""

import time
from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from sandlab.course import statements
from sandlab.course.assembly import Origin, Source, assemble, whole_file
from sandlab.course.cells import WHOLE_FILE, Cell
from sandlab.course.checking import fair_play, limits
from sandlab.course.checking.steps import Result, Steps, statement_step
from sandlab.course.program import Program, is_dangerous, load_fault
from sandlab.course.stand_ins import Wrap, load_with_stand_ins, stand_in
from sandlab.course.tasks import Track
from sandlab.course.verdicts import Fault, Status
from sandlab.guard import guarded

SLOW_SECONDS = 0.05


class Loader:
    def __init__(self, track: Track, cells: Sequence[Cell], steps: Steps) -> None:
        self.track = track
        self.cells = cells
        self.whole = any(cell.task == WHOLE_FILE for cell in cells)
        self._steps = steps
        self._sources: dict[int, Source] = {}
        self._slow_trials: set[Origin] = set()

    def source(self, task: int) -> Source:
        key = WHOLE_FILE if self.whole else task
        if key not in self._sources:
            self._sources[key] = (
                whole_file(self.cells[0])
                if self.whole
                else assemble([c for c in self.cells if c.task <= task], self.track.names)
            )
        return self._sources[key]

    def as_written(self) -> Program:
        program = Program(self.track, self.track.module)
        program.load(self.source(self.track.required[-1].number), self.run)
        return program

    def at(self, task: int, faulty: Collection[str], wrap: Wrap | None = None) -> Program:
        program = Program(self.track, self.track.module)
        load_with_stand_ins(program, self.source(task), self.run, faulty, task, wrap)
        if self.whole:
            # A file holds later tasks too, and their faults must not fail this one.
            parts = self.track.introduced.items()
            later = [part for part, number in parts if number > task and "." in part]
            stand_in(program, [p for p in later if program.has(p.partition(".")[0])], None)
        return program

    def run(self, origin: Origin, execute: Callable[[], None]) -> Fault | None:
        if origin in self._slow_trials:
            return None
        name = statement_step(self.cells, origin)
        if name in self._steps.known:
            return self._steps.known[name].fault
        started = time.monotonic()
        with self._steps.taking(name):
            fault = self._attempt(origin, execute)
        if fault and fault.stops_work:
            self._steps.record(name, Result(fault))
        elif time.monotonic() - started > SLOW_SECONDS and origin[1] in self._trial_lines:
            self._slow_trials.add(origin)
        return fault

    def _attempt(self, origin: Origin, execute: Callable[[], None]) -> Fault | None:
        try:
            with guarded(limits.STATEMENT_SECONDS):
                execute()
        except fair_play.UsedModel:
            return Fault(Status.FAILED, found=fair_play.BORROWED)
        except BaseException as error:
            return load_fault(origin, limits.real_cause(error))._replace(
                stops_work=is_dangerous(error)
            )
        return None

    @cached_property
    def _trial_lines(self) -> set[int]:
        """Where a file's own demonstrations start. Once is enough for a slow one."""
        body = self.cells[0].tree.body if self.whole else []
        kept = statements.definitions(body, self.track.names)
        return {node.lineno for node in body if node not in kept}
