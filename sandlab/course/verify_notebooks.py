"""The rules that a track's notebooks are held to."""

import re
import sys
import tempfile
import textwrap
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from sandlab.checker.track import Task, Track
from sandlab.course import new_workspace, notebook_files
from sandlab.course.handouts import handouts
from sandlab.course.kernel import CELL_SECONDS
from sandlab.course.notebook_files import Json, source
from sandlab.course.verify_checks import progress
from sandlab.support.time_limit import processor_time_limit

LONGEST_EXAMPLE = 30  # characters. A line of an answer that is longer gives it away.
LINK = re.compile(r"\]\(([\w./%-]+)\)")
STOPPED = re.compile(r"cell (stopped|did not run)")
LACKS_AN_ANSWER = re.compile(r"Do that first|orrow(s|ing) the model's code")
MEND = "`sandlab starters DIR` mends that."


def notebooks(track: Track, course: Path | None) -> Iterator[str]:
    """Each task has its cell, which holds its starter, and no answer is given away."""
    given = handouts(course)
    for name, tasks in _by_notebook(track).items():
        if name not in given:
            yield f"{tasks[0].spot}: there is no notebooks/{name.as_posix()}. {MEND}"
            continue
        path, seen = given[name], []
        cells = notebook_files.read(path)["cells"]
        for number, cell in enumerate(cells, start=1):
            where = f"{path}, cell {number}"
            for target in LINK.findall(source(cell)) if cell["cell_type"] == "markdown" else []:
                wanted = (path.parent / name.parent / unquote(target)).resolve()
                if not any(wanted == (path.parent / other).resolve() for other in given):
                    yield f"{where}: it links to {target}, which is not handed out."
            try:
                found = notebook_files.task_of(cell)
            except ValueError as error:
                yield f"{where}: {error}"
                continue
            if found and found[0].track.name == track.name:
                seen += [found[0].task.number] * (not found[0].task.optional)
                if found[1] != notebook_files.starter(found[0]):
                    yield f"{where}: it does not hold its task's starter. {MEND}"
        if seen != (expected := [task.number for task in tasks if not task.optional]):
            yield f"{path}: its `%%task` cells should be {expected}, in order, and are {seen}."
        yield from _answers_shown(track, tasks, path, "\n".join(map(source, cells)))


def _answers_shown(track: Track, tasks: list[Task], path: Path, text: str) -> Iterator[str]:
    given = {line.strip() for task in track.tasks for line in task.starter.splitlines()}
    for task in (task for task in tasks if not task.optional):
        own = {line.strip() for line in task.answer.splitlines()}
        own -= {"", *(line.strip() for line in task.starter.splitlines())}
        shown = {line for line in own if line in text}
        # A short line can stand in an example, but never all that the learner has to write.
        telling = own if own == shown else {s for s in shown - given if len(s) > LONGEST_EXAMPLE}
        for line in sorted(telling):
            yield f"{path}: take out `{line}`, which is from the answer to task {task.number}."


def runs(track: Track, course: Path | None, filled_in: bool) -> Iterator[str]:
    """The notebooks are run in order, in a new workspace, each as if in a kernel of its own."""
    given, how = handouts(course), "with the answers filled in" if filled_in else "as handed out"
    names = [name for name in _by_notebook(track) if name in given]
    with tempfile.TemporaryDirectory(prefix="sandlab-", ignore_cleanup_errors=True) as root:
        new_workspace.init(Path(root), course)
        for name in progress(names, f"notebooks {how}"):
            with chdir(Path(root, name).parent), _shell() as shell:
                trouble = _first_trouble(shell, notebook_files.read(given[name]), filled_in)
            if trouble:
                number, shown = trouble[0], textwrap.indent(trouble[1].strip(), "    ")
                advice = "\n    A cell that uses a learner's code begins with `%%after`."
                advice *= not filled_in and "NameError" in shown
                yield f"{given[name]}, cell {number}: {how}, it shows:\n{shown}{advice}"


def _first_trouble(shell: Any, notebook: Json, filled_in: bool) -> tuple[int, str] | None:
    tasks = {id(cell): asked for cell, asked, _ in notebook_files.task_cells(notebook)}
    for number, cell in enumerate(notebook["cells"], start=1):
        if cell["cell_type"] != "code":
            continue
        text, wanted = source(cell), ""
        if asked := tasks.get(id(cell)):
            answer = asked.task.answers.get(asked.name, asked.task.answer)
            if filled_in and answer:
                text, wanted = notebook_files.cell_text(asked, answer), ": passed."
            elif not asked.task.optional and not asked.task.has_bugs_to_find:
                wanted = ": not started."
        with capture_output() as output, processor_time_limit(2 * CELL_SECONDS):
            result = shell.run_cell(text)
        if error := result.error_before_exec or result.error_in_exec:
            return number, f"{type(error).__name__}: {error}"
        shown = "\n".join(one.data.get("text/plain", "") for one in output.outputs)
        if (
            wanted not in shown
            or STOPPED.search(shown)
            or (filled_in and LACKS_AN_ANSWER.search(shown))
        ):
            return number, shown
    return None


@contextmanager
def _shell() -> Iterator[InteractiveShell]:
    main, hook = sys.modules["__main__"], sys.excepthook
    InteractiveShell.clear_instance()
    sys.path.insert(0, folder := str(Path.cwd()))  # as in a kernel
    try:
        yield InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    finally:
        InteractiveShell.clear_instance()
        sys.path.remove(folder)
        sys.modules["__main__"], sys.excepthook = main, hook


def _by_notebook(track: Track) -> dict[Path, list[Task]]:
    tasks: dict[Path, list[Task]] = {}
    for task in track.tasks:
        tasks.setdefault(Path(f"{task.notebook}.ipynb"), []).append(task)
    return tasks
