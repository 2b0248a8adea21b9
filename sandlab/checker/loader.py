"""Loading a learner's program under limits, as it stood at a given task."""

import time
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any

from sandlab.checker import limits, model_guard
from sandlab.checker.second_module import second_source
from sandlab.checker.stand_ins import Wrap, load_with_stand_ins, stand_in
from sandlab.checker.steps import Result, Steps, statement_step
from sandlab.checker.track import Track
from sandlab.program import statements
from sandlab.program.assembly import Origin, Source, assemble, whole_files
from sandlab.program.cells import WHOLE_FILE, Cell
from sandlab.program.loading import Problem, Program, load_fault, placed
from sandlab.support.errors import is_dangerous
from sandlab.support.faults import Fault, Status
from sandlab.support.step_limit import placing_loops
from sandlab.support.time_limit import guarded

SLOW_SECONDS = 0.05


class Loader:
    def __init__(self, track: Track, cells: Sequence[Cell], steps: Steps) -> None:
        self.track = track
        self.cells = cells
        self.whole = any(cell.task == WHOLE_FILE for cell in cells)
        self.steps = steps
        self.unreadable: list[Problem] = []  # the definitions that were left out of the files
        self._sources: dict[int, Source] = {}
        self._slow_scratch: set[Origin] = set()

    def source(self, task: int) -> Source:
        key = WHOLE_FILE if self.whole else task
        if key not in self._sources:
            self._sources[key] = (
                whole_files(self.cells)
                if self.whole
                else assemble([c for c in self.cells if c.task <= task], self.track.names)
            )
        return self._sources[key]

    def as_written(self) -> Program:
        program = Program(self.track.module, self.track.names)
        program.problems += self.unreadable
        program.load(self.source(self.track.required[-1].number), self.run)
        return program

    def at(self, task: int, faulty: Collection[str], wrap: Wrap | None = None) -> Program:
        """The program as it stood at `task`, with the model's parts for the `faulty` ones."""
        program = self.with_stand_ins(self.source(task), faulty, task, wrap)
        if self.whole:
            # A file holds later tasks too, and their faults must not fail this one.
            parts = self.track.introduced.items()
            later = [part for part, number in parts if number > task and "." in part]
            present = [part for part in later if program.has(part.partition(".")[0])]
            stand_in(self.track, program, present, None)
        return program

    def with_stand_ins(
        self, source: Source, parts: Collection[str], version: int, wrap: Wrap | None = None
    ) -> Program:
        program = Program(self.track.module, self.track.names)
        program.problems += self.unreadable
        load_with_stand_ins(self.track, program, source, self.run, parts, version, wrap)
        return program

    def second_module(self, first: Program) -> Program:
        """The optional cells, on top of `first`. The prelude calls their code, so it may raise."""
        program = Program(self.track.second_module, self.track.names)
        program.space |= {name: value for name, value in first.space.items() if name[:2] != "__"}
        with guarded(limits.STATEMENT_SECONDS):
            exec(compile(self.track.prelude, "<sandlab prelude>", "exec"), program.space)
        program.load(second_source(self.track, self.cells), self.run)
        return program

    def run(self, origin: Origin, execute: Callable[[], None]) -> Fault | None:
        if origin in self._slow_scratch:
            return None
        name = statement_step(self.cells, origin)
        if name in self.steps.known:
            known = self.steps.known[name].fault
            return known and placed(origin, known)
        started = time.process_time()
        with self.steps.taking(name):
            fault = self._attempt(origin, execute)
        if fault and fault.stops_work:
            self.steps.record(name, Result(fault))
        elif time.process_time() - started > SLOW_SECONDS and origin in self._scratch_lines:
            self._slow_scratch.add(origin)
        return fault

    def limited(self, work: Callable[[], Any]) -> Any:
        self.steps.still_working()
        with guarded(limits.STATEMENT_SECONDS):
            return work()

    def _attempt(self, origin: Origin, execute: Callable[[], None]) -> Fault | None:
        try:
            placing_loops(lambda: self.limited(execute), limits.CALL_STEPS)
        except model_guard.UsedModel:
            return Fault(Status.FAILED, found=model_guard.BORROWED)
        except BaseException as error:
            return load_fault(origin, error)._replace(stops_work=is_dangerous(error))
        return None

    @cached_property
    def _scratch_lines(self) -> set[Origin]:
        """Where a file's own demonstrations start. Once is enough for a slow one."""
        cells = {node: cell for cell in self.cells if self.whole for node in cell.tree.body}
        kept = statements.definitions(list(cells), self.track.names)
        return {(cell, node.lineno) for node, cell in cells.items() if node not in kept}
