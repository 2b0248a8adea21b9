"""Slips with `random`."""

import ast
from collections.abc import Iterator

from sandlab.checker.edits import Edit, Slot, expression
from sandlab.checker.slips.suspect import Suspect, name_of
from sandlab.program.statements import Function, copied

ROLLS = ("random", "randrange", "randint", "choice", "uniform")


def randint_includes_its_end(suspect: Suspect) -> Iterator[Edit]:
    for node in suspect.nodes(ast.Call):
        if name_of(node.func) == "randint" and len(node.args) == 2:
            low, high = map(ast.unparse, node.args)
            if low == "0":
                yield Slot(node, "args", node.args[1]).edit(
                    expression(f"{high} - 1"),
                    says=f"Unlike `range`, `randint` includes its upper end, so the one on line "
                    f"{node.lineno} has one more value than you might think.",
                )


def choice_without_a_list(suspect: Suspect) -> Iterator[Edit]:
    for call in suspect.nodes(ast.Call):
        if ast.unparse(call.func) in ("random.choice", "choice") and len(call.args) > 1:
            says = f"`random.choice` takes one list: on line {call.lineno}, add `[` and `]`."
            together = ast.copy_location(ast.List(call.args, ast.Load()), call)
            yield Edit(call.lineno, [(call, "args", [together])], says, True, is_evident=True)


def _rolls(value: ast.expr) -> bool:
    calls = (node for node in ast.walk(value) if isinstance(node, ast.Call))
    return not isinstance(value, ast.Lambda) and any(name_of(call.func) in ROLLS for call in calls)


def rolled_only_once(suspect: Suspect) -> Iterator[Edit]:
    function, read = suspect.function, {name.id for name in suspect.nodes(ast.Name)}
    for line in suspect.top_level if isinstance(function, Function) else ():
        if isinstance(line, ast.Assign) and _rolls(line.value) and name_of(line.targets[0]) in read:
            says = (
                f"Line {line.lineno} rolls once, when the cell is loaded, so every call of "
                f"`{function.name}` gets the same result. Move the roll inside it."
            )
            first = Slot(function, "body", function.body[0])
            yield first.edit(copied(line), first.node, says=says, is_certain=True)
