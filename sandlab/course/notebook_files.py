"""Notebooks as JSON: reading and writing them, and finding their task cells."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sandlab.course.cell_headers import header_first
from sandlab.course.task_line import TaskLine, read_task_line
from sandlab.support import files

MOST_BYTES = 100_000_000
Json = dict[str, Any]


def read(path: Path) -> Json:
    try:
        notebook = json.loads(files.read_bytes(path, MOST_BYTES))
        notebook["metadata"] = dict(notebook["metadata"])
        for cell in notebook["cells"]:
            cell["cell_type"], source(cell)
    except (ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} cannot be read as a notebook: {error!r}.") from None
    return notebook


def as_bytes(notebook: Json) -> bytes:
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def without_outputs(notebook: Json) -> Json:
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return notebook


def source(cell: Json) -> str:
    return "".join(cell["source"])


def new_cell(kind: str, text: str, name: str) -> Json:
    cell: Json = {"cell_type": kind, "id": name, "metadata": {}, "source": text.splitlines(True)}
    return cell | ({"execution_count": None, "outputs": []} if kind == "code" else {})


def task_of(cell: Json) -> tuple[TaskLine, str] | None:
    """A task cell's task, and the code under its first line."""
    header, *body = header_first(source(cell).splitlines(True)) or [""]
    if cell["cell_type"] != "code" or not header.startswith("%%task"):
        return None
    return read_task_line(header.removeprefix("%%task")), "".join(body).rstrip()


def task_cells(notebook: Json) -> Iterator[tuple[Json, TaskLine, str]]:
    """A cell whose first line names no task is passed over."""
    for cell in notebook["cells"]:
        try:
            if found := task_of(cell):
                yield cell, *found
        except ValueError:
            continue


def cell_text(asked: TaskLine, code: str) -> str:
    header = f"%%task {asked.track.label(asked.task.number)} {asked.name}"
    return f"{header.rstrip()}\n{code.rstrip()}"


def starter(asked: TaskLine) -> str:
    return asked.task.starters.get(asked.name, asked.task.starter).rstrip()


def put_starters(notebook: Json) -> None:
    for cell, asked, _ in task_cells(notebook):
        cell["source"] = cell_text(asked, starter(asked)).splitlines(True)
