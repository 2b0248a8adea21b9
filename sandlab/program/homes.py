"""In a program of several files: where a name is defined, and which files have imported it."""

import ast
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from sandlab.program import statements
from sandlab.program.cells import Cell
from sandlab.program.imports import Layout, main_first, sure_imports


class Binding(NamedTuple):
    file: str
    name: str


@lru_cache(maxsize=32)
def homes_of(cells: tuple[Cell, ...]) -> "Homes":
    return Homes(main_first(cells))


class Homes:
    def __init__(self, cells: Sequence[Cell]) -> None:
        """Where files differ on what a name means, the earliest of these decides."""
        self._cells = {cell.name: cell for cell in cells}
        self._layout = Layout(self._cells)
        self._homes: dict[str, Binding | None] = {}
        self._holders: dict[str, list[Binding]] = {}

    def home(self, name: str) -> Binding | None:
        """The definition that the program means by this name."""
        if name not in self._homes:
            found = (self._definition(Binding(file, name), set()) for file in self._cells)
            self._homes[name] = next(filter(None, found), None)
        return self._homes[name]

    def holders(self, name: str) -> list[Binding]:
        """That definition, and each import of it, under any name. With none, every file."""
        if name not in self._holders:
            home = self.home(name)
            if home is None:
                return [Binding(file, name) for file in self._cells]
            nodes = [node for cell in self._cells.values() for node in ast.walk(cell.tree)]
            names = {name, home.name} | {
                n.asname for n in nodes if isinstance(n, ast.alias) and n.asname
            }
            bindings = [Binding(file, one) for file in self._cells for one in sorted(names)]
            self._holders[name] = [b for b in bindings if self._definition(b, set()) == home]
        return self._holders[name]

    def _definition(self, binding: Binding, seen: set[Binding]) -> Binding | None:
        if binding in seen:
            return None
        seen.add(binding)
        body = self._cells[binding.file].tree.body
        for top in reversed(body):
            imports = [node for node in sure_imports(top) if isinstance(node, ast.ImportFrom)]
            for node in reversed(imports):
                for source in self._sources(binding, node):
                    if found := self._definition(source, seen):
                        return found
            if binding.name in statements.binds(top) and not statements.is_main_guard(top):
                return binding
        is_set_by_a_function = any(binding.name in statements.declares_global(top) for top in body)
        return binding if is_set_by_a_function else None

    def _sources(self, binding: Binding, node: ast.ImportFrom) -> list[Binding]:
        """What this import would take the name from."""
        target = self._layout.target(binding.file, node.module or "", node.level)
        if target is None or target.module not in self._layout.files:
            return []
        file = self._layout.files[target.module]
        if node.names[0].name == "*":
            return [Binding(file, binding.name)] if self._is_public(file, binding.name) else []
        return [Binding(file, a.name) for a in node.names if binding.name == (a.asname or a.name)]

    def _is_public(self, file: str, name: str) -> bool:
        lists = [
            node for node in self._cells[file].tree.body if "__all__" in statements.binds(node)
        ]
        if not lists:
            return not name.startswith("_")
        return any(getattr(node, "value", None) == name for one in lists for node in ast.walk(one))
