"""Where a name is that a learner has written, and that their saved program lacks."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from sandlab.checker.track import Track
from sandlab.course.workspace import MODULE_HEADER
from sandlab.program.cells import MOST_CODE, Cell, parts_written
from sandlab.support import files
from sandlab.support.faults import Fault

NOTEBOOKS_OWN = ("display", "get_ipython")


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
    if _defines(cell, name):
        return ""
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
    if name in namespace and type(namespace[name]).__name__ in parts_written(cell):
        return (
            f"`{name}` is only one `{type(namespace[name]).__name__}`, made in another cell. "
            "Inside a method, the object itself is called `self`."
        )
    if name in namespace:
        return (
            f"Your notebook has `{name}`, but it is in an ordinary cell, which is not saved. "
            "Move its `def`, `import` or `=` line into the task's cell, just under the `%%task` "
            "line and not indented."
        )
    return ""


def missing_method(fault: Fault, cell: Cell, unsaved: Collection[str]) -> str:
    """`unsaved` are the functions that ordinary cells have defined."""
    missing = re.match(
        r"AttributeError: .*?'(\w+)' (?:object )?has no attribute '(\w+)'", fault.found
    )
    if not (missing and missing[2] in unsaved) or _defines(cell, missing[2]):
        return ""
    return (
        f"Your `def {missing[2]}` is in an ordinary cell, which is not saved. Move it into this "
        f"cell, indented under a `class {missing[1]}:` line."
    )


def in_the_last_version(fault: Fault, cell: Cell, before: Cell | None) -> str:
    """Two cells may have one `%%task` line, with a helper in the first."""
    missing = re.match(r"(?:Name|Attribute)Error: .*?(?:name|attribute) '(\w+)'", fault.found)
    if not (missing and before) or before.syntax_fault():
        return ""
    gone = {part.rpartition(".")[2] for part in parts_written(before) - parts_written(cell)}
    if missing[1] not in gone or _defines(cell, missing[1]):
        return ""
    return (
        f"`{missing[1]}` was in your last {cell.label}, which this has replaced. If you have two "
        "cells with this first line, make them into one."
    )


def _defines(cell: Cell, name: str) -> bool:
    """Then the cell has it already, though not where it can be reached."""
    pattern = rf"^\s*(def |class |import )?{name} *(=|\(.*:$|$)"
    return bool(re.search(pattern, cell.text, re.MULTILINE))


def _in_a_file(start: str) -> str:
    return (
        f"{start}, which is not saved with your answers. Copy what you need into this task's cell."
    )
