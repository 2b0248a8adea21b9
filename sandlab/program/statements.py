"""What a statement binds, changes and reads: enough to tell definitions from scratch code."""

import ast
import symtable
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = Function | ast.ClassDef
Import = ast.Import | ast.ImportFrom

CHANGING_METHODS = {"update", "append", "extend", "add", "setdefault", "insert", "pop", "remove"}


def _outside_functions(statement: ast.stmt, into_classes: bool = False) -> Iterator[ast.AST]:
    """The nodes that run when the statement itself does."""
    waiting: list[Any] = [statement]
    while waiting:
        yield (node := waiting.pop())
        if isinstance(node, Function):
            waiting += filter(
                None, [*node.decorator_list, *node.args.defaults, *node.args.kw_defaults]
            )
        elif isinstance(node, ast.comprehension):
            waiting += [node.iter, *node.ifs]
        elif not isinstance(node, ast.Lambda if into_classes else ast.Lambda | ast.ClassDef):
            waiting += ast.iter_child_nodes(node)


def copied(node: Any) -> Any:
    """Not `deepcopy`: IPython's tracebacks hang whole other trees on nodes that all trees share."""
    if isinstance(node, list):
        return list(map(copied, node))
    if not isinstance(node, ast.AST):
        return node
    fields = {name: copied(value) for name, value in ast.iter_fields(node)}
    return ast.copy_location(type(node)(**fields), node)


@lru_cache(maxsize=2048)
def binds(statement: ast.stmt) -> set[str]:
    names: set[str] = set()
    for node in _outside_functions(statement):
        if isinstance(node, Definition):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


@lru_cache(maxsize=2048)
def changes(statement: ast.stmt) -> set[str]:
    """The names whose value it alters in place, as `TABLE[key] = value` does."""
    targets: list[ast.expr] = []
    for node in _outside_functions(statement):
        if isinstance(node, ast.Attribute | ast.Subscript) and (
            isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in CHANGING_METHODS
        ):
            targets.append(node.value)
    for index, target in enumerate(targets):
        while isinstance(target, ast.Attribute | ast.Subscript):
            targets[index] = target = target.value
    return {target.id for target in targets if isinstance(target, ast.Name)}


@lru_cache(maxsize=2048)
def reads_at_once(statement: ast.stmt) -> set[str]:
    nodes = _outside_functions(statement, into_classes=True)
    return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}


@lru_cache(maxsize=2048)
def reads(statement: ast.stmt) -> frozenset[str]:
    """The global names it can read, now or from inside a function."""
    names: set[str] = set()
    tables = [symtable.symtable(ast.unparse(statement), "<cell>", "exec")]
    while tables:
        table = tables.pop()
        tables += table.get_children()
        symbols = table.get_symbols()
        names |= {s.get_name() for s in symbols if s.is_global() and s.is_referenced()}
    return frozenset(names)


def definitions(statements: Sequence[ast.stmt], wanted: Collection[str]) -> list[ast.stmt]:
    """Imports, functions, classes and constants, and whatever else they rely on.

    `sim = ParticleSimulator(3, 3)` is scratch code, unless some definition reads `sim`.
    """
    touched = {statement: binds(statement) | changes(statement) for statement in statements}
    needed = set(wanted) | {name for names in touched.values() for name in names if name.isupper()}
    kept: set[ast.stmt] = set()
    fresh = {statement for statement in statements if _always_kept(statement)}
    while True:
        kept |= fresh
        needed.update(*map(reads, fresh))
        fresh = {s for s in statements if s not in kept and touched[s] & needed}
        if not fresh:
            return [statement for statement in statements if statement in kept]


def _always_kept(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Assign) and not changes(statement):
        return not reads_at_once(statement)
    return isinstance(statement, Definition | Import)
