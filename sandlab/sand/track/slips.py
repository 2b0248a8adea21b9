"""Python slips that only code about particles can make."""

import ast
from collections.abc import Iterator

from sandlab.checker import Suspect


def particle_compared_to_flavor(suspect: Suspect) -> Iterator[str]:
    def is_flavor(node: ast.expr) -> bool:
        items = getattr(node, "elts", [node])
        return any(ast.unparse(item).startswith("ParticleFlavor.") for item in items)

    particles = {"self", "other"}
    for node in suspect.nodes(ast.Assign):
        if ast.unparse(node.value).startswith("neighbors") and "flavor" not in ast.unparse(node):
            particles.add(ast.unparse(node.targets[0]))
    for node in suspect.nodes(ast.For):
        if ast.unparse(node.iter) == "neighbors.values()":
            particles.add(ast.unparse(node.target))
    for node in suspect.nodes(ast.Compare):
        left = ast.unparse(node.left)
        looked_up = left.startswith("neighbors") and "flavor" not in left
        if (looked_up or left in particles) and is_flavor(node.comparators[0]):
            yield (
                f"Line {node.lineno} compares a whole particle with a flavor, and those are "
                "never equal. A particle has a flavor: compare that."
            )


def name_rebound(suspect: Suspect) -> Iterator[str]:
    parameters = {argument.arg for argument in suspect.function.args.args} & {"self", "other"}
    for node in suspect.nodes(ast.Assign):
        for target in node.targets:
            name = ast.unparse(target)
            if name in parameters or (name.startswith("neighbors[") and name.endswith("]")):
                yield (
                    f"`{name} = ...` on line {node.lineno} only points a name at something else. "
                    "The particle in the grid stays as it was: change its attributes instead."
                )
