"""Many task cells, assembled into one ordinary module."""

import ast
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from sandlab.program import statements
from sandlab.program.cells import Cell, first_line, is_blank, is_constant, room_to_recurse

INDENT = "    "

Origin = tuple[Cell, int]  # a cell and a line in it
Line = tuple[str, Origin | None]


class Clash(NamedTuple):
    """A later cell binds a name that an earlier one needs. The later binding is left out."""

    name: str
    earlier: Cell
    later: Cell
    line: int


@dataclass(eq=False, frozen=True)
class Source:
    """A module's text, and where each of its lines came from."""

    lines: list[Line]
    cells: Sequence[Cell]
    clashes: list[Clash] = field(default_factory=list)
    scratch_code: dict[Cell, list[ast.stmt]] = field(default_factory=dict)

    @property
    def text(self) -> str:
        return "".join(line + "\n" for line, _ in self.lines)

    def origin(self, line: int) -> Origin | None:
        return self.lines[line - 1][1]

    def text_of(self, part: str) -> str:
        """The lines of a class, or of a method such as "Particle.fall". Empty if there is none."""
        node: Any = ast.parse(self.text)
        for name in part.split("."):
            found = [n for n in getattr(node, "body", []) if name in statements.binds(n)]
            if not found:
                return ""
            node = found[-1]
        return "\n".join(line for line, _ in self.lines[first_line(node) - 1 : node.end_lineno])


@dataclass(eq=False)
class _Piece:
    cell: Cell
    node: ast.stmt
    members: list["_Piece"] = field(default_factory=list)  # of a class, from all its cells

    @property
    def position(self) -> tuple[int, int, str, int]:
        return *self.cell.position, self.node.lineno


def whole_files(cells: Sequence[Cell]) -> Source:
    lines: list[Line] = [
        (s, (cell, n)) for cell in cells for n, s in enumerate(cell.lines, start=1)
    ]
    return Source(lines, cells)


def assemble(cells: Sequence[Cell], names: Collection[str]) -> Source:
    """Cells that do not parse are left out. `names` are the assignment's top-level names."""
    return _assemble(tuple(sorted(cells, key=lambda cell: cell.position)), frozenset(names))


@lru_cache(maxsize=32)
@room_to_recurse()
def _assemble(given: tuple[Cell, ...], names: frozenset[str]) -> Source:
    cells = [cell for cell in given if not cell.syntax_fault()]
    kept = set(statements.definitions([node for c in cells for node in c.tree.body], names))
    scratch_code = {c: [node for node in c.tree.body if node not in kept] for c in cells}
    pieces = [_Piece(c, node) for c in cells for node in c.tree.body if node in kept]
    in_use = set(names).union(*map(statements.reads, kept))
    lines: list[Line] = [("from __future__ import annotations", None)]
    clashes: list[Clash] = []
    previous = None
    for piece in _in_loading_order(_merged(pieces, in_use, clashes)):
        lines += [("", None)] * _gap(previous, piece.node, between_definitions=2)
        lines += _class_lines(piece) if _is_class(piece) else _lines(piece.cell, piece.node)
        previous = piece.node
    return Source(lines, cells, clashes, scratch_code)


def _is_class(piece: _Piece) -> bool:
    return isinstance(piece.node, ast.ClassDef)


def _merged(pieces: list[_Piece], in_use: set[str], clashes: list[Clash]) -> list[_Piece]:
    merged: list[_Piece] = []
    owners: dict[str, _Piece] = {}
    for piece in pieces:
        node = piece.node
        if is_blank(node) or getattr(node, "module", "") == "__future__":
            continue
        bound = statements.binds(node)
        if isinstance(node, ast.ClassDef):
            if node.name in owners and _is_class(owners[node.name]):
                _add_members(owners[node.name], piece)
                continue
            _add_members(piece, piece)
        taken = {name for name in bound & owners.keys() if owners[name].cell != piece.cell}
        differing = {n for n in taken if _meaning(n, owners[n].node) != _meaning(n, node)}
        is_nameless = _is_registered(node) and all(_is_registered(owners[n].node) for n in taken)
        if is_nameless and not differing & in_use:
            taken = differing = set()
        if differing & in_use or (differing and isinstance(node, statements.Definition)):
            name = min(differing & in_use or differing)
            clashes.append(Clash(name, owners[name].cell, piece.cell, node.lineno))
        elif not bound or bound != taken - differing or "*" in bound:
            merged.append(piece)
            if not isinstance(node, ast.For):  # A loop's variables are nobody's to keep.
                owners |= dict.fromkeys(bound, piece)
    return merged


def _is_registered(node: ast.stmt) -> bool:
    """By a decorator such as `@flavor("OIL")`. Unless code uses its name, any name will do."""
    marks = node.decorator_list if isinstance(node, statements.Function) else []
    return any(isinstance(mark, ast.Call) and isinstance(mark.func, ast.Name) for mark in marks)


def _meaning(name: str, node: ast.stmt) -> str:
    if isinstance(node, statements.Import):
        # A public name of ours is the same thing, whichever module it is taken from.
        module = re.sub(r"^sandlab\..*", "sandlab", getattr(node, "module", None) or "")
        aliases = [a for a in node.names if (a.asname or a.name.partition(".")[0]) == name]
        return f"{module} {aliases[0].name if module else aliases[0].name.partition('.')[0]}"
    return ast.dump(node)


def _add_members(first: _Piece, reopened: _Piece) -> None:
    assert isinstance(reopened.node, ast.ClassDef)
    for node in reopened.node.body:
        is_docstring = is_constant(node) and not is_blank(node)
        if is_blank(node) or isinstance(node, ast.Pass) or (is_docstring and first.members):
            continue
        member, names = _Piece(reopened.cell, node), statements.binds(node)
        older = [
            other
            for other in first.members
            if names and statements.binds(other.node) == names and other.cell != reopened.cell
        ]
        place = first.members.index(older[0]) if older else len(first.members)
        first.members = [other for other in first.members if other not in older]
        first.members.insert(place, member)


def _in_loading_order(pieces: list[_Piece]) -> list[_Piece]:
    """Imports first, then task order, except that a class waits for what its body reads."""
    ordered: list[_Piece] = []
    seen: set[_Piece] = set()
    touched = {p: statements.binds(p.node) | statements.changes(p.node) for p in pieces}

    def place(piece: _Piece) -> None:
        if piece in seen:
            return
        seen.add(piece)
        for part in [piece, *piece.members]:
            needs = statements.reads_at_once(part.node)
            for other in pieces:
                if other.position < part.position and touched[other] & needs:
                    place(other)
        ordered.append(piece)

    for piece in sorted(pieces, key=lambda p: not isinstance(p.node, statements.Import)):
        place(piece)
    return ordered


def _gap(before: ast.stmt | None, after: ast.stmt, between_definitions: int) -> int:
    if isinstance(before, statements.Definition) or isinstance(after, statements.Definition):
        return between_definitions
    both_imports = isinstance(before, statements.Import) and isinstance(after, statements.Import)
    adjacent = before is not None and after.lineno - 1 == before.end_lineno
    return 0 if both_imports or adjacent else 1


def _class_lines(piece: _Piece) -> list[Line]:
    node = piece.node
    assert isinstance(node, ast.ClassDef)
    header = ast.ClassDef(**{**vars(node), "body": [ast.Pass()]})
    origin = piece.cell, node.lineno
    lines: list[Line] = [(line, origin) for line in ast.unparse(header).splitlines()]
    if piece.members:
        lines.pop()
    previous = None
    for member in piece.members:
        if previous:
            lines += [("", None)] * _gap(previous, member.node, between_definitions=1)
        lines += _lines(member.cell, member.node, INDENT)
        previous = member.node
    return lines


@lru_cache(maxsize=1024)
def _lines(cell: Cell, node: ast.stmt, indent: str = "") -> list[Line]:
    """The statement as it was typed, with the comments above it, at a new indentation."""
    first = first_line(node)
    last = node.end_lineno or first
    margin = cell.lines[node.lineno - 1].encode()[: node.col_offset].decode()
    after = cell.lines[last - 1].encode()[node.end_col_offset :]
    if margin.strip() or after.lstrip().startswith(b";"):  # It shares a line with another.
        return [(indent + line, (cell, first)) for line in ast.unparse(node).splitlines()]
    while first > 2 and cell.lines[first - 2].startswith(margin + "#") and _is_comment(cell, first):
        first -= 1
    inside_strings = {
        number
        for text in ast.walk(node)
        if isinstance(text, ast.Constant | ast.JoinedStr)
        for number in range(text.lineno + 1, (text.end_lineno or 0) + 1)
    }
    lines: list[Line] = []
    for number in range(first, last + 1):
        line = cell.lines[number - 1]
        if number not in inside_strings and line.strip():
            line = indent + line.removeprefix(margin)
        lines.append((line, (cell, number)))
    return lines


def _is_comment(cell: Cell, line_below: int) -> bool:
    """False for a `#` line that is really the end of a string."""
    ends = (getattr(node, "end_lineno", None) for node in ast.walk(cell.tree))
    return line_below - 1 not in ends
