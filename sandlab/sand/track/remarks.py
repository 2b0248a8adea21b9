"""Remarks on a task 20 cell that runs, but may not do what was meant."""

import ast
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from itertools import pairwise
from typing import Any

from sandlab.checker import Cell, Program, near_miss


def on_the_source(program: Program, cell: Cell) -> str:
    found = _nearly_the_same_names(cell) or _without_self(cell) or _without_effect(cell)
    return found or _text_for_a_flavor(cell, program.space["ParticleFlavor"].__members__)


@contextmanager
def on_comparisons(program: Program, cell: Cell) -> Iterator[list[str]]:
    """Gathers a remark if the cell is seen to compare a whole particle with a flavor."""
    remarks: list[str] = []
    usual = program["Particle"].__eq__

    def __eq__(particle: Any, other: Any) -> Any:
        answer, caller = usual(particle, other), sys._getframe(1)
        is_slip = answer is NotImplemented and isinstance(other, Enum)
        if is_slip and caller.f_code.co_filename == cell.filename and not remarks:
            remarks.append(
                f" Line {caller.f_lineno} compares a whole particle with a flavor, and those are "
                "never equal. A particle has a flavor: compare that."
            )
        return answer

    with ExitStack() as undo:
        program.put("Particle.__eq__", __eq__, undo)
        yield remarks


def on_lifespans(program: Program, flavor: Any, other: Any) -> str:
    """One turn, with the `other` flavor all around."""
    make, world = program["Particle"], program["ParticleSimulator"](3, 3)
    for column in world.particles:
        column[:] = [make(other) for _ in column]
    particle = world.particles[1][1] = make(flavor)
    cells = [(one, one.flavor, one.lifespan) for column in world.particles for one in column]
    particle.action(world.get_neighbors(1, 1))
    for one, old_flavor, old_lifespan in cells:
        has_kept_it = one.flavor != old_flavor and one.lifespan == old_lifespan
        if has_kept_it and make(one.flavor).lifespan not in (-1, old_lifespan):
            return (
                f" In one turn, {old_flavor.name} became {one.flavor.name} and kept its old "
                f"lifespan, {old_lifespan}. `become` sets both the flavor and the lifespan."
            )
    return ""


def on_the_edge(program: Program, flavor: Any) -> str:
    """In a world of one cell, every neighbor lies beyond the edge."""
    world = program["ParticleSimulator"](1, 1)
    particle = world.particles[0][0] = program["Particle"](flavor)
    neighbors = world.get_neighbors(0, 0)
    walls = [(wall, wall.flavor) for wall in neighbors.values()]
    particle.action(neighbors)
    if all(wall.flavor == before for wall, before in walls):
        return ""
    return (
        f" In one turn, {flavor.name} changed the BARRIER that lies beyond the edge, which Turbo "
        "and `share` refuse. Test a neighbor's flavor before you change it or move into it."
    )


def _nearly_the_same_names(cell: Cell) -> str:
    """Python lets `self.haet = 1` make a new attribute."""
    used = [node for node in ast.walk(cell.tree) if isinstance(node, ast.Attribute)]
    read = {"flavor", "lifespan", *(node.attr for node in used if isinstance(node.ctx, ast.Load))}
    for node in (node for node in used if node.attr not in read):
        if meant := near_miss(node.attr, sorted(read)):
            return (
                f" Line {node.lineno} sets `{node.attr}`, which this cell never reads. "
                f"Did you mean `{meant}`?"
            )
    return ""


def _without_self(cell: Cell) -> str:
    """Neither slip is an error to Python: `flavor` alone is the decorator."""
    attributes = {node.attr for node in ast.walk(cell.tree) if isinstance(node, ast.Attribute)}
    for rule in functions_in(cell):
        names = [
            node for line in rule.body for node in ast.walk(line) if isinstance(node, ast.Name)
        ]
        read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        unread = (own - read) & {*attributes, "flavor", "lifespan"}
        unset = read & {"flavor"} - own - {parameter.arg for parameter in rule.args.args}
        for name in (name for name in names if name.id in unread | unset):
            return (
                f" Line {name.lineno} has a plain `{name.id}`, which is not the particle's. "
                f"Did you mean `self.{name.id}`?"
            )
    return ""


def _text_for_a_flavor(cell: Cell, flavors: dict[str, Any]) -> str:
    for node in (node for node in ast.walk(cell.tree) if isinstance(node, ast.Compare)):
        right = node.comparators[0]
        others = (
            getattr(right, "elts", [right]) if getattr(node.left, "attr", "") == "flavor" else []
        )
        for text in (one.value for one in others if isinstance(one, ast.Constant)):
            name = str(text).upper()
            if name in flavors and flavors[name] != text:
                return (
                    f" Line {node.lineno} compares a flavor with the text `{text!r}`, and those "
                    f"are never equal. Write `ParticleFlavor.{name}`."
                )
    return ""


def _without_effect(cell: Cell) -> str:
    for node in ast.walk(cell.tree):
        lines = node.body if isinstance(node, ast.FunctionDef | ast.For | ast.If) else []
        for line, following in pairwise(lines):
            if isinstance(line, ast.Return):
                return f" Line {following.lineno} comes after a `return`, so it never runs."
        if isinstance(node, ast.For) and isinstance(node.target, ast.Name):
            name = node.target.id
            uses = [n for n in ast.walk(node) if isinstance(n, ast.Name) and n.id == name]
            last = max(uses, key=lambda use: (use.lineno, -use.col_offset))
            if last is not node.target and isinstance(last.ctx, ast.Store):
                return (
                    f" `{name} = ...` on line {last.lineno} only points a name at something else. "
                    "To change a particle, set its attributes, or call its `become`."
                )
    return ""


def functions_in(cell: Cell) -> list[ast.FunctionDef]:
    return [node for node in cell.tree.body if isinstance(node, ast.FunctionDef)]
