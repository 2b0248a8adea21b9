"""Probes in a cell's functions, which note the lines that run and what each comparison is given.

Not `sys.settrace`: that sees no values, and the limits on a learner's code may be using it.
"""

import __future__

import ast
import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import CodeType, FunctionType
from typing import Any

from sandlab.checker.edits import expression
from sandlab.program.cells import Cell, first_line, is_constant, room_to_recurse
from sandlab.program.loading import Program
from sandlab.program.statements import Function
from sandlab.support.objects import functions_of

NAME = "__sandlab_probes__"
Listener = Callable[[ast.Compare, Any, Any], None]


class Probes:
    def __init__(self, cell: Cell, on_comparison: Listener) -> None:
        self._cell, self._on_comparison = cell, on_comparison
        self._tree = ast.parse("\n".join(cell.lines))
        self._comparisons = [n for n in ast.walk(self._tree) if isinstance(n, ast.Compare)]
        self._lefts: dict[int, Any] = {}
        self._lines_run: set[int] = set()
        self._probed: set[int] = set()  # the first lines of the functions

    def line(self, number: int) -> None:
        self._lines_run.add(number)

    def left(self, index: int, value: Any) -> Any:
        self._lefts[index] = value
        return value

    def right(self, index: int, value: Any) -> Any:
        self._on_comparison(self._comparisons[index], self._lefts[index], value)
        return value

    def never_run(self) -> Iterator[tuple[ast.AST, ast.stmt]]:
        """Each such statement in order, after the `def`, `if` or the like that holds it."""
        functions = (n for n in ast.walk(self._cell.tree) if isinstance(n, Function))
        found = [
            (holder, statement)
            for function in functions
            if first_line(function) in self._probed
            for holder, block in _blocks(function)
            for statement in block
            if statement.lineno not in self._lines_run
            and not (is_constant(statement) or isinstance(statement, ast.Pass | ast.Raise))
        ]
        return iter(sorted(found, key=lambda pair: pair[1].lineno))

    @contextmanager
    def put_into(self, program: Program) -> Iterator[None]:
        probed = {(code.co_name, code.co_firstlineno): code for code in self._compiled()}
        swaps = {}
        for function in _functions(program):
            old = function.__code__
            new = probed.get((old.co_name, old.co_firstlineno))
            if new and (old.co_filename, old.co_freevars) == (new.co_filename, new.co_freevars):
                swaps[function] = old, new
                self._probed.add(old.co_firstlineno)
        program.space[NAME] = self
        with ExitStack() as undo:
            for function, (old, new) in swaps.items():
                undo.callback(setattr, function, "__code__", old)
                function.__code__ = new
            yield

    def _compiled(self) -> Iterator[CodeType]:
        for index, node in enumerate(self._comparisons):
            node.left = _call("left", index, node.left, node.left)
            node.comparators[0] = _call("right", index, node.comparators[0], node.comparators[0])
        for holder, block in list(_blocks(self._tree)):
            if holder is not self._tree:
                probes = [ast.copy_location(ast.Expr(_call("line", s.lineno, s)), s) for s in block]
                block[:] = [one for pair in zip(probes, block, strict=True) for one in pair]
        flags = __future__.annotations.compiler_flag
        with room_to_recurse():
            waiting = [compile(self._tree, self._cell.filename, "exec", flags, dont_inherit=True)]
        while waiting:
            yield (code := waiting.pop())
            waiting += [one for one in code.co_consts if isinstance(one, CodeType)]


def _blocks(tree: ast.AST) -> Iterator[tuple[ast.AST, list[ast.stmt]]]:
    for node in ast.walk(tree):
        for _, value in ast.iter_fields(node):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                yield node, value


def _call(probe: str, number: int, place: ast.AST, *values: ast.expr) -> ast.Call:
    call: Any = expression(f"{NAME}.{probe}({number})")
    for node in ast.walk(call):
        ast.copy_location(node, place)
    call.args += values
    return call


def _functions(program: Program) -> Iterator[FunctionType]:
    for value in list(program.space.values()):
        for function in functions_of(value) if isinstance(value, type) else [value]:
            if isinstance(function, FunctionType):
                yield from (
                    f for f in {function, inspect.unwrap(function)} if inspect.isfunction(f)
                )
