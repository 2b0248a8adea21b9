"""The course inside a notebook's kernel: its sessions, and what happens around every cell."""

import ast
import functools
import re
from collections.abc import Callable
from contextlib import suppress
from os import PathLike
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from IPython.display import display

from sandlab.checker.runners import Runner
from sandlab.checker.track import MAIN_TRACK, Track
from sandlab.course import missing_names, remarks, views
from sandlab.course.cell_headers import header_first
from sandlab.course.cell_run import CellRun, has_lines_to_run
from sandlab.course.installed_tracks import load_track, track_names, using
from sandlab.course.session import NotebookSession
from sandlab.course.workspace import Workspace, course_at, nearest_root
from sandlab.program.cells import WHOLE_FILE, Cell
from sandlab.support.errors import crash_fault, suggestion
from sandlab.support.faults import Fault, Status
from sandlab.support.time_limit import TookTooLong, processor_time_limit

CELL_SECONDS = 60
SUSPECT_SECONDS = 3  # while a saved task is known to run for too long
FROM_ANOTHER_CELL = "If another cell makes that name, run it first. A restart forgets them all."


class CourseKernel:
    def __init__(self, shell: Any, runner: Runner) -> None:
        self.shell, self.runner = shell, runner
        self.track = load_track(MAIN_TRACK)  # the one that was last used
        self.last_task = ""  # the words of the last `%%task` or `%begin`
        self._folder = Path.cwd()
        with suppress(ValueError, OSError):  # `%begin` will say what is wrong.
            if self.course:
                self.track = Workspace.find(self.folder).settings().tracks[0]
        self.unsaved_functions: set[str] = set()  # those that ordinary cells have defined
        self._sessions: dict[str, NotebookSession] = {}
        shell.input_transformers_cleanup.insert(0, header_first)
        shell.events.register("pre_run_cell", self._before_a_cell)
        shell.events.register("post_run_cell", self._after_a_cell)

    @property
    def folder(self) -> Path:
        """The notebook's own, even after `%cd`."""
        if nearest_root(self._folder) is None:
            self._folder = Path.cwd()
        return self._folder

    @property
    def course(self) -> Path | None:
        return course_at(self.folder)

    def session(self, track: Track) -> NotebookSession:
        with using(self.course):
            track = load_track(track.name)  # The course may have been updated since.
        if track.name not in self._sessions:
            session = NotebookSession(
                Workspace.find(self.folder), track, self.shell.user_ns, self.runner
            )
            session.on_load = functools.partial(self._draw_worlds_as_pictures, session)
            self._sessions[track.name] = session
        self._sessions[track.name].follow(track)
        return self._sessions[track.name]

    def load(self, track: Track, reached: int) -> None:
        self.track, session = track, self.session(track)
        session.load(reached)
        if trouble := session.trouble:
            display(
                views.stopped("Your simulator cannot be added to until this is mended.", trouble)
            )

    def _draw_worlds_as_pictures(self, session: NotebookSession) -> None:
        formatters = self.shell.display_formatter.formatters
        for name, draw in session.track.pictures.items():
            if isinstance(cls := session.names.get(name), type):
                picture = functools.partial(_picture, resolve_name(draw))
                formatters["text/html"].for_type(cls, picture)
                formatters["text/plain"].for_type(cls, _caption)

    def _before_a_cell(self, info: Any) -> None:
        for session in self._sessions.values():
            try:
                self.session(session.track).refresh()
                session.hide_the_model()
            except (ValueError, OSError) as error:
                display(views.message(f"Your saved answers could not be read. {error}"))

    def _after_a_cell(self, result: Any) -> None:
        for session in self._sessions.values():
            if session.left_behind:
                display(views.message("\n".join(session.left_behind)))
                session.left_behind.clear()
        self._explain_a_restart(getattr(result, "error_in_exec", None))
        cell = Cell(WHOLE_FILE, getattr(getattr(result, "info", None), "raw_cell", None) or "")
        is_python = any(name in cell.text for name in self.track.names) and not cell.syntax_fault()
        functions = set(re.findall(r"\bdef (\w+)", cell.text))
        if "%%task" in cell.text:
            self.unsaved_functions -= functions
        else:
            self.unsaved_functions |= functions
        if not (is_python and nearest_root(self.folder)):
            return
        if task := remarks.task_of(self.track, cell):
            text = (
                f"This looks like task {task.number}, but it was not saved or checked: "
                f"make `%%task {self.track.label(task.number)}` its first line."
            )
            display(views.message(text))
        elif text := remarks.hidden_class(self.track, cell):
            display(views.message(text))

    def _explain_a_restart(self, error: BaseException | None) -> None:
        if not isinstance(error, NameError) or any(s.reached for s in self._sessions.values()):
            return
        with suppress(ValueError, OSError), using(self.course):
            Workspace.find(self.folder)  # Outside one, there is nothing to load.
            tracks = map(load_track, track_names())
            if any(error.name in {*track.names, *track.tools} for track in tracks):
                text = (
                    f"`{error.name}` has not been loaded since this notebook's kernel started. "
                    "Run the notebook's first code cell, and then this one again."
                )
                display(views.message(text))

    def run_task_cell(self, cell: Cell, if_stopped: str, told: Fault | None = None) -> bool:
        """Once it has been saved and loaded. Returns whether it ran to its end."""
        session = self.session(self.track)
        source = session.source(self.track.task(cell.task).optional)
        if not has_lines_to_run(cell, source):
            return True
        run_demos = functools.partial(self.run, cell, if_stopped=if_stopped, told=told)
        session.load_afresh(run := CellRun(cell, source, self.shell.user_ns, run_demos))
        has_ended = run.finish()
        if has_ended and run.value is not None:
            display(run.value)
        return has_ended

    def run(
        self, cell: Cell, statements: list[ast.stmt], if_stopped: str, told: Fault | None = None
    ) -> bool:
        """Like an ordinary cell, but with a time limit, and an error shows only their own lines.

        Returns whether it ran to its end. A fault that has just been `told` is not shown again.
        """
        if not statements:
            return True
        verdicts = self.session(self.track).check_what_runs()
        loops = [verdict.task for verdict in verdicts if verdict.status == Status.TIMED_OUT]
        seconds = SUSPECT_SECONDS if loops else CELL_SECONDS
        cell.show_in_tracebacks()
        value = None
        try:
            with processor_time_limit(seconds):
                for node in statements:
                    value = _execute(node, cell.filename, self.shell.user_ns)
                    if isinstance(value, PathLike) and hasattr(value, "_repr_html_"):
                        display(value)  # A clip or a page is shown, on whichever line it is made.
                        value = None
        except BaseException as error:
            fault = crash_fault(error)
            if isinstance(error, TookTooLong):
                why = f", while task {loops[0]} times out" if loops else ""
                limit = f"The limit here is {seconds} seconds{why}. An ordinary cell has none."
                fault = fault._replace(found=f"{fault.found}\n{limit}")
            is_new = not (told and (told.found, told.place) == (fault.found, fault.place))
            if type(error) is NameError and not suggestion(error):
                # A saved task cannot see the notebook's names, whichever cells have been run.
                where = missing_names.out_of_reach(fault, cell, self.shell.user_ns, self.track, [])
                is_here = fault.place.startswith(f"{cell.label},")
                fault = fault._replace(advice=FROM_ANOTHER_CELL if is_here else where)
            if is_new:
                display(views.stopped(if_stopped, fault))
            return False
        if value is not None and value is not ...:
            display(value)
        return True


def _execute(node: ast.stmt, filename: str, namespace: dict[str, Any]) -> Any:
    if isinstance(node, ast.Expr):
        return eval(compile(ast.Expression(node.value), filename, "eval"), namespace)
    return exec(compile(ast.Module([node], []), filename, "exec"), namespace)


def _picture(draw: Callable[[Any], str], world: Any) -> str | None:
    with suppress(Exception):  # A world that is still half built has no picture.
        return draw(world)
    return None


def _caption(world: Any, printer: Any, cycle: bool) -> None:
    printer.text(f"<your {type(world).__name__}>")
