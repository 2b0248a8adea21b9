"""Sentences on what a notebook is really running, and on where a learner's names really are."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sandlab.checker.missing_parts import misspelling
from sandlab.checker.track import Task, Track, tasks_text
from sandlab.checker.verdicts import Verdict
from sandlab.course.workspace import MODULE_HEADER
from sandlab.program.cells import MOST_CODE, Cell, parts_written
from sandlab.program.statements import Import, binds
from sandlab.support import files
from sandlab.support.faults import Fault

NOTEBOOKS_OWN = ("display", "get_ipython")


def failing(track: Track, verdicts: Sequence[Verdict], is_live: bool) -> str:
    """Unless it `is_live`, the text stays on the page after the tasks have been mended."""
    wrong = sorted({verdict.task for verdict in verdicts if verdict.status.is_wrong})
    if not wrong:
        return ""
    tasks = tasks_text(wrong)
    if names := [v.cell_name for v in verdicts if v.fault and v.cell_name]:
        tasks += f" ({', '.join(names)})"
    text = (
        f"This runs your {tasks}, which {'do' if wrong[1:] else 'does'} not pass yet."
        if is_live
        else f"This cell was run with your {tasks}, which did not pass at the time."
    )
    first = track.task(wrong[0])
    if first.optional or first.has_bugs_to_find:
        return text
    return f"{text} `%forget {track.label(first.number)}` lets ours stand in, if you are stuck."


def replaced(track: Track, cell: Cell, cells: Sequence[Cell]) -> str:
    """Which of this cell's methods a later task has written again."""
    later = [c for c in track.required_cells(cells) if c.task > cell.task and not c.syntax_fault()]
    methods = [] if cell.syntax_fault() else sorted(p for p in parts_written(cell) if "." in p)
    last = {part: other.task for other in later for part in methods if part in parts_written(other)}
    return " ".join(
        f"Task {task} has replaced task {cell.task}'s `{part.partition('.')[2]}`: "
        "that is the one that runs now, and the one to change."
        for part, task in last.items()
    )


def task_of(track: Track, cell: Cell) -> Task | None:
    """The task whose parts this cell has most nearly."""
    imports = [node for node in cell.tree.body if isinstance(node, Import)]
    written = parts_written(cell).difference(*map(binds, imports)) & track.introduced.keys()

    def likeness(task: Task) -> tuple[int, int]:
        own = set(track.written_in(task))
        return len(own & written), -len(own - written)

    best = max(track.required, key=likeness)
    return best if likeness(best)[0] else None


def misfiled(track: Track, task: Task, cell: Cell) -> str:
    """If the cell has nothing of its own task's, but something of another's."""
    own = [] if task.optional else track.written_in(task)
    if not own or any(
        part in parts_written(cell) or misspelling(track, cell, part) for part in own
    ):
        return ""
    if other := task_of(track, cell):
        return (
            f"This is task {other.number}'s code under task {task.number}'s first line, so nothing "
            f"was saved: change that line to `%%task {track.label(other.number)}`."
        )
    return ""


def out_of_reach(
    fault: Fault, cell: Cell, namespace: dict[str, Any], track: Track, folders: Sequence[Path]
) -> str:
    """Where a name is that the notebook has, and the saved program does not."""
    paths = [path for folder in folders for path in sorted(folder.glob("*.py"))]
    lost = re.match(r"ModuleNotFoundError: No module named '(\w+)", fault.found)
    if lost and lost[1] in (path.stem for path in paths):
        return _in_a_file(f"`{lost[1]}.py` is a file of yours")
    if not (missing := re.match(r"NameError: name '(\w+)' is not defined", fault.found)):
        return ""
    name = missing[1]
    if re.search(rf"^\s*(def |class |import )?{name} *(=|\(.*:$|$)", cell.text, re.MULTILINE):
        return ""  # The cell has it already, but not where it can be reached.
    module = track.tools.get(name)
    if module and any(f"from {module} import" in task.starter for task in track.required):
        return f"A task's cell has to import it: add `from {module} import {name}` at its top."
    if module or name in NOTEBOOKS_OWN:
        return (
            f"`{name}` comes with the notebook, and is no part of your program. "
            "Use it in a cell of its own."
        )
    defined = re.compile(rf"^(def |class )?{name} *[(:=]", re.MULTILINE)
    for path in paths:
        with suppress(ValueError, OSError):
            text = files.python_text(files.read_bytes(path, MOST_CODE))
            is_theirs = not text.startswith(MODULE_HEADER[:30])
            if is_theirs and (path.stem == name or defined.search(text)):
                return _in_a_file(f"`{name}` comes from your file `{path.name}`")
    if name in namespace:
        return (
            f"Your notebook has `{name}`, but it is in an ordinary cell, which is not saved. "
            "Move its `def`, `import` or `=` line into the task's cell, just under the `%%task` "
            "line and not indented."
        )
    return ""


def _in_a_file(start: str) -> str:
    return (
        f"{start}, which is not saved with your answers. Copy what you need into this task's cell."
    )
