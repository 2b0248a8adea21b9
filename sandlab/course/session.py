"""A notebook kernel's view of one track: the saved answers, checked and loaded."""

import linecache
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from sandlab.checker.observer import known_effects
from sandlab.checker.optional_tasks import smoke_step
from sandlab.checker.runners import ONLY_LOAD, Runner
from sandlab.checker.stand_ins import model_program
from sandlab.checker.steps import Known, Result
from sandlab.checker.track import Task, Track
from sandlab.checker.track_faults import track_fault
from sandlab.checker.verdicts import Verdict
from sandlab.course import remarks
from sandlab.course.cell_run import CellRun, NotebookLoader
from sandlab.course.workspace import Workspace
from sandlab.program import current
from sandlab.program.assembly import Source, assemble
from sandlab.program.cells import Cell
from sandlab.program.loading import Program
from sandlab.support.errors import Complaint, crash_fault
from sandlab.support.faults import Fault, Status

LOOK_AGAIN_SECONDS = 0.4
ANSWERS_ARE_OFF = "# Your teacher has turned the model answers off.\n"


class NotebookSession:
    def __init__(
        self, workspace: Workspace, track: Track, namespace: dict[str, Any], runner: Runner
    ) -> None:
        self.workspace = workspace
        self.track = track
        self.namespace = namespace
        self.names: dict[str, Any] = {}  # all that the notebook has been given
        self.reached = 0  # parts that are missing from earlier tasks than this are borrowed
        self.has_begun = False  # by the notebook's first cell
        self.borrowed: list[int] = []
        self.starters: dict[
            int, Cell
        ] = {}  # those with bugs to find, which run without being saved
        self.trouble: Fault | None = None  # why the second module could not be made
        self.left_behind: list[str] = []  # why variables could not be brought up to date
        self.stopped: set[Cell] = set()  # those that pass their check, but stopped when run here
        self.last_changed: list[Cell] = []
        self.on_load: Callable[[], None] = lambda: None
        self._runner = runner
        self._known: Known = {}
        self._loaded: tuple[int, list[Cell]] | None = None
        self._tried_loading: list[Cell] | None = None  # what the last check loaded
        self._looked_at = 0.0
        self._own: dict[str, Any] | None = None  # the second module's names
        self._program: Program | None = None

    @property
    def offers_answers(self) -> bool:
        """False if the settings cannot be read, which must not cost a learner their verdict."""
        try:
            return self.workspace.settings().offer_answers
        except (ValueError, OSError):
            return False

    def follow(self, track: Track) -> None:
        """If the track's files have changed, nothing that was checked or loaded still holds."""
        if track is not self.track:
            self.track, self._known, self._loaded, self._tried_loading = track, {}, None, None

    def hide_the_model(self) -> None:
        """If answers are off. `??`, tracebacks and replays all get their source from linecache."""
        names = [cell.filename for cell in self.track.model_cells()]
        names += [spec.origin for spec in map(find_spec, self.track.model) if spec and spec.origin]
        is_offered = self.offers_answers
        for name in names:
            hidden = 0, None, [ANSWERS_ARE_OFF], name
            if not is_offered:
                linecache.cache[name] = hidden
            elif linecache.cache.get(name) == hidden:
                del linecache.cache[name]

    def cells(self) -> list[Cell]:
        saved = self.workspace.cells(self.track)
        for cell in saved:
            self.starters.pop(cell.task, None)
        return sorted([*saved, *self.starters.values()], key=lambda cell: cell.position)

    def required_cells(self) -> list[Cell]:
        return self.track.required_cells(self.cells())

    def saved(self, task: int, name: str = "") -> Cell | None:
        return next((c for c in self.cells() if (c.task, c.name) == (task, name)), None)

    def set_aside(self) -> set[int]:
        """The required tasks that had an answer, and have none now."""
        required = {task.number for task in self.track.required}
        return required & self.workspace.ever_saved(self.track) - {c.task for c in self.cells()}

    def check(self, last: int | None = None) -> list[Verdict]:
        return self._check(self.cells(), last)

    def _check(self, cells: list[Cell], last: int | None) -> list[Verdict]:
        self._tried_loading = None
        verdicts = self._runner.check(self.track, cells, last, self._known)
        self._tried_loading = None if last is None else cells
        if self._program:  # On a site, the check has run other programs in this very process.
            self._program.use_settings()
        return verdicts

    def _check_one(self, cells: list[Cell], task: int, name: str) -> list[Verdict]:
        """The other optional cells are loaded, but testing them would only delay this verdict."""
        others = (c for c in self.track.optional_cells(cells) if (c.task, c.name) != (task, name))
        skipped = {smoke_step(self.track, cells, cell) for cell in others} - self._known.keys()
        self._known |= dict.fromkeys(skipped, Result())
        try:
            return self._check(cells, task)
        finally:
            self._known = {step: one for step, one in self._known.items() if step not in skipped}

    def check_what_runs(self) -> list[Verdict]:
        """The optional cells are loaded only in the notebooks that have reached them."""
        return self.check(max(self.reached, self.track.required[-1].number))

    def verdict(
        self, task: Task, name: str, instead: Cell | None = None, without: Sequence[Cell] = ()
    ) -> Verdict:
        """On the saved answer or, if it is given, on another in its place."""
        cells = [c for c in self.cells() if not instead or (c.task, c.name) != (task.number, name)]
        cells = [cell for cell in cells if cell not in without]
        cells = sorted([*cells, *filter(None, [instead])], key=lambda cell: cell.position)
        verdicts = self._check_one(cells, task.number, name)
        wanted = task.number, task.title_of(name)
        found = (verdict for verdict in verdicts if (verdict.task, verdict.title) == wanted)
        return next(found, Verdict(*wanted, Status.NOT_STARTED))

    def load(self, reached: int) -> None:
        """Put the saved answers into the notebook, even over names that it has since changed."""
        self.reached = max(self.reached, reached)
        self.refresh()
        self.namespace.update(self.names)

    def refresh(self) -> None:
        """If the saved answers have changed, in this notebook or another, load them."""
        if not self.reached or self._loaded == (self.reached, cells := self.cells()):
            return
        before, self._loaded = self._loaded, (self.reached, cells)
        self.last_changed = [cell for cell in cells if before and cell not in before[1]]
        self._load(cells)
        if effects := known_effects(cells, self._known):
            with suppress(OSError):  # Loading must work in a folder that cannot be written to.
                self.workspace.complete_modules(self.track, cells, effects)

    def load_afresh(self, run: CellRun) -> None:
        """For a cell that is being run, whose lines must not meet what they did last time."""
        self._load(self.cells(), run)

    def _load(self, cells: list[Cell], run: CellRun | None = None) -> None:
        self._own = None
        # The checking process goes first. It finds which statements count, and which would hang.
        if self._tried_loading != cells:
            self._check(cells, ONLY_LOAD)
        program = self._first_module(cells, run)
        self.trouble = None
        if self.track.prelude and self.reached > self.track.required[-1].number:
            program = self._second_module(program, cells, run)
        self._program = program
        program.use_settings()
        self._give(program.space)

    def refresh_now_and_then(self) -> None:
        if time.monotonic() - self._looked_at > LOOK_AGAIN_SECONDS:
            self._looked_at = time.monotonic()
            with suppress(ValueError, OSError):  # The next cell that is run will say what is wrong.
                self.refresh()

    def remarks(self, names: Collection[str], about: Sequence[Cell] | None = None) -> str:
        """Which failing tasks these names run, and which methods of these cells are replaced."""
        is_live, about = about is None, self.last_changed if about is None else about
        replaced = [remarks.replaced(self.track, cell, self.cells()) for cell in about]
        tasks = self.track.tasks_behind(names)
        verdicts = [verdict for verdict in self.check_what_runs() if verdict.task in tasks]
        return " ".join(filter(None, [remarks.failing(self.track, verdicts, is_live), *replaced]))

    def lookup(self, name: str) -> Any:
        """A definition of the optional tasks', even in a notebook that comes before them."""
        cells = self.cells()
        if name in self.names or not (self.reached and self.track.optional_cells(cells)):
            return self.names.get(name)
        if self._own is None:
            first = Program(self.track.module, self.track.names)
            first.space |= self.names
            trouble, self._own = self.trouble, self._second_module(first, cells).space
            self.trouble = trouble
        return self._own.get(name)

    def _first_module(self, cells: Sequence[Cell], run: CellRun | None) -> Program:
        loader = NotebookLoader(self.track, cells, self._known, run)
        source = loader.source(self.track.required[-1].number)
        saved = {cell.task for cell in source.cells}
        furthest = max([self.reached, *saved])
        skipped = {*range(1, self.reached), *(n for n in self.set_aside() if n <= furthest)} - saved
        # A part is borrowed if the last task so far that writes it has no answer.
        writers = {
            part: task.number
            for task in self.track.required
            for part in self.track.written_in(task)
            if task.number in skipped | saved
        }
        missing = {part: task for part, task in writers.items() if task in skipped}
        self.borrowed = sorted(set(missing.values()))
        try:
            for task in self.borrowed if self.track.version else ():
                model_program(self.track, task)  # A teacher's answer that does not load raises.
            return loader.with_stand_ins(source, missing, max(skipped, default=0))
        except Exception as error:  # A learner's own errors are caught as each line is loaded.
            raise Complaint(track_fault(self.track, error).text()) from None

    def _second_module(
        self, first: Program, cells: Sequence[Cell], run: CellRun | None = None
    ) -> Program:
        # The test of any one cell loads them all, and so finds the statements that would hang.
        readable = [cell for cell in self.track.optional_cells(cells) if not cell.syntax_fault()]
        is_tried = any(smoke_step(self.track, cells, cell) in self._known for cell in readable)
        if readable and not is_tried:
            self._check_one(list(cells), readable[0].task, readable[0].name)
        try:
            return NotebookLoader(self.track, cells, self._known, run).second_module(first)
        except BaseException as error:
            self.trouble = crash_fault(error)
            return first

    def _give(self, space: dict[str, Any]) -> None:
        names = {name: value for name, value in space.items() if not name.startswith("__")}
        for name, module in self.track.tools.items():
            names.setdefault(name, getattr(import_module(module), name))
        for name in self.names.keys() - names.keys():
            if self.namespace.get(name) is self.names[name]:
                del self.namespace[name]
        self.namespace.update(names)
        self.names = names
        current.publish(self.track.name, self)
        for name, value in list(self.namespace.items()):
            if not (name.startswith("_") or name in names or name in ("In", "Out")):
                try:
                    current.upgrade(holder := [value], into_ours=False)
                    self.namespace[name] = holder[0]
                except Complaint as complaint:
                    why = (
                        f"Your additions cannot be loaded now: {self.trouble.found}"
                        if self.trouble
                        else complaint
                    )
                    self.left_behind.append(
                        f"The variable `{name}` still runs your older code. {why}"
                    )
        self.hide_the_model()
        self.on_load()

    def source(self, optional: bool = False) -> Source:
        """Of the required tasks or the optional ones, with the lines that are known to count."""
        track, cells = self.track, self.cells()
        together = track.optional_cells if optional else track.required_cells
        return assemble(together(cells), track.names, known_effects(cells, self._known))
