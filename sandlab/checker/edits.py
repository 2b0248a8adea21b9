"""Small edits to a piece of code. They mend a learner's program, and they mutate the model's."""

import ast
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import product
from typing import Any, NamedTuple

Change = tuple[ast.AST, str, Any]  # a node, one of its fields, and that field's new value

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
}
# Within a family, any operator may be written for any other.
_FAMILIES: list[list[type]] = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod],
    [ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn, ast.Is, ast.IsNot],
]
RARER_OPERATORS = {
    one: [other for other in family if other not in (one, *OPERATORS[one])]
    for family in _FAMILIES
    for one in family
}
LOOK_AT_THE_INDENT = "Look at how far line {} is indented: that decides which block it is in."
LOOK_AT_THE_ORDER = "Look at the order: line {} runs before line {}."


class Edit(NamedTuple):
    line: int
    changes: Sequence[Change]
    says: str = ""  # for a slip, what it is
    is_certain: bool = False  # a slip that is wrong whatever was meant
    adds_a_line: str = ""  # where, in words that the line's number follows
    is_evident: bool = False  # what it says is true of the text alone, whatever the names hold

    def lines_changed(self) -> list[int]:
        """Where it takes something out or renames it, but not where it only moves or adds."""
        edited = [node for node, _, _ in self.changes]
        before = {node for one in edited for node in ast.walk(one)}
        with self.applied():
            gone = before.difference(*map(ast.walk, edited))
        gone |= {node for node, _, value in self.changes if isinstance(value, str)}
        return sorted({node.lineno for node in gone if hasattr(node, "lineno")})

    @contextmanager
    def applied(self) -> Iterator[None]:
        before = [(node, field, getattr(node, field)) for node, field, _ in self.changes]
        try:
            for node, field, value in self.changes:
                setattr(node, field, value)
            yield
        finally:
            for node, field, value in reversed(before):
                setattr(node, field, value)


class Slot(NamedTuple):
    """Where a node stands in its parent."""

    parent: ast.AST
    field: str
    node: Any

    def put(self, *new: ast.AST) -> Change:
        for one in new:
            if not hasattr(one, "lineno"):
                ast.fix_missing_locations(ast.copy_location(one, self.node))
        old = getattr(self.parent, self.field)
        if not isinstance(old, list):
            return self.parent, self.field, new[0]
        at = next(n for n, item in enumerate(old) if item is self.node)
        return self.parent, self.field, [*old[:at], *new, *old[at + 1 :]]

    def edit(self, *new: ast.AST, says: str = "", is_certain: bool = False) -> Edit:
        follows_a_block = new and new[0] is self.node and hasattr(self.node, "body")
        where = "after the block that starts at" if follows_a_block else "next to"
        return Edit(self.node.lineno, [self.put(*new)], says, is_certain, where * (len(new) > 1))


def put_all(pairs: Iterable[tuple[Slot, ast.AST]]) -> list[Change]:
    """Changes that can be made together, even where two slots are in one list."""
    changes = []
    with ExitStack() as undo:
        for slot, new in pairs:
            changes.append(slot.put(new))
            undo.enter_context(Edit(0, changes[-1:]).applied())
    return changes


def expression(code: str) -> ast.expr:
    return ast.parse(code, mode="eval").body


def slots(tree: ast.AST, kind: Any = ast.expr | ast.stmt) -> Iterator[Slot]:
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            for node in value if isinstance(value, list) else [value]:
                if isinstance(node, kind) and field not in ("annotation", "returns"):
                    yield Slot(parent, field, node)


def is_placeholder(slot: Slot) -> bool:
    if isinstance(slot.node, ast.Constant):
        return slot.node.value is ... or (slot.field == "test" and isinstance(slot.parent, ast.If))
    return isinstance(slot.node, ast.Pass)


def blocks(node: ast.AST) -> Iterator[tuple[str, list[ast.stmt]]]:
    for field in ("body", "orelse") if isinstance(node, ast.stmt | ast.match_case) else ():
        if lines := getattr(node, field, []):
            yield field, lines


def token_edits(
    node: Any, relatives: Mapping[str, Sequence[str]], operators: Mapping[type, list[type]]
) -> Iterator[Edit]:
    """Another operator, the next number, or a name's relative, in this one node."""

    def each(field: str, values: Any) -> Iterator[Edit]:
        return (Edit(node.lineno, [(node, field, value)]) for value in values)

    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from each("op", (other() for other in operators.get(type(node.op), [])))
    if isinstance(node, ast.Compare):
        for at, operator in enumerate(ops := node.ops):
            others = operators.get(type(operator), [])
            yield from each("ops", ([*ops[:at], other(), *ops[at + 1 :]] for other in others))
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield from each("value", [not node.value])
    elif isinstance(node, ast.Constant) and isinstance(node.value, int):
        yield from each("value", [node.value + 1, node.value - 1])
    if isinstance(node, ast.Attribute):
        yield from each("attr", relatives.get(node.attr, []))
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield from each("id", relatives.get(node.id, []))


def line_edits(node: Any) -> Iterator[Edit]:
    """A test that is always or never met, a line dropped, or two lines swapped, in this node."""
    if isinstance(node, ast.If):
        yield from (Slot(node, "test", node.test).edit(ast.Constant(on)) for on in (True, False))
    for field, lines in blocks(node):
        has_docstring = isinstance(node, ast.FunctionDef) and ast.get_docstring(node)
        for at in range(bool(has_docstring), len(lines)):
            yield Slot(node, field, lines[at]).edit(ast.Pass())
            if at + 1 < len(lines) and not isinstance(node, ast.ClassDef):
                swapped = [*lines[:at], lines[at + 1], lines[at], *lines[at + 2 :]]
                says = LOOK_AT_THE_ORDER.format(lines[at].lineno, lines[at + 1].lineno)
                yield Edit(lines[at].lineno, [(node, field, swapped)], says)


def indent_edits(node: Any) -> Iterator[Edit]:
    """Lines that move into the block above them, or out of their own; `if` for `elif`, and back."""
    for field, lines in blocks(node):
        for at, statement in enumerate(lines):
            before, after = lines[: at + 1], lines[at + 1 :]
            *_, (last, inside) = [("", []), *blocks(statement)]
            if not inside or isinstance(statement, ast.FunctionDef | ast.ClassDef):
                continue
            for count in range(1, len(after) + 1):
                moves = [
                    (statement, last, inside + after[:count]),
                    (node, field, before + after[count:]),
                ]
                yield Edit(after[0].lineno, moves, LOOK_AT_THE_INDENT.format(after[0].lineno))
            for kept in range(last == "body", len(inside)):
                moves = [
                    (statement, last, inside[:kept]),
                    (node, field, before + inside[kept:] + after),
                ]
                line, is_elif = inside[kept].lineno, inside[kept].col_offset == statement.col_offset
                yield Edit(line, moves, "" if is_elif else LOOK_AT_THE_INDENT.format(line))
            chain = statement
            while isinstance(chain, ast.If) and [type(one) for one in chain.orelse] == [ast.If]:
                chain = chain.orelse[0]
            if (
                isinstance(chain, ast.If)
                and not chain.orelse
                and after
                and type(after[0]) is ast.If
            ):
                yield Edit(
                    after[0].lineno,
                    [(chain, "orelse", after[:1]), (node, field, before + after[1:])],
                )


def branch_edits(node: Any) -> Iterator[Edit]:
    """An `elif` or an `else` that moves from this `if` to one inside it, or the other way."""
    inner = node.body[-1] if isinstance(node, ast.If) else None
    while isinstance(inner, ast.If):
        if bool(node.orelse) != bool(inner.orelse):
            old, new = (node, inner) if node.orelse else (inner, node)
            first = old.orelse[0]
            is_elif = first.col_offset == old.col_offset
            above = max(first.lineno - 1, (old.body[-1].end_lineno or 0) + 1)
            line, word = (first.lineno, "elif") if is_elif else (above, "else")
            says = (
                f"Look at how far the `{word}` on line {line} is indented, with the lines under "
                "it: that decides which `if` it belongs to."
            )
            yield Edit(line, [(new, "orelse", old.orelse), (old, "orelse", [])], says)
        inner = (inner.orelse or inner.body)[-1]


def counter_edits(loop: ast.While) -> Iterator[Edit]:
    """It may lack the line that counts."""
    last = Slot(loop, "body", loop.body[-1])
    for name, sign in product(dict.fromkeys(s.node.id for s in slots(loop, ast.Name)), "+-"):
        if name in ast.unparse(loop.test):
            counting = last.edit(last.node, *ast.parse(f"{name} {sign}= 1").body)
            yield counting._replace(line=loop.lineno, adds_a_line="in the loop that starts at")


def expression_edits(slot: Slot) -> Iterator[Edit]:
    """A `not`, a minus or a 1 more or less; one half alone; two things the other way round."""
    parent, field, node = slot
    if isinstance(node, ast.Expr):
        yield slot.edit(ast.Return(node.value))
    if isinstance(node, ast.Assign) and not isinstance(node.targets[0], ast.Tuple):
        yield slot.edit(ast.AugAssign(node.targets[0], ast.Add(), node.value))  # type: ignore[arg-type]
    if isinstance(node, ast.AugAssign):
        yield slot.edit(ast.Assign([node.target], node.value))
    if isinstance(node, ast.While):
        yield from counter_edits(node)
    if isinstance(node, ast.Return | ast.Break | ast.Continue | ast.Pass):
        yield from map(slot.edit, [ast.Return(), ast.Break(), ast.Continue()])
    if not isinstance(node, ast.expr) or not isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
        return
    if field == "test" or isinstance(parent, ast.BoolOp | ast.Return):
        yield slot.edit(ast.UnaryOp(ast.Not(), node))
    if isinstance(node, ast.UnaryOp):
        yield slot.edit(node.operand)
    if isinstance(node, ast.BinOp):
        yield from map(slot.edit, [node.left, node.right])
    if isinstance(node, ast.BoolOp):
        yield from map(slot.edit, node.values)
    if isinstance(node, ast.Call) and len(node.args) == 1:
        yield slot.edit(node.args[0])
    if isinstance(node, ast.List):
        yield slot.edit(ast.Tuple(node.elts, ast.Load()))
    if isinstance(node, ast.Tuple):
        yield slot.edit(ast.List(node.elts, ast.Load()))
    if isinstance(node, ast.Constant) and type(node.value) is int:
        yield slot.edit(ast.Constant(-node.value))
    if isinstance(node, ast.Name | ast.Attribute) and field in ("args", "slice", "comparators"):
        yield from (
            slot.edit(ast.BinOp(node, op, ast.Constant(1))) for op in (ast.Add(), ast.Sub())
        )
    for name in ("args", "elts"):
        if isinstance(items := getattr(node, name, None), list) and len(items) == 2:
            yield Edit(node.lineno, [(node, name, items[::-1])])
