"""A `return` that is missing."""

import ast
from collections.abc import Iterator

from sandlab.checker.edits import Edit, Slot, slots
from sandlab.checker.slips.suspect import Suspect, name_of
from sandlab.program.statements import Function


def returns_a_value(function: ast.AST) -> bool:
    return any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))


def value_is_wanted(name: str, cell: ast.AST, model: ast.AST) -> bool:
    """By the assignment, by Python, or by a line of the cell that calls this function."""
    ours = (node for node in ast.walk(model) if getattr(node, "name", None) == name)
    calls = (slot for slot in slots(cell, ast.Call) if name_of(slot.node.func) == name)
    return (
        any(map(returns_a_value, ours))
        or name in ("__eq__", "__hash__", "__repr__", "__str__")
        or any(not isinstance(slot.parent, ast.Expr) for slot in calls)
    )


def missing_return(suspect: Suspect) -> Iterator[Edit]:
    function = suspect.function
    if not (isinstance(function, Function) and suspect.should_return) or returns_a_value(function):
        return
    says = (
        f"`{function.name}` has no `return`, so it gives back `None`. "
        "Working a value out, or printing it, does not hand it back."
    )
    yours, case = suspect.finding.yours, suspect.finding.case
    is_asked_for = case is not None and f".{function.name}(" in case.code.rpartition("\n")[2]
    is_certain = (
        is_asked_for and yours is not None and all("None" in str(one) for one in yours.odds)
    )
    last = Slot(function, "body", function.body[-1])
    for slot in suspect.slots(ast.Expr):
        value = slot.node.value
        is_print = isinstance(value, ast.Call) and name_of(value.func) == "print" and value.args
        yield slot.edit(
            ast.Return(value.args[0] if is_print else value), says=says, is_certain=is_certain
        )
    for name in {n.id: 0 for n in suspect.nodes(ast.Name) if isinstance(n.ctx, ast.Store)}:
        edit = last.edit(last.node, ast.Return(ast.Name(name, ast.Load())), says=says)
        yield edit._replace(line=function.end_lineno or edit.line, is_certain=is_certain)


def return_on_some_paths(suspect: Suspect) -> Iterator[Edit]:
    function, yours = suspect.function, suspect.finding.yours
    if not (isinstance(function, Function) and returns_a_value(function)):
        return
    last = Slot(function, "body", function.body[-1])
    if yours and "None" in map(str, yours.odds) and not isinstance(last.node, ast.Return):
        says = f"`{function.name}` can come to its end with no `return`. It then gives back `None`."
        for value in (False, True):
            yield last.edit(last.node, ast.Return(ast.Constant(value)), says=says)
