"""Python slips that only code about particles can make."""

import ast
from collections.abc import Iterator

from sandlab.checker import Edit, Suspect

from .mix_ups import FLAVOR, PARTICLE, TO_THE_PARTICLE, WHOLE_PARTICLE, never_equal


def particle_compared_to_flavor(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.Name | ast.Subscript):
        if isinstance(slot.parent, ast.Compare) and "ParticleFlavor." in ast.unparse(slot.parent):
            yield slot.edit(
                ast.Attribute(slot.node, "flavor", ast.Load()),
                says=never_equal(slot.node.lineno, PARTICLE, FLAVOR, WHOLE_PARTICLE),
                is_certain=True,
            )


def particle_for_a_key(suspect: Suspect) -> Iterator[Edit]:
    error = suspect.finding.error
    if isinstance(error, KeyError) and error.args and hasattr(error.args[0], "flavor"):
        for slot in (s for s in suspect.slots(ast.Name | ast.Subscript) if s.field == "slice"):
            yield slot.edit(
                ast.Attribute(slot.node, "flavor", ast.Load()),
                says=f"Line {slot.node.lineno} looks up a whole particle. Look up its `flavor`.",
            )


def direction_as_an_argument(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.Attribute) if "neighbors" in suspect.parameters else ():
        if slot.field == "args" and (code := ast.unparse(slot.node)).startswith("Direction."):
            yield slot.edit(
                ast.Subscript(ast.Name("neighbors", ast.Load()), slot.node, ast.Load()),
                says=f"On line {slot.node.lineno}, `{code}` is only a direction. The particle that "
                f"lies there is `neighbors[{code}]`.",
            )


def direction_for_a_particle(suspect: Suspect) -> Iterator[Edit]:
    error = suspect.finding.error
    if type(getattr(error, "obj", None)).__name__ != "Direction" or not suspect.parameters[1:]:
        return
    neighbors = ast.Name(suspect.parameters[1], ast.Load())
    for slot in suspect.slots(ast.Name):
        if slot.field == "iter" and slot.node.id == neighbors.id:
            yield slot.edit(
                ast.Call(ast.Attribute(slot.node, "values", ast.Load()), [], []),
                says=f"A loop over a dict gives its keys, so the one on line {slot.node.lineno} "
                f"gives directions. `{neighbors.id}.values()` gives the particles.",
                is_certain=True,
            )
    for slot in suspect.slots(ast.Attribute):
        if (
            slot.node.attr == getattr(error, "name", "")
            and slot.node.lineno == suspect.finding.fault.number
        ):
            particle = ast.Subscript(neighbors, slot.node.value, ast.Load())
            yield slot.edit(
                ast.Attribute(particle, slot.node.attr, slot.node.ctx),
                says=f"On line {slot.node.lineno}, `{ast.unparse(slot.node.value)}` is a "
                f"direction. {TO_THE_PARTICLE}",
                is_certain=True,
            )


def call_to_the_earlier_version(suspect: Suspect) -> Iterator[str]:
    name = suspect.function.name
    calls = [call for call in suspect.nodes(ast.Call) if ast.unparse(call.func) == f"self.{name}"]
    if calls and isinstance(suspect.finding.error, RecursionError):
        yield (
            f"Line {calls[0].lineno} calls `self.{name}`, which is this very method. When you "
            "write a method again, the earlier one is gone: copy the lines that you need from it."
        )


def name_rebound(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.Assign):
        name, value = ast.unparse(slot.node.targets[0]), ast.unparse(slot.node.value)
        if name.partition("[")[0] in suspect.parameters and "]." not in name:
            copying = f"{name}.flavor, {name}.lifespan = ({value}).flavor, ({value}).lifespan"
            if value.startswith("ParticleFlavor."):
                copying = f"{name}.flavor = {value}"
            yield slot.edit(
                *ast.parse(copying).body,
                says=f"`{name} = ...` on line {slot.node.lineno} only points a name at something "
                "else. The particle in the grid stays as it was: change its attributes instead.",
                is_certain=True,
            )
