"""Python slips that only code about particles can make."""

import ast
from collections.abc import Iterator

from sandlab.checker import Edit, Suspect


def particle_compared_to_flavor(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.Name | ast.Subscript):
        if isinstance(slot.parent, ast.Compare) and "ParticleFlavor." in ast.unparse(slot.parent):
            yield slot.edit(
                ast.Attribute(slot.node, "flavor", ast.Load()),
                says=f"Line {slot.node.lineno} compares a whole particle with a flavor, and those "
                "are never equal. A particle has a flavor: compare that.",
                is_certain=True,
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
