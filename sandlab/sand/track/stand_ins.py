"""Running a cell alone, with stand-ins for the names that other cells gave it."""

import ast
import builtins
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Any

from sandlab.checker import Cell

CALL = "_sandlab_call"


class Unseen:
    """A value from another cell. Whatever is made from it is unseen too."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _itself(self, *arguments: Any, **named: Any) -> "Unseen":
        return self

    __call__ = __getitem__ = __setitem__ = __lt__ = __le__ = __gt__ = __ge__ = __neg__ = _itself

    def __getattr__(self, name: str) -> "Unseen":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __iter__(self) -> Iterator["Unseen"]:
        yield self

    def __index__(self) -> int:
        return 0

    def __format__(self, spec: str) -> str:
        return self._name


for _name in ("add", "sub", "mul", "truediv", "floordiv", "mod", "pow"):
    setattr(Unseen, f"__{_name}__", Unseen._itself)
    setattr(Unseen, f"__r{_name}__", Unseen._itself)


def run_alone(cell: Cell, names: dict[str, Any], takes_unseen: list[Any]) -> list[str]:
    """Returns the names that were stood in for. Only `takes_unseen` is ever handed a stand-in."""

    def call(function: Any, /, *arguments: Any, **named: Any) -> Any:
        unseen = [one for one in (*arguments, *named.values()) if isinstance(one, Unseen)]
        is_the_cells = getattr(function, "__globals__", None) is space
        if unseen and not is_the_cells and function not in takes_unseen:
            return unseen[0]
        return function(*arguments, **named)

    elsewhere = _Elsewhere(_misspelt(cell, names))
    space = names | {"__builtins__": elsewhere, CALL: call}
    tree = ast.fix_missing_locations(_Calls().visit(ast.parse("\n".join(cell.lines))))
    exec(compile(tree, cell.filename, "exec", dont_inherit=True), space)
    return list(elsewhere.unseen)


class _Elsewhere(dict[str, Any]):
    """The builtins, which is where Python looks last for a name."""

    def __init__(self, misspelt: set[str]) -> None:
        super().__init__(vars(builtins))
        self.misspelt = misspelt
        self.unseen: dict[str, Unseen] = {}

    def __missing__(self, name: str) -> Unseen:
        if name in self.misspelt:
            raise KeyError(name)
        return self.unseen.setdefault(name, Unseen(name))


def _misspelt(cell: Cell, known: dict[str, Any]) -> set[str]:
    """Names that are nearly a known function's, or nearly one that the cell sets and never uses."""
    nodes = list(ast.walk(cell.tree))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
    unused = {name.id for name in names} - read
    called = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    return {
        name
        for name in read
        if get_close_matches(name, [*unused, *(known if name in called else ())], cutoff=0.8)
    }


class _Calls(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.Call:
        self.generic_visit(node)
        if node.args or node.keywords:  # A bare `super()` has to be called where it stands.
            node.func, node.args = ast.Name(CALL, ast.Load()), [node.func, *node.args]
        return node
