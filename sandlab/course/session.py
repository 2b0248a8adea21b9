"""A notebook kernel's view of one track: the saved answers, checked and loaded."""

import ast
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from sandlab.checker.loader import Loader
from sandlab.checker.runners import ONLY_LOAD, Runner
from sandlab.checker.steps import Known, Steps
from sandlab.checker.track import Task, Track
from sandlab.checker.verdicts import Verdict
from sandlab.course.workspace import Workspace
from sandlab.program.assembly import assemble
from sandlab.program.cells import Cell, parts_written
from sandlab.program.loading import Program
from sandlab.support.errors import crash_fault
from sandlab.support.faults import Fault, Status


class Session:
    def __init__(
        self, workspace: Workspace, track: Track, namespace: dict[str, Any], runner: Runner
    ) -> None:
        self.workspace = workspace
        self.track = track
        self.namespace = namespace
        self.reached = 1  # parts that are missing from earlier tasks than this are borrowed
        self.borrowed: list[int] = []
        self.program: Program | None = None
        self.trouble: Fault | None = None  # why the second module could not be made
        self._runner = runner
        self._known: Known = {}
        self._loaded: tuple[Any, ...] = ()
        self._given: dict[str, Any] = {}

    @property
    def offers_answers(self) -> bool:
        """False if the settings cannot be read, which must not cost a learner their verdict."""
        try:
            return self.workspace.settings().offer_answers
        except (ValueError, OSError):
            return False

    def cells(self) -> list[Cell]:
        return self.workspace.cells(self.track)

    def saved(self, task: int, name: str = "") -> Cell | None:
        return next((c for c in self.cells() if (c.task, c.name) == (task, name)), None)

    def check(self, last: int | None = None) -> list[Verdict]:
        return self._runner.check(self.track, self.cells(), last, self._known)

    def required_cells(self) -> list[Cell]:
        return self.track.required_cells(self.cells())

    def verdict(self, task: Task, name: str) -> Verdict:
        wanted = task.number, task.title_of(name)
        found = (v for v in self.check(task.number) if (v.task, v.title) == wanted)
        return next(found, Verdict(*wanted, Status.NOT_STARTED))

    def load(self, reached: int) -> None:
        """Put the saved answers into the notebook, if they are not there already."""
        self.reached = max(self.reached, reached)
        cells = self.cells()
        if self._loaded != (self.reached, cells):
            self._loaded = (self.reached, cells)
            # The checking process goes first, and finds the statements that would hang the kernel.
            self.check(ONLY_LOAD)
            if self._is_past_the_required_tasks and self.track.optional_cells(cells):
                self.check()
            self.program = self._load(cells)
        assert self.program is not None
        self._give(self.program.space)

    @property
    def _is_past_the_required_tasks(self) -> bool:
        return bool(self.track.prelude) and self.reached > self.track.required[-1].number

    def _load(self, cells: Sequence[Cell]) -> Program:
        loader = Loader(self.track, cells, Steps(dict(self._known)))
        source = assemble(self.required_cells(), self.track.names)
        written = set().union(*map(parts_written, source.cells))
        missing = {
            part: task
            for part, task in self.track.introduced.items()
            if task < self.reached and part not in written
        }
        self.borrowed = sorted(set(missing.values()))
        program = loader.with_stand_ins(source, missing, self.reached - 1)
        self.trouble = None
        try:
            return loader.second_module(program) if self._is_past_the_required_tasks else program
        except BaseException as error:
            self.trouble = crash_fault(error)
            return program

    def _give(self, space: dict[str, Any]) -> None:
        names = {name: value for name, value in space.items() if not name.startswith("__")}
        for name, module in self.track.tools.items():
            names.setdefault(name, getattr(import_module(module), name))
        for name in self._given.keys() - names.keys():
            if self.namespace.get(name) is self._given[name]:
                del self.namespace[name]
        self.namespace.update(names)
        self._given = names

    def scratch_code(self, cell: Cell) -> list[ast.stmt]:
        """The statements of a saved cell that are not part of the program."""
        track, cells = self.track, self.cells()
        together = track.optional_cells if track.task(cell.task).optional else track.required_cells
        return assemble(together(cells), track.names).scratch_code.get(cell, [])
