"""Signs, brackets and quotes that mean something else in Python."""

import ast
import re
from collections.abc import Iterator
from enum import Enum, EnumType
from typing import Any

from sandlab.checker.edits import Edit, expression, put_all
from sandlab.checker.slips.suspect import Suspect, name_of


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
