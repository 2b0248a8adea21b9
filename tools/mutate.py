"""Mutate the model answers mechanically, and see that the checker catches every change.

Usage: python tools/mutate.py [TRACK]

A mutant that passes must be listed in tools/equivalent_mutants.toml with the reason why it
behaves like the model. Exits 1 if any other passes, or if a listed one is caught.
"""

import ast
import sys
import tomllib
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from sandlab.checker.edits import OPERATORS, line_edits, token_edits
from sandlab.checker.runners.in_process import InProcessRunner
from sandlab.checker.steps import Known
from sandlab.checker.track import MAIN_TRACK
from sandlab.course.installed_tracks import load_track
from sandlab.program.cells import Cell
from sandlab.support.faults import Status

FAMILIES = [
    ["UP", "DOWN", "LEFT", "RIGHT"],
    ["SAND", "BARRIER", "WATER", "PLANT", "FIRE", "EMPTY", "FOUNTAIN", "FLOWER"],
    ["PLANT_LIFESPAN", "FLOWER_LIFESPAN", "FIRE_LIFESPAN"],
    ["BLACK", "WHITE", "WALL"],
    ["width", "height"],
    ["x", "y"],
    ["row", "col"],
    ["left", "right"],
    ["self", "other"],
    ["min", "max"],
]
RELATIVES = {
    name: [other for other in family if other != name] for family in FAMILIES for name in family
}


def mutants(task: int, answer: str) -> dict[str, str]:
    """Each mutant's code, by a name that says what changed."""
    tree = ast.parse(answer)
    tree.body = [node for node in tree.body if not getattr(node, "name", "").startswith("test")]
    before = ast.unparse(tree).splitlines()
    found = {}
    for node in list(ast.walk(tree)):
        for edit in [*token_edits(node, RELATIVES, OPERATORS), *line_edits(node)]:
            with edit.applied():
                code = ast.unparse(tree)
            if code.splitlines() != before:
                found[f"{task}: {difference(before, code.splitlines())}"] = code
    return found


def difference(before: list[str], after: list[str]) -> str:
    pairs = enumerate(zip(before, [*after, ""], strict=False))
    number, (old, new) = next((n, pair) for n, pair in pairs if pair[0] != pair[1])
    at = next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
    start = max(0, at - 40)
    return f"line {number + 1}: {old[start : at + 40].strip()} => {new[start : at + 40].strip()}"


@cache
def right(name: str) -> tuple[list[Cell], Known]:
    track, known = load_track(name), {}
    cells = [Cell(cell.task, cell.text) for cell in track.model_cells()]
    InProcessRunner().check(track, cells, known=known)
    return cells, known


def status(name: str, task: int, code: str) -> Status:
    track, (cells, known) = load_track(name), right(name)
    _, start, tests = track.task(task).answer.partition("\ndef test")  # They are not mutated.
    code += start + tests
    cells = [*cells[: task - 1], Cell(task, track.cell_text(task, code))]
    return InProcessRunner().check(track, cells, task, dict(known))[-1].status


def main(name: str = MAIN_TRACK) -> int:
    listed = tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text("utf-8"))
    excused = {mutant for group in listed.get(name, []) for mutant in group["mutants"]}
    with ProcessPoolExecutor(2) as pool:
        jobs = {
            label: pool.submit(status, name, task.number, code)
            for task in load_track(name).required
            for label, code in mutants(task.number, task.answer).items()
        }
    results = {label: job.result() for label, job in jobs.items()}
    passed = {
        label for label, result in results.items() if result in (Status.PASSED, Status.BLOCKED)
    }
    print(f"{len(results)} mutants:", dict(Counter(map(str, results.values()))))
    for label in results:
        if label in passed - excused:
            print(f"NOT CAUGHT {label}")
    for label in excused - passed:
        print(f"LISTED, BUT CAUGHT OR GONE {label}")
    return int(passed != excused)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
