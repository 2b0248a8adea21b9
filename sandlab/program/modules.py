"""A program in several modules, as files that load one after another into a single module."""

import ast
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from sandlab.program import statements
from sandlab.program.cells import Cell
from sandlab.program.salvage import salvaged
from sandlab.program.statements import Import

THIS_MODULE = '__import__("sys").modules[__name__]'
DEFINITION = ast.FunctionDef | ast.ClassDef | ast.Assign | ast.AnnAssign

Modules = Mapping[str, Cell]  # by the name that imports each


def _tree(cell: Cell) -> ast.Module:
    readable, _ = salvaged(cell)
    return ast.Module([], []) if readable.syntax_fault() else readable.tree


def _imported(node: ast.AST, names: Collection[str]) -> Iterator[tuple[ast.alias, str, bool]]:
    """What an import takes from these modules: each name, its module, and whether it is that."""
    if not isinstance(node, Import):
        return
    source = getattr(node, "module", None) or ""
    for alias in node.names:
        path = f"{source}.{alias.name}".strip(".").split(".")
        if path[0] not in sys.stdlib_module_names or path[0] in names:
            if source and path[-2] in names:
                yield alias, path[-2], False
            elif path[-1] in names:
                yield alias, path[-1], True


def with_imports(name: str, modules: Modules) -> list[str]:
    """The module and those that it imports, in an order in which they can load."""
    ordered: list[str] = []
    seen: set[str] = set()

    def visit(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for node in _tree(modules[name]).body:
                for _, other, _ in _imported(node, modules):
                    visit(other)
            ordered.append(name)

    visit(name)
    for name in ordered:  # An import in a function or under an `if` can wait.
        for node in ast.walk(_tree(modules[name])):
            for _, other, _ in _imported(node, modules):
                visit(other)
    return ordered


def joined(modules: Modules) -> list[Cell]:
    """Their imports of each other become plain names. Every line keeps its number."""
    cells = []
    taken: dict[str, str] = {}  # each top-level name's first definition
    for name, cell in modules.items():
        lines, tree = cell.text.split("\n"), _tree(cell)
        for node in ast.walk(tree):
            if local := {alias: is_module for alias, _, is_module in _imported(node, modules)}:
                _rewrite(lines, node, local)  # type: ignore[arg-type]
        text = "\n".join(lines)
        own = {
            n: ast.dump(s)
            for s in tree.body
            if isinstance(s, DEFINITION)
            for n in statements.binds(s)
        }
        for clash in sorted(n for n in own if taken.setdefault(n, own[n]) != own[n]):
            text = re.sub(rf"(?<![\w.]){clash}\b", f"{clash}_{name}", text)
        cells.append(replace(cell, text=text))
    return cells


def _rewrite(lines: list[str], node: Import, local: Mapping[ast.alias, bool]) -> None:
    new = []
    for alias in node.names:
        if alias not in local:
            new.append(ast.unparse(type(node)(**{**vars(node), "names": [alias]})))
        elif local[alias]:
            *packages, name = (alias.asname or alias.name).split(".")
            new += [f"{one} = {THIS_MODULE}" for one in [*packages, name]]
        elif alias.asname:
            new.append(f"{alias.asname} = {alias.name}")
    first, last = node.lineno - 1, (node.end_lineno or 0) - 1
    line = (
        lines[first][: node.col_offset]
        + ("; ".join(new) or "pass")
        + lines[last][node.end_col_offset :]
    )
    lines[first : last + 1] = [line, *[""] * (last - first)]
