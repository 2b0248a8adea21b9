"""Loading a source as a module, one statement at a time, so that a bad line costs only itself."""

import __future__

import ast
import copy
import inspect
import sys
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache, partial
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from sandlab.program import statements
from sandlab.program.assembly import Origin, Source
from sandlab.program.cells import is_blank
from sandlab.support.errors import crash_fault
from sandlab.support.faults import Fault

ASSEMBLED = "<sandlab assembly>"
MISSING: Any = object()

# Runs the statement from this origin, and returns what went wrong, if anything did.
Execute = Callable[[Origin, Callable[[], None]], Fault | None]


class Problem(NamedTuple):
    """A statement that did not load, and the names that are missing because of it."""

    origin: Origin
    names: set[str]
    fault: Fault
    error: BaseException | None = None


class Program(ExitStack):
    """A loaded module. Closing it undoes whatever `put` changed."""

    def __init__(self, name: str, top_names: frozenset[str]) -> None:
        super().__init__()
        self.top_names = top_names  # those that the assignment asks for
        self.module = ModuleType(name)
        self.space = vars(self.module)
        self.problems: list[Problem] = []
        self._error: Exception | None = None

    def find(self, part: str) -> Any:
        """A part such as "Particle.fall", or MISSING. A constant may stand in a class."""
        name, _, member = part.partition(".")
        value = self.space.get(name, MISSING)
        for cls in self.classes() if value is MISSING else []:
            value = getattr(cls, name, value)
        if not member or value is MISSING:
            return value
        found = getattr(value, member, MISSING)
        return MISSING if found is getattr(object, member, MISSING) else found

    def has(self, part: str) -> bool:
        return self.find(part) is not MISSING

    def __getitem__(self, part: str) -> Any:
        value = self.space[part] if part in self.space else self.find(part)
        if value is MISSING:
            raise NameError(f"name {part!r} is not defined")
        return value

    def classes(self) -> list[type]:
        values = (self.space.get(name) for name in sorted(self.top_names))
        return [value for value in values if isinstance(value, type)]

    def names(self) -> dict[str, Any]:
        """The assignment's top-level names that this program has."""
        space = self.space
        found = ((n, space[n] if n in space else self.find(n)) for n in self.top_names)
        return {name: value for name, value in found if value is not MISSING}

    def put(self, part: str, value: Any, undo: ExitStack | None = None) -> None:
        name, _, member = part.partition(".")
        if member:
            owners = [self[name]]
        else:
            self.space[name] = value
            owners = [cls for cls in self.classes() if name in vars(cls)]
        for owner in owners:
            attribute = member or name
            before = vars(owner).get(attribute, MISSING)
            setattr(owner, attribute, value)
            (undo or self).callback(_set_back, owner, attribute, before)

    def load(
        self, source: Source, run: Execute, after: Callable[[set[str]], None] | None = None
    ) -> None:
        """`after` hears which names each statement bound."""
        sys.modules[self.module.__name__] = self.module  # dataclasses look themselves up there
        for cell in source.cells:
            cell.show_in_tracebacks()
        for node in _statements(source):
            origin = source.origin(node.lineno)
            if origin is None:
                continue
            names = statements.binds(node)
            self._error = None
            if fault := run(origin, partial(self._execute, source, node)):
                self.problems.append(Problem(origin, _names_within(node), fault, self._error))
            if after:
                after(names)

    def _execute(self, source: Source, node: ast.stmt) -> None:
        try:
            exec(_compiled(source, node), self.space)
        except Exception as error:
            is_class = isinstance(node, ast.ClassDef) and not isinstance(error, MemoryError)
            line = _line_at_fault(error, node.name) if is_class else 0  # type: ignore[attr-defined]
            if not (line and (origin := source.origin(line))):
                self._error = error
                raise
            # The rest of the class need not go down with one member.
            assert isinstance(node, ast.ClassDef)
            member = next((m for m in node.body if line <= (m.end_lineno or 0)), node.body[-1])
            own = statements.binds(member)
            names = own | {f"{node.name}.{name}" for name in own}
            self.problems.append(Problem(origin, names, load_fault(origin, error), error))
            self._execute(source, _keeping(node, lambda other: other is not member))


def _set_back(owner: type, attribute: str, value: Any) -> None:
    if value is MISSING:
        delattr(owner, attribute)
    else:
        setattr(owner, attribute, value)


def load_fault(origin: Origin, error: BaseException) -> Fault:
    return placed(origin, crash_fault(error, origin[0].filename, guess=False))


def placed(origin: Origin, fault: Fault) -> Fault:
    """The fault, as one of the statement that was being loaded."""
    cell, number = origin
    fault = fault._replace(tried="This happened while your code was being loaded.")
    if fault.place:
        return fault
    line = cell.lines[number - 1].strip()
    return fault._replace(place=f"{cell.label}, line {number}", line=line, number=number)


def run_ours(origin: Origin, execute: Callable[[], None]) -> None:
    """The Execute for code that we trust."""
    execute()


def _names_within(node: ast.stmt) -> set[str]:
    names = set(statements.binds(node))
    if isinstance(node, ast.ClassDef):
        for member in node.body:
            names |= {f"{node.name}.{name}" for name in statements.binds(member)}
    return names


def _line_at_fault(error: BaseException, inside: str) -> int:
    """The line of the source at which the body of this class stopped; or 0."""
    for frame, line in traceback.walk_tb(error.__traceback__):
        if (frame.f_code.co_filename, frame.f_code.co_name) == (ASSEMBLED, inside):
            return line or 0
    return 0


def _keeping(node: ast.stmt, keep: Callable[[ast.stmt], bool]) -> ast.stmt:
    if not isinstance(node, ast.ClassDef):
        return node
    smaller = copy.copy(node)
    smaller.body = [m for m in node.body if keep(m)] or [ast.copy_location(ast.Pass(), node)]
    return smaller


@lru_cache(maxsize=64)
def _statements(source: Source) -> list[ast.stmt]:
    body = ast.parse(source.text).body
    return [_keeping(node, lambda m: not is_blank(m)) for node in body if not is_blank(node)]


@lru_cache(maxsize=1024)
def _compiled(source: Source, node: ast.stmt) -> CodeType:
    futures = [n for n in _statements(source) if getattr(n, "module", "") == "__future__"]
    lazy = any("annotations" in statements.binds(future) for future in futures)
    flags = __future__.annotations.compiler_flag if lazy else 0
    module, origin = ast.Module([node], []), source.origin(node.lineno)
    if origin is None or isinstance(node, ast.ClassDef):  # A class's body is from many cells.
        return _relocated(compile(module, ASSEMBLED, "exec", flags, dont_inherit=True), source)
    ast.increment_lineno(module, shift := origin[1] - node.lineno)
    try:
        return compile(module, origin[0].filename, "exec", flags, dont_inherit=True)
    finally:
        ast.increment_lineno(module, -shift)


def _relocated(code: CodeType, source: Source) -> CodeType:
    """Give each function its own cell's name and line numbers, for tracebacks."""
    constants = [_relocated(c, source) if isinstance(c, CodeType) else c for c in code.co_consts]
    code = code.replace(co_consts=tuple(constants))
    origin = source.origin(code.co_firstlineno)
    is_function = code.co_flags & inspect.CO_OPTIMIZED  # not a module's or a class's body
    if origin is None or not is_function:
        return code
    return code.replace(co_filename=origin[0].filename, co_firstlineno=origin[1])
