"""Python slips that can spoil any task. Each has a mend, which is tried before it is told."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator, Sequence
from enum import Enum, EnumType
from typing import Any, NamedTuple

from sandlab.checker.edits import Edit, Slot, expression, put_all, slots
from sandlab.checker.model_edits import local_names
from sandlab.checker.trial import Finding
from sandlab.program.loading import Program
from sandlab.program.statements import Function, copied
from sandlab.support import errors

ROLLS = ("random", "randrange", "randint", "choice", "uniform")


class Suspect(NamedTuple):
    """A function, or another definition, that took part in a failing case."""

    function: Any
    finding: Finding
    methods: set[str]  # of the whole assignment
    vocabulary: set[str]  # every name in the model answer
    program: Program
    should_return: bool = True
    top_level: Sequence[ast.stmt] = ()  # of its cell

    def nodes(self, kind: Any) -> Iterator[Any]:
        return (node for node in ast.walk(self.function) if isinstance(node, kind))

    def slots(self, kind: Any) -> Iterator[Slot]:
        return slots(self.function, kind)

    @property
    def parameters(self) -> list[str]:
        is_function = isinstance(self.function, Function)
        return [argument.arg for argument in self.function.args.args] if is_function else []


# A track's own slip may give a bare sentence, which is shown when nothing has been proved.
Slip = Callable[[Suspect], Iterator[Edit | str]]


def name_of(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))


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


def or_with_a_constant(suspect: Suspect) -> Iterator[Edit]:
    def is_constant(node: ast.expr) -> bool:
        return name_of(node).isupper() or isinstance(node, ast.Constant)

    for node in suspect.nodes(ast.BoolOp):
        first = node.values[0]
        if isinstance(first, ast.Compare) and any(map(is_constant, node.values)):
            values = [
                ast.copy_location(ast.Compare(first.left, first.ops[:1], [one]), one)
                if is_constant(one)
                else one
                for one in node.values
            ]
            word = "or" if isinstance(node.op, ast.Or) else "and"
            says = (
                f"On line {node.lineno}, `x == A {word} B` means `(x == A) {word} B`, so `B` is "
                "never compared with `x`: unless it is 0 or empty, it always counts as true. "
                "Each side needs a comparison of its own."
            )
            yield Edit(node.lineno, [(node, "values", values)], says, True, is_evident=True)


def or_between_inequalities(suspect: Suspect) -> Iterator[Edit]:
    for node in (node for node in suspect.nodes(ast.BoolOp) if isinstance(node.op, ast.Or)):
        sides = [ast.unparse(test).partition(" != ") for test in node.values]
        members = {other for _, _, other in sides if other.rpartition(".")[2].isupper()}
        if len(members) == len(sides) and len({one for one, _, _ in sides}) == 1:
            says = (
                f"The test on line {node.lineno} is always true: nothing can equal both. "
                "To rule out both, join them with `and`."
            )
            yield Edit(node.lineno, [(node, "op", ast.And())], says)


def not_called(suspect: Suspect) -> Iterator[Edit]:
    functions = suspect.methods | {name_of(call.func) for call in suspect.nodes(ast.Call)}
    for slot in suspect.slots(ast.Name | ast.Attribute):
        name, is_called = name_of(slot.node), slot.field == "func"
        is_function = name in functions or callable(suspect.program.space.get(name))
        if is_called or not is_function or isinstance(slot.parent, ast.Attribute):
            continue
        says = (
            f"Line {slot.node.lineno} names `{name}` but does not call it. "
            "A call has parentheses, with the arguments inside."
        )
        is_certain = isinstance(slot.parent, ast.Expr) or slot.field == "test"
        for arguments in ([], [expression(name) for name in suspect.parameters[1:]]):
            edit = slot.edit(ast.Call(slot.node, arguments, []), says=says, is_certain=is_certain)
            yield edit._replace(is_evident=isinstance(slot.parent, ast.Expr))


def auto_not_called(suspect: Suspect) -> Iterator[Edit]:
    bare = [s for s in suspect.slots(ast.Name) if s.node.id == "auto" and s.field == "value"]
    if bare:
        line = min(slot.node.lineno for slot in bare)
        says = f"Line {line} names `auto` but does not call it. Each member needs `auto()`."
        yield Edit(line, put_all((slot, expression("auto()")) for slot in bare), says, True)


def comparison_for_assignment(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.Expr):
        value = slot.node.value
        if isinstance(value, ast.Compare) and hasattr(value.left, "ctx"):
            target = type(value.left)(**{**vars(value.left), "ctx": ast.Store()})
            says = f"Line {value.lineno} asks a question with `==`. To set a value, use one `=`."
            if [type(op) for op in value.ops] == [ast.Eq]:
                edit = slot.edit(ast.Assign([target], value.comparators[0]), says=says)
                yield edit._replace(is_certain=True, is_evident=True)


def two_signs_for_a_step(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.Expr):
        if step := re.fullmatch(r"([+-])\1([a-z_][\w.]*)", ast.unparse(slot.node)):
            meant = f"{step[2]} {step[1]}= 1"
            says = f"In Python, line {slot.node.lineno} changes nothing. Write `{meant}`."
            edit = slot.edit(*ast.parse(meant).body, says=says, is_certain=True)
            yield edit._replace(is_evident=True)


def sign_for_and_or(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.Compare):
        if any(isinstance(middle, ast.BinOp) for middle in slot.node.comparators[:-1]):
            code = ast.unparse(slot.node)
            if (meant := code.replace(" & ", " and ").replace(" | ", " or ")) != code:
                says = (
                    f"On line {slot.node.lineno}, join the tests with `and` or `or`. The signs `&` "
                    "and `|` do arithmetic, and do it before anything is compared."
                )
                yield slot.edit(expression(meant), says=says)


def brackets_for_a_call(suspect: Suspect) -> Iterator[Edit]:
    if isinstance(suspect.finding.error, TypeError):
        for slot in suspect.slots(ast.Subscript):
            function, inside = slot.node.value, slot.node.slice
            arguments = inside.elts if isinstance(inside, ast.Tuple) else [inside]
            says = f"On line {slot.node.lineno}, a call needs `(` and `)`, not square brackets."
            if name_of(function) and isinstance(slot.node.ctx, ast.Load):
                yield slot.edit(ast.Call(function, arguments, []), says=says)


def dot_for_a_key(suspect: Suspect) -> Iterator[Edit]:
    error = suspect.finding.error
    if not (isinstance(error, AttributeError) and isinstance(error.obj, dict)):
        return
    for key in (key for key in error.obj if isinstance(key, Enum) and key.name == error.name):
        for slot in (s for s in suspect.slots(ast.Attribute) if s.node.attr == key.name):
            meant = f"{ast.unparse(slot.node.value)}[{type(key).__name__}.{key.name}]"
            says = f"A dict's keys go in square brackets. Did you mean `{meant}`?"
            yield slot.edit(expression(meant), says=says, is_certain=True)


def loop_over_a_number(suspect: Suspect) -> Iterator[Edit]:
    for slot in suspect.slots(ast.expr):
        if slot.field == "iter" and "'int' object is not iterable" in str(suspect.finding.error):
            meant = f"range({ast.unparse(slot.node)})"
            says = f"A loop cannot go through a number. To count up to it, write `{meant}`."
            yield slot.edit(expression(meant), says=says, is_certain=True)


def text_for_a_constant(suspect: Suspect) -> Iterator[Edit]:
    texts = [s for s in suspect.slots(ast.Constant) if s.node.value in ("True", "False", "None")]
    if texts:
        first = min((slot.node for slot in texts), key=lambda node: node.lineno)
        says = f"With its quotes, the `{first.value!r}` on line {first.lineno} is only text."
        yield Edit(first.lineno, put_all((s, expression(s.node.value)) for s in texts), says)


def text_for_a_member(suspect: Suspect) -> Iterator[Edit]:
    for name, enum in suspect.program.names().items():
        members: Any = enum.__members__ if isinstance(enum, EnumType) else {}
        texts = [s for s in suspect.slots(ast.Constant) if str(s.node.value).upper() in members]
        if texts := [s for s in texts if isinstance(s.node.value, str) and s.field != "slice"]:
            first = min((slot.node for slot in texts), key=lambda node: node.lineno)
            says = (
                f"Line {first.lineno} has the text `{first.value!r}`. That is not the same thing "
                f"as the member `{name}.{first.value.upper()}`."
            )
            new = [expression(f"{name}.{slot.node.value.upper()}") for slot in texts]
            yield Edit(first.lineno, put_all(zip(texts, new, strict=True)), says)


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


SLIPS: list[Slip] = [
    misspelt_name,
    never_set,
    missing_self,
    self_for_a_function,
    outside_name_for_self,
    or_with_a_constant,
    or_between_inequalities,
    auto_not_called,
    not_called,
    missing_return,
    return_on_some_paths,
    comparison_for_assignment,
    two_signs_for_a_step,
    sign_for_and_or,
    brackets_for_a_call,
    dot_for_a_key,
    loop_over_a_number,
    text_for_a_constant,
    text_for_a_member,
    randint_includes_its_end,
    choice_without_a_list,
    rolled_only_once,
]
