"""Telling a learner that a cell, or a file, does not define a part, and what it has instead."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from sandlab.checker.track import Track
from sandlab.program import statements
from sandlab.program.cells import WHOLE_FILE, Cell, is_blank
from sandlab.program.statements import Definition
from sandlab.support import errors
from sandlab.support.faults import Fault, Status

SAME_NAME = 0.85


class Defined(NamedTuple):
    name: str
    node: ast.stmt
    inside: ast.AST


def _defined(cell: Cell) -> Iterator[Defined]:
    for inside in ast.walk(cell.tree):
        for node in inside.body if isinstance(inside, ast.Module | Definition) else []:
            if isinstance(node, Definition) or not isinstance(inside, statements.Function):
                yield from (Defined(name, node, inside) for name in sorted(statements.binds(node)))


def misspelling(track: Track, cell: Cell, part: str) -> Defined | None:
    """A definition in the right place whose name is nearly the part's, and is no other part's."""
    owner, _, name = part.rpartition(".")
    known = {word for other in track.introduced for word in other.split(".")}
    here = {
        one.name: one
        for one in _defined(cell)
        if one.name not in known and owner in ("", getattr(one.inside, "name", None))
    }
    return here.get(errors.near_miss(name, here, SAME_NAME) or "")


def missing_fault(track: Track, cell: Cell, part: str) -> Fault:
    owner, _, name = part.rpartition(".")
    where = "This file" if cell.task == WHOLE_FILE else "This cell"
    found = f"{where} has no `{name}`{f' in `{owner}`' * bool(owner)} yet."
    near = misspelling(track, cell, part)
    if near is None:
        near = next((one for one in _defined(cell) if one.name == name), None)
    if near is None:
        return Fault(Status.FAILED, found=found)
    line, other = near.node.lineno, getattr(near.inside, "name", "")
    if near.name != name:
        advice = f"Line {line} has `{near.name}`. Did you mean `{name}`? Names must match exactly."
    elif is_blank(near.node):
        advice = f"The `{name}` on line {line} is still only `...`, so it is left out."
    elif isinstance(near.inside, ast.ClassDef):
        line = near.inside.lineno
        advice = (
            f"Your `{name}` is in the class `{other}`, from line {line}. It belongs in `{owner}`."
        )
    elif other:
        advice = f"Your `{name}`, on line {line}, is indented so far that it is inside `{other}`."
    else:
        advice = f"Your `{name}`, on line {line}, is in no class. Indent it under `class {owner}:`."
    return Fault(Status.FAILED, found=found, advice=advice, number=line)
