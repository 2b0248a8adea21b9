"""Mutate the model answers mechanically, and see that the checker catches every change.

Usage: python tools/mutate.py [TRACK]

A mutant that passes must be listed in tools/equivalent_mutants.toml with the reason why it
behaves like the model. Exits 1 if any other passes, or if a listed one is caught.
"""

import ast
import copy
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path

from sandlab.checker.runners.in_process import InProcessRunner
from sandlab.checker.steps import Known
from sandlab.checker.track import MAIN_TRACK, Task
from sandlab.course.installed_tracks import load_track
from sandlab.program.cells import Cell
from sandlab.support.faults import Status

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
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


def changes(node: ast.AST) -> Iterator[tuple[str, object]]:
    """New values for the node's fields."""
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (("op", other()) for other in OPERATORS.get(type(node.op), []))
    if isinstance(node, ast.Compare):
        for at, operator in enumerate(node.ops):
            for other in OPERATORS.get(type(operator), []):
                yield "ops", [*node.ops[:at], other(), *node.ops[at + 1 :]]
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield "value", not node.value
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield from (("value", node.value + step) for step in (1, -1))
    if isinstance(node, ast.Attribute):
        yield from (("attr", other) for other in RELATIVES.get(node.attr, []))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield from (("id", other) for other in RELATIVES.get(node.id, []))
    if isinstance(node, ast.If):
        yield from (("test", ast.Constant(truth)) for truth in (True, False))
    for field in ("body", "orelse") if isinstance(node, ast.stmt) else ():
        lines = getattr(node, field, [])
        has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
        for at in range(bool(has_docstring), len(lines)):
            yield field, [*lines[:at], ast.Pass(), *lines[at + 1 :]]
            if at + 1 < len(lines) and not isinstance(node, ast.ClassDef):
                yield field, [*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]


def mutants(task: Task) -> dict[str, str]:
    """Each mutant's code, by a name that says what changed."""
    tree = ast.parse(task.answer)
    tree.body = [node for node in tree.body if not getattr(node, "name", "").startswith("test")]
    before = ast.unparse(tree).splitlines()
    found = {}
    for index, node in enumerate(ast.walk(tree)):
        for field, value in changes(node):
            mutant = copy.deepcopy(tree)
            setattr(list(ast.walk(mutant))[index], field, value)
            code = ast.unparse(mutant)
            found[f"{task.number}: {difference(before, code.splitlines())}"] = code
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
    cells = [*cells[: task - 1], Cell(task, track.cell_text(task, code))]
    return InProcessRunner().check(track, cells, task, dict(known))[-1].status


def main(name: str = MAIN_TRACK) -> int:
    listed = tomllib.loads(Path(__file__).with_name("equivalent_mutants.toml").read_text("utf-8"))
    excused = {mutant for group in listed.get(name, []) for mutant in group["mutants"]}
    with ProcessPoolExecutor(2) as pool:
        jobs = {
            label: pool.submit(status, name, task.number, code)
            for task in load_track(name).required
            for label, code in mutants(task).items()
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
