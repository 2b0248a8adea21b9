"""Slips with names: misspelt, never set, or on the wrong side of `self.`."""

import ast
import builtins
from collections.abc import Iterator

from sandlab.checker.edits import Edit, Slot, expression, put_all
from sandlab.checker.model_edits import local_names
from sandlab.checker.slips.suspect import Suspect, name_of
from sandlab.program.statements import Function
from sandlab.support import errors


def misspelt_name(suspect: Suspect) -> Iterator[Edit]:
    error = suspect.finding.error
    if not isinstance(error, NameError | AttributeError):
        return
    wanted = error.name or str(error)
    named = list(suspect.nodes(ast.Name | ast.Attribute))
    stored = {name_of(node) for node in named if isinstance(node.ctx, ast.Store)}
    other = errors.near_miss(wanted, sorted(stored - suspect.vocabulary))
    if other and wanted in suspect.vocabulary:  # Then the misspelt one is where it is set.
        wrong = [node for node in named if name_of(node) == other]
        changes = [(node, "id" if isinstance(node, ast.Name) else "attr", wanted) for node in wrong]
        line = min(node.lineno for node in wrong)
        yield Edit(line, changes, f"Line {line} sets `{other}`. Did you mean `{wanted}`?", True)
    elif meant := errors.suggestion(error):
        found = [s for s in suspect.slots(ast.Name | ast.Attribute) if name_of(s.node) == wanted]
        if meant.startswith("import "):
            meant_here = expression(f"__import__({wanted!r})")
            says = f"`{wanted}` has not been imported. Did you mean to `{meant}`?"
        else:
            meant_here, says = expression(meant), f"Did you mean `{meant}`?"
        changes = put_all((s, meant_here) for s in found if isinstance(s.node, ast.Name))
        changes += [(s.node, "attr", meant) for s in found if isinstance(s.node, ast.Attribute)]
        if found:
            where = "somewhere above" * meant.startswith("import ")
            yield Edit(min(s.node.lineno for s in found), changes, says, True, where)


def never_set(suspect: Suspect) -> Iterator[Edit | str]:
    error, function = suspect.finding.error, suspect.function
    if isinstance(error, UnboundLocalError) and isinstance(function, Function):
        name = str(error).split("'")[1]
        first = Slot(function, "body", function.body[0])
        for start in ("0", "[]", "''", "False"):
            says = f"`{name}` is used before it has been given a value."
            yield first.edit(*ast.parse(f"{name} = {start}").body, first.node, says=says)
        if any(node.id == name for node in suspect.nodes(ast.Name)):
            yield f"This time, none of the lines that give `{name}` a value had run."


def missing_self(suspect: Suspect) -> Iterator[Edit]:
    function, error = suspect.function, suspect.finding.error
    if isinstance(error, TypeError) and f".{getattr(function, 'name', '')}() takes" in str(error):
        if not {"self", "cls"} & set(suspect.parameters):
            first = ast.copy_location(ast.arg("self"), function)
            says = (
                f"Python hands a method its own object first, so the `def` on line "
                f"{function.lineno} needs `self` as its first parameter."
            )
            yield Edit(
                function.lineno, [(function.args, "args", [first, *function.args.args])], says, True
            )
        return
    read = {s.node.id for s in suspect.slots(ast.Name) if isinstance(s.node.ctx, ast.Load)}
    for slot in suspect.slots(ast.Name) if "self" in suspect.parameters else ():
        name = slot.node.id
        is_missed = isinstance(error, AttributeError) and error.name == name
        is_set = isinstance(slot.node.ctx, ast.Store) and isinstance(slot.parent, ast.Assign)
        if is_set and (is_missed or name not in read):  # One that is read is a variable in use.
            yield slot.edit(
                ast.Attribute(ast.Name("self", ast.Load()), name, ast.Store()),
                says=f"Line {slot.node.lineno} sets a plain variable, which is gone when the "
                "method ends. What belongs to the object is written with `self.` in front.",
                is_certain=is_missed,
            )


def self_for_a_function(suspect: Suspect) -> Iterator[Edit]:
    error = suspect.finding.error
    name = error.name if isinstance(error, AttributeError) else None
    for slot in suspect.slots(ast.Attribute) if name in suspect.program.space else ():
        if ast.unparse(slot.node) == f"self.{name}":
            says = f"`{name}` is outside the class, so it is used with no `self.` in front."
            yield slot.edit(expression(slot.node.attr), says=says)


def outside_name_for_self(suspect: Suspect) -> Iterator[Edit]:
    """As when a line is copied from an experiment, where the object was called `sim`."""
    own = {*local_names(suspect.function), *vars(builtins)}
    owners = [s for s in suspect.slots(ast.Name) if isinstance(s.parent, ast.Attribute)]
    for name in sorted({slot.node.id for slot in owners} - own):
        is_missing = (
            isinstance(suspect.finding.error, NameError) and name not in suspect.program.space
        )
        is_an_object = type(suspect.program.space.get(name)).__name__ in suspect.program.space
        uses = [slot for slot in owners if slot.node.id == name]
        if "self" in own and (is_missing or is_an_object):
            line = min(slot.node.lineno for slot in uses)
            says = f"Line {line} has `{name}`. Inside a method, the object itself is called `self`."
            yield Edit(line, [(slot.node, "id", "self") for slot in uses], says)
