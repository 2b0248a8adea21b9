"""Remarks on a task 20 cell that runs, but may not do what was meant."""

import ast
import random
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sandlab.checker import Cell, Probes, Program, near_miss

from .crowds import crowded


def on_the_source(cell: Cell) -> list[str]:
    found = [
        _nearly_the_same_names(cell),
        _without_self(cell),
        *_without_effect(cell),
        *_hidden(cell),
    ]
    return list(filter(None, found))


def on_what_never_ran(probes: Probes) -> str:
    for holder, statement in probes.never_run():
        if isinstance(holder, ast.FunctionDef) and statement.lineno <= _first_step(holder):
            is_loose = holder.col_offset == 0 and "self" in ast.unparse(holder.args)
            cure = " A method is indented under its class, and a rule has `@flavor` above it."
            said = f"In our runs, nothing called the `{holder.name}` on line {holder.lineno}."
            return said + cure * (is_loose and not holder.decorator_list)
        start = f"Line {statement.lineno} never ran"
        if (
            isinstance(holder, ast.If)
            and statement is holder.body[0]
            and holder.lineno < statement.lineno
        ):
            start += f", because the test on line {holder.lineno} was never true"
        return f"{start}. If it waits for something rare, try it on a canvas."
    return ""


def _first_step(function: ast.FunctionDef) -> int:
    return function.body[ast.get_docstring(function) is not None].lineno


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
                f"In one turn, {old_flavor.name} became {one.flavor.name} and kept its old "
                f"lifespan, {old_lifespan}. `become` sets both the flavor and the lifespan."
            )
    return ""


def on_the_edge(program: Program, flavor: Any) -> str:
    """In a corner, two neighbors lie beyond the edge. The others may be what sets a rule off."""
    world = crowded(program, random.choice([1, 2, 2]))
    particle = world.particles[0][0] = program["Particle"](flavor)
    neighbors = world.get_neighbors(0, 0)
    inside = [id(one) for column in world.particles for one in column]
    walls = [(one, one.flavor) for one in neighbors.values() if id(one) not in inside]
    particle.action(neighbors)
    if all(wall.flavor == before for wall, before in walls):
        return ""
    return (
        f"In one turn, {flavor.name} changed the BARRIER that lies beyond the edge, which Turbo "
        "and `share` refuse. Test a neighbor's flavor before you change it or move into it."
    )


def _nearly_the_same_names(cell: Cell) -> str:
    """Python lets `self.haet = 1` make a new attribute."""
    used = [node for node in ast.walk(cell.tree) if isinstance(node, ast.Attribute)]
    read = {"flavor", "lifespan", *(node.attr for node in used if isinstance(node.ctx, ast.Load))}
    for node in (node for node in used if node.attr not in read):
        if meant := near_miss(node.attr, sorted(read)):
            return (
                f"Line {node.lineno} sets `{node.attr}`, which this cell never reads. "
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
                f"Line {name.lineno} has a plain `{name.id}`, which is not the particle's. "
                f"Did you mean `self.{name.id}`?"
            )
    return ""


def _without_effect(cell: Cell) -> Iterator[str]:
    for node in ast.walk(cell.tree):
        lines = node.body if isinstance(node, ast.FunctionDef | ast.For | ast.If) else []
        for line, following in pairwise(lines):
            if isinstance(line, ast.Return):
                yield f"Line {following.lineno} comes after a `return`, so it never runs."
        for name in _rebound_for_nothing(node) if isinstance(node, ast.FunctionDef) else ():
            yield (
                f"`{name.id} = ...` on line {name.lineno} only points a name at something else. "
                "To change a particle, set its `flavor`, or call its `become`."
            )
    for rule in (function for function in functions_in(cell) if function.decorator_list):
        for node in (node for node in ast.walk(rule) if isinstance(node, ast.Return)):
            if node.value and ast.unparse(node.value).startswith("ParticleFlavor."):
                yield (
                    f"Line {node.lineno} returns a flavor, but nothing uses what a rule returns. "
                    "To change a particle, set its `flavor`, or call its `become`."
                )


def _hidden(cell: Cell) -> Iterator[str]:
    """Rules that load, but that something else in this cell keeps from ever having a turn."""
    first_lines: dict[str, int] = {}
    for mark in (mark for rule in functions_in(cell) for mark in rule.decorator_list):
        if isinstance(mark, ast.Call) and mark.args and ast.unparse(mark.func) == "flavor":
            first = first_lines.setdefault(ast.unparse(mark.args[0]).upper(), mark.lineno)
            if first != mark.lineno:
                yield f"A flavor has one rule, so line {mark.lineno}'s replaces line {first}'s."
    for cls in (node for node in cell.tree.body if getattr(node, "name", "") == "Particle"):
        for node in (node for node in ast.walk(cls) if isinstance(node, ast.FunctionDef)):
            if node.name == "action" and ".action" not in ast.unparse(node):
                yield (
                    f"The `action` on line {node.lineno} is now the whole turn of every flavor. "
                    "To keep your other rules, call `super().action(neighbors)` in it."
                )


def _rebound_for_nothing(function: ast.FunctionDef) -> Iterator[ast.Name]:
    """Where a name that held a particle is given a new value, which nothing then reads."""
    nodes = list(ast.walk(function))
    names = sorted(
        (node for node in nodes if isinstance(node, ast.Name)),
        key=lambda n: (n.lineno, -n.col_offset),
    )
    loops = [node for node in nodes if isinstance(node, ast.For | ast.While)]
    for node in (node for node in nodes if isinstance(node, ast.Assign)):
        target = node.targets[0]
        uses = [name for name in names if name.id == getattr(target, "id", "")]
        if len(uses) < 2 or uses[-1] is not target or not _held_a_particle(uses[0].id, nodes):
            continue
        # In a loop, a later round may read it, unless each round starts by setting it.
        if all(uses[0] in ast.walk(loop) for loop in loops if target in ast.walk(loop)):
            yield uses[-1]


def _held_a_particle(name: str, nodes: list[ast.AST]) -> bool:
    return any(isinstance(n, ast.Attribute) and ast.unparse(n) == f"{name}.flavor" for n in nodes)


def functions_in(cell: Cell) -> list[ast.FunctionDef]:
    return [node for node in cell.tree.body if isinstance(node, ast.FunctionDef)]
