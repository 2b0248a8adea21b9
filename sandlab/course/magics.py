"""The notebook's commands: `%%task`, and the few that go with it."""

import ast
import functools
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from IPython.core.error import UsageError
from IPython.core.magic import Magics, cell_magic, line_magic, magics_class
from IPython.display import display

from sandlab.checker.runners import Runner
from sandlab.checker.track import MAIN_TRACK, Track, tasks_text
from sandlab.checker.verdicts import Verdict
from sandlab.course import handing_in, views
from sandlab.course.installed_tracks import load_track
from sandlab.course.session import Session
from sandlab.course.task_line import is_untouched, read_task_line
from sandlab.course.workspace import Workspace
from sandlab.program.assembly import assemble
from sandlab.program.cells import WHOLE_FILE, Cell
from sandlab.support.errors import Complaint, crash_fault


def plainly(magic: Callable[..., None]) -> Callable[..., None]:
    """A mistyped command gets one line of explanation, not our traceback."""

    @functools.wraps(magic)
    def run(*arguments: Any) -> None:
        try:
            magic(*arguments)
        except (ValueError, OSError) as error:
            raise UsageError(str(error)) from None

    return run


@magics_class
class CourseMagics(Magics):
    shell: Any

    def __init__(self, shell: Any, runner: Runner) -> None:
        super().__init__(shell)
        self._runner = runner
        self._sessions: dict[str, Session] = {}
        self._track = MAIN_TRACK

    def _session(self, track: Track) -> Session:
        self._track = track.name
        if track.name not in self._sessions:
            workspace = Workspace.find(Path.cwd())
            self._sessions[track.name] = Session(workspace, track, self.shell.user_ns, self._runner)
        return self._sessions[track.name]

    def _load(self, session: Session, reached: int) -> None:
        session.load(reached)
        if session.trouble:
            display(
                views.stopped(
                    "Your simulator cannot be added to until this is mended.", session.trouble
                )
            )
        formatters = self.shell.display_formatter.formatters
        for name, draw in session.track.pictures.items():
            if isinstance(cls := self.shell.user_ns.get(name), type):
                formatters["text/html"].for_type(
                    cls, functools.partial(_picture, resolve_name(draw))
                )
                formatters["text/plain"].for_type(cls, _caption)

    @line_magic
    @plainly
    def begin(self, line: str) -> None:
        """`%begin 16` loads your saved answers, for the notebook that starts at task 16."""
        track, task, _ = read_task_line(line)
        session = self._session(track)
        self._load(session, task.number)
        saved = sorted({cell.task for cell in session.cells()})
        lines = [f"Loaded your {tasks_text(saved)}." if saved else "No answers are saved yet."]
        if wrong := sorted(
            {verdict.task for verdict in session.check() if verdict.status.is_wrong}
        ):
            lines.append(f"Not passing yet: {tasks_text(wrong)}.")
        if session.borrowed:
            lines.append(
                f"Until you write your own, this notebook borrows the model's code for "
                f"{tasks_text(session.borrowed)}. That earns no credit."
            )
        display(views.message("\n".join(lines)))
        session.workspace.settings()  # A wrong key is reported here, once for the notebook.

    @cell_magic
    @plainly
    def task(self, line: str, body: str) -> None:
        """`%%task 11` saves the cell as your answer to task 11, and checks it."""
        track, task, name = read_task_line(line)
        session = self._session(track)
        cell = Cell(task.number, f"%%task {line.strip()}\n{body}".rstrip(), name)
        saved = session.saved(task.number, name)
        if fault := cell.syntax_fault():
            kept = "Nothing was saved." + (" Your last answer is still in place." if saved else "")
            title = task.title_of(name)
            display(
                views.verdict(
                    track,
                    Verdict(task.number, title, fault.status, fault, [kept]),
                    session.offers_answers,
                )
            )
            return
        untouched = is_untouched(cell, task)
        if not untouched:
            session.workspace.save(track, cell)
        verdict = session.verdict(task, name)
        if untouched and saved:
            note = "This cell is still the starter, so we checked the answer that you saved before."
            verdict = verdict._replace(notes=[*verdict.notes, note])
        elif untouched:
            verdict = verdict._replace(notes=["Write your code in the cell, then run it again."])
        display(views.verdict(track, verdict, session.offers_answers))
        if untouched and saved:
            display(views.code("Your saved answer:", saved.text))
        self._load(session, task.number)
        if not untouched and not (verdict.fault and verdict.fault.stops_work):
            self._run(cell, session.scratch_code(cell), "The other lines in this cell stopped.")

    def _run(self, cell: Cell, statements: list[ast.stmt], if_stopped: str) -> None:
        """Like an ordinary cell, except that an error shows only the learner's own line."""
        cell.show_in_tracebacks()
        value = None
        try:
            for node in statements:
                value = _execute(node, cell.filename, self.shell.user_ns)
        except BaseException as error:
            display(views.stopped(if_stopped, crash_fault(error)))
        else:
            if value is not None:
                display(value)

    @cell_magic
    @plainly
    def after(self, line: str, body: str) -> None:
        """`%%after 11` runs the cell on your latest code, once you have an answer to task 11."""
        track, task, name = read_task_line(line)
        session = self._session(track)
        if not session.saved(task.number, name):
            label = f"{task.number} {name}".strip()
            display(views.message(f"This cell uses your answer to task {label}. Do that first."))
            return
        self._load(session, task.number)
        if session.borrowed:
            display(
                views.message(f"Borrowing the model's code for {tasks_text(session.borrowed)}.")
            )
        # The first line is blank, so that line numbers match the screen.
        cell = Cell(WHOLE_FILE, "\n" + self.shell.transform_cell(body), "this cell")
        if fault := cell.syntax_fault():
            display(views.stopped("This cell did not run.", fault))
        else:
            self._run(cell, cell.tree.body, "This cell stopped.")

    @line_magic
    @plainly
    def start_from(self, line: str) -> None:
        """`%start_from 16` shows your own methods that task 16 asks you to change."""
        track, task, _ = read_task_line(line)
        earlier = [c for c in self._session(track).required_cells() if c.task < task.number]
        source = assemble(earlier, track.names)
        for part in track.revised_by(task):
            name = part.rpartition(".")[2]
            if text := source.text_of(part):
                display(views.code(f"Your `{name}` so far. Copy it into the next cell:", text))
            else:
                first = track.introduced[part]
                display(views.message(f"You have no `{name}` yet. It begins in task {first}."))

    @line_magic
    @plainly
    def show(self, line: str) -> None:
        """`%show Particle` shows a class as assembled from your cells. `%show` shows it all."""
        track = load_track(self._track)
        source = assemble(self._session(track).required_cells(), track.names)
        name = line.strip()
        text = source.text_of(name) if name else source.text
        if text and source.cells:
            display(views.code(f"Your `{name or track.module}`, from all your cells:", text))
        else:
            display(views.message(f"You have not saved any `{name or 'code'}` yet."))

    @line_magic
    @plainly
    def hint(self, line: str) -> None:
        """`%hint 11` offers the hints for task 11, one at a time."""
        track, task, _ = read_task_line(line)
        view = views.hints(track, task, self._session(track).offers_answers)
        display(view if task.hints else views.message("This task has no hints: it is all yours."))

    @line_magic
    @plainly
    def answer(self, line: str) -> None:
        """`%answer 11` shows a model answer to task 11. It saves nothing."""
        track, task, name = read_task_line(line)
        if not self._session(track).workspace.settings().offer_answers:
            hint = f"`%hint {track.label(task.number)}`"
            display(views.message(f"Your teacher has turned the model answers off. Try {hint}."))
        elif answer := task.answers.get(name, task.answer):
            heading = f"One way to do task {task.number}. Read it, then write yours from memory:"
            display(views.code(heading, answer))
        elif task.answers:
            names = ", ".join(f"`%answer {task.number} {name}`" for name in task.answers)
            display(views.message(f"There are model answers for these: {names}."))
        else:
            display(views.message("This task has no model answer: it is all yours."))

    @line_magic
    @plainly
    def progress(self, line: str) -> None:
        """`%progress` shows how each task stands. `%progress snake` is for another track."""
        track = load_track(line.strip().lower() or self._track)
        display(views.progress(track, self._session(track).check()))

    @line_magic
    @plainly
    def submit(self, line: str) -> None:
        """`%submit` makes the zip to hand in. `%submit my_name.zip` gives it another name."""
        workspace = Workspace.find(Path.cwd())
        name = line.strip().strip("\"'")
        path = workspace.root / f"{name.removesuffix('.zip')}.zip" if name else None
        try:
            display(views.message(handing_in.submit(workspace, self._runner, path)))
        except Complaint as complaint:
            display(views.message(str(complaint)))


def _execute(node: ast.stmt, filename: str, namespace: dict[str, Any]) -> Any:
    if isinstance(node, ast.Expr):
        return eval(compile(ast.Expression(node.value), filename, "eval"), namespace)
    return exec(compile(ast.Module([node], []), filename, "exec"), namespace)


def _picture(draw: Callable[[Any], str], world: Any) -> str | None:
    try:
        return draw(world)
    except Exception:  # A world that is still half built has no picture.
        return None


def _caption(world: Any, printer: Any, cycle: bool) -> None:
    printer.text(f"<your {type(world).__name__}>")


def install(shell: Any, runner: Runner) -> None:
    shell.register_magics(CourseMagics(shell, runner))
