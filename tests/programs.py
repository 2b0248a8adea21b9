"""Learners' programs for the tests, made by editing a right one, and ways to check them."""

import ast
import json
import sys
from pathlib import Path
from types import ModuleType

import pytest

from sandlab.course.cells import WHOLE_FILE, Cell
from sandlab.course.checking.catalogue import edited
from sandlab.course.checking.runner import Findings, check
from sandlab.course.checking.steps import step_name
from sandlab.course.tasks import load_track, track_names

DATA = Path(__file__).parent / "data"
ROOT = Path(__file__).parent.parent
LEARNER = (DATA / "learner.py").read_text()
CONFORMANCE = json.loads((DATA / "outcomes.json").read_text())
SAND = load_track("sand")
TRACKS = [load_track(name) for name in track_names()]
every_track = pytest.mark.parametrize("track", TRACKS, ids=lambda track: track.name)


def learner(*edit):
    return edited(LEARNER, edit)


def without(text, *methods):
    tree = ast.parse(text)
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            node.body = [m for m in node.body if getattr(m, "name", "") not in methods]
    return ast.unparse(tree)


def load(text):
    module = sys.modules["a_learner"] = ModuleType("a_learner")
    exec(compile(text, "a_learner.py", "exec"), vars(module))
    return module


def answers(track=SAND, edits=None, leave_out=()):
    """The model answers as a learner's own cells. `edits` maps a task to an edit of its cell."""
    return [
        Cell(cell.task, edited(cell.text, (edits or {}).get(cell.task, ())))
        for cell in track.model_cells()
        if cell.task not in leave_out
    ]


def check_file(text, track=SAND, last=None, first=1):
    """Tasks before `first` are taken as passed, to save time."""
    cells = [Cell(WHOLE_FILE, text, "mine.py")]
    skipped = [(task.number, part) for task in track.required[: first - 1] for part in task.parts]
    findings = Findings({step_name(cells, *step): [None] for step in skipped})
    return check_cells(cells, track, last, findings)


def check_cells(cells, track=SAND, last=None, findings=None):
    return {verdict.task: verdict for verdict in check(track, cells, last, findings)}


def not_passed(verdicts):
    return {
        task: verdict.status for task, verdict in verdicts.items() if verdict.status != "passed"
    }
