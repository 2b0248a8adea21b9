"""Loading a learner's program under limits, as it stood at a given task."""

from collections.abc import Callable, Collection, Sequence
from contextlib import nullcontext
from functools import cached_property
from typing import Any

from sandlab.checker import limits, model_guard
from sandlab.checker.observer import Observer, RunIn, Stage
from sandlab.checker.second_module import second_source, with_prelude
from sandlab.checker.stand_ins import Wrap, load_with_stand_ins, stand_in
from sandlab.checker.steps import Result, Steps, statement_step
from sandlab.checker.track import Track
from sandlab.program.assembly import Source, source_of
from sandlab.program.cells import WHOLE_FILE, Cell, Origin, Statement
from sandlab.program.loading import Execute, Problem, Program, load_fault, placed
from sandlab.program.outline import Effects, outline_of
from sandlab.program.statements import Definition, Import
from sandlab.support.errors import is_dangerous
from sandlab.support.faults import Fault, Status
from sandlab.support.step_limit import placing_loops
from sandlab.support.time_limit import guarded


class Loader:
    def __init__(self, track: Track, cells: Sequence[Cell], steps: Steps) -> None:
        self.track = track
        self.cells = cells
        self.whole = any(cell.task == WHOLE_FILE for cell in cells)
        self.steps = steps
        self.unreadable: list[Problem] = []  # the definitions that were left out of the files
        self._sources: dict[int, Source] = {}
        self._harmless: set[Statement] = set()

    def source(self, task: int) -> Source:
        """Any doubtful statement that has not been watched yet is run now."""
        key = WHOLE_FILE if self.whole else task
        if key not in self._sources:
            cells = [cell for cell in self.cells if cell.task <= task]
            effects = self.effects(cells, self._rehearse)
            self._sources[key] = source_of(cells, self.track.names, effects)
        return self._sources[key]

    @cached_property
    def optional_source(self) -> Source:
        cells = self.track.optional_cells(self.cells)
        effects = self.effects(cells, self._rehearse_optional, has_a_model=False)
        return second_source(self.track, cells, effects)

    def effects(self, cells: Sequence[Cell], stage: Stage, has_a_model: bool = True) -> Effects:
        return Observer(self.track, self.cells, self.steps).effects(cells, stage, has_a_model)

    def _rehearse(self, source: Source, parts: Collection[str], run_in: RunIn) -> None:
        program = Program(self.track.module, self.track.names)
        version = None if self.whole else max(cell.task for cell in source.cells) - 1
        load_with_stand_ins(self.track, program, source, run_in(program), parts, version)

    def _rehearse_optional(self, source: Source, parts: Collection[str], run_in: RunIn) -> None:
        """On the model's parts, so that it does not depend on which tasks pass."""
        with self.at(self.track.required[-1].number, self.track.introduced) as first:
            program = self._on_top_of(first)
            program.load(with_prelude(self.track, source), run_in(program))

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
        run = self.running(program, source)

        def unless_replaced(statement: Statement, execute: Callable[[], None]) -> Fault | None:
            """The model's table is complete, so the lines that fill theirs must leave it alone."""
            return None if self._only_changes(statement, source, parts) else run(statement, execute)

        load_with_stand_ins(self.track, program, source, unless_replaced, parts, version, wrap)
        return program

    def _only_changes(self, statement: Statement, source: Source, parts: Collection[str]) -> bool:
        theirs = source.altered_by(statement) if parts else set()
        if theirs:
            theirs &= outline_of(source.cells, self.track.names).needed
        return bool(theirs) and all(name in parts for name in theirs)

    def second_module(self, first: Program) -> Program:
        """The optional cells, on top of `first`. The prelude calls their code, so it may raise."""
        source = self.optional_source
        program = self._on_top_of(first)
        program.load(source, self.running(program, source))
        return program

    def _on_top_of(self, first: Program) -> Program:
        program = Program(self.track.second_module, self.track.names)
        program.space |= {name: value for name, value in first.space.items() if name[:2] != "__"}
        program.settings |= first.settings
        with guarded(limits.STATEMENT_SECONDS):
            exec(compile(self.track.prelude, "<sandlab prelude>", "exec"), program.space)
        return program

    def running(self, program: Program, source: Source) -> Execute:
        """How this source's statements are run. A notebook has its own way."""
        return self.run

    def run(self, statement: Statement, execute: Callable[[], None]) -> Fault | None:
        name = statement_step(self.cells, statement)
        if name in self.steps.known:
            known = self.steps.known[name].fault
            return known and placed(statement.origin, known)
        # To name a step takes longer than to run a `def` that has run before.
        with nullcontext() if statement in self._harmless else self.steps.taking(name):
            fault = self._attempt(statement.origin, execute)
        if not fault and isinstance(statement.node, Definition | Import):
            self._harmless.add(statement)
        if fault and fault.stops_work:
            self.steps.record(name, Result(fault))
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
