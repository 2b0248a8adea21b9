"""Python slips that can spoil any task. They are looked for only in code that has failed."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sandlab.checker.track import Track
from sandlab.checker.trial import Finding
from sandlab.program.cells import Cell, first_line, is_blank
from sandlab.program.statements import Function

ROUND_NUMBERS = (3, 5, 10, 20, 100, 1000)


class Suspect(NamedTuple):
    function: Function
    finding: Finding
    methods: set[str]  # of the whole assignment

    def nodes(self, kind: Any) -> Iterator[Any]:
        return (node for node in ast.walk(self.function) if isinstance(node, kind))


Slip = Callable[[Suspect], Iterator[str]]


def advice(function: Any, cells: Sequence[Cell], finding: Finding, track: Track) -> str:
    code = getattr(function, "__code__", None)
    cell = next((cell for cell in cells if code and cell.filename == code.co_filename), None)
    if code is None or cell is None:
        return ""
    for node in ast.walk(cell.tree):
        if isinstance(node, Function) and first_line(node) == code.co_firstlineno:
            methods = {part.partition(".")[2] for part in track.introduced}
            suspect = Suspect(node, finding, methods)
            slips = [*SLIPS, *getattr(track.checks, "SLIPS", [])]
            return next((text for slip in slips for text in slip(suspect)), "")
    return ""


def _is_constant_name(node: ast.expr) -> bool:
    return getattr(node, "attr", getattr(node, "id", "")).isupper()


def blank_left(suspect: Suspect) -> Iterator[str]:
    for node in suspect.nodes(ast.Constant):
        if is_blank(node):
            yield f"Line {node.lineno} still has a `...` that is waiting for your code."


def missing_self(suspect: Suspect) -> Iterator[str]:
    function, error = suspect.function, suspect.finding.error
    first = function.args.args[0].arg if function.args.args else ""
    miscounted = isinstance(error, TypeError) and f"{function.name}() takes" in str(error)
    if miscounted and first not in ("self", "cls"):
        yield (
            f"Python hands a method its own object first, so the `def` on line {function.lineno} "
            "needs `self` as its first parameter."
        )
    if function.name == "__init__" and isinstance(error, AttributeError):
        for node in suspect.nodes(ast.Name):
            if isinstance(node.ctx, ast.Store) and node.id == error.name:
                yield (
                    f"Line {node.lineno} sets a plain variable, which is gone when the method "
                    "ends. What belongs to the object is written with `self.` in front."
                )


def missing_return(suspect: Suspect) -> Iterator[str]:
    yours = suspect.finding.yours
    returns = any(node.value for node in suspect.nodes(ast.Return))
    got_none = "None" in yours.odds if yours else "NoneType" in str(suspect.finding.error)
    case = suspect.finding.case
    asked_for = case and f".{suspect.function.name}(" in case.code.rpartition("\n")[2]
    if asked_for and got_none and not returns:
        yield (
            f"`{suspect.function.name}` has no `return`, so it gives back `None`. "
            "Working a value out, or printing it, does not hand it back."
        )


def or_with_a_constant(suspect: Suspect) -> Iterator[str]:
    for node in suspect.nodes(ast.BoolOp):
        if any(map(_is_constant_name, node.values[1:])):
            yield (
                f"On line {node.lineno}, `x == A or B` means `(x == A) or B`, and `B` alone "
                "always counts as true. Each side needs a comparison of its own."
            )


def method_not_called(suspect: Suspect) -> Iterator[str]:
    used_as_is = [node.value for node in suspect.nodes(ast.Expr | ast.Return)]
    used_as_is += [node.test for node in suspect.nodes(ast.If)]
    used_as_is += [node.elt for node in suspect.nodes(ast.ListComp)]
    for node in used_as_is:
        if isinstance(node, ast.Attribute) and node.attr in suspect.methods:
            yield (
                f"Line {node.lineno} names `{node.attr}` but does not call it. "
                "A call has parentheses, with the arguments inside."
            )


def comparison_for_assignment(suspect: Suspect) -> Iterator[str]:
    for node in suspect.nodes(ast.Expr):
        if isinstance(node.value, ast.Compare):
            yield f"Line {node.lineno} asks a question with `==`. To set a value, use one `=`."


def randint_includes_its_end(suspect: Suspect) -> Iterator[str]:
    if not (suspect.finding.only_the_odds or isinstance(suspect.finding.error, IndexError)):
        return
    for node in suspect.nodes(ast.Call):
        if ast.unparse(node.func).endswith("randint") and len(node.args) == 2:
            low, high = map(ast.unparse, node.args)
            is_round = high.isdecimal() and int(high) in ROUND_NUMBERS
            if low == "0" and (is_round or (high.startswith("len(") and high.endswith(")"))):
                yield (
                    f"Unlike `range`, `randint` includes its upper end, so the one on line "
                    f"{node.lineno} has one more value than you might think."
                )


SLIPS: list[Slip] = [
    blank_left,
    missing_self,
    or_with_a_constant,
    method_not_called,
    missing_return,
    comparison_for_assignment,
    randint_includes_its_end,
]
