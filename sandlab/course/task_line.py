"""The words after `%%task`: `11`, `20 oil` or `snake 3`."""

import ast
import re
from typing import NamedTuple

from sandlab.checker.track import MAIN_TRACK, Task, Track
from sandlab.course.installed_tracks import load_track
from sandlab.program.cells import Cell, is_blank, room_to_recurse

WORDS = re.compile(r"(?:([a-z]\w*)\s+)?(\d{1,4})(?:\s+([a-z]\w{0,39}))?", re.ASCII)


class TaskLine(NamedTuple):
    track: Track
    task: Task
    name: str


def read_task_line(line: str) -> TaskLine:
    match = WORDS.fullmatch(line.partition("#")[0].strip().lower())
    if not match:
        raise ValueError(
            f"Expected a task's number, as in `11` or `snake 3`, not {line.strip()!r}."
        )
    track = load_track(match[1] or MAIN_TRACK)
    task = track.task(int(match[2]))
    if match[3] and not task.optional:
        raise ValueError(f"Task {task.number} is one cell, so it takes no name: drop {match[3]!r}.")
    return TaskLine(track, task, match[3] or "")


@room_to_recurse()
def is_untouched(cell: Cell, task: Task) -> bool:
    """Is this still the starter, or as good as empty? Comments and spacing do not count."""
    if cell.syntax_fault():
        return False
    starter = ast.parse(task.starters.get(cell.name, task.starter))
    return ast.dump(cell.tree) == ast.dump(starter) or all(map(_is_hollow, cell.tree.body))


def _is_hollow(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        return all(map(_is_hollow, node.body))
    return is_blank(node) or isinstance(node, ast.Import | ast.ImportFrom | ast.Pass)
