"""A piece of a learner's writing: one task cell, or one whole file."""

import ast
import linecache
import warnings
from dataclasses import dataclass
from functools import cached_property, lru_cache

from sandlab.course import statements
from sandlab.course.statements import Function

WHOLE_FILE = 0
MOST_CODE = 1_000_000
MOST_MAGICS = 50  # each costs another parse of the cell


@dataclass(frozen=True)
class Cell:
    task: int  # or WHOLE_FILE
    text: str  # a cell's begins with its %%task line, so that line numbers match the screen
    name: str = ""  # of the file, or of a named cell such as `%%task 20 oil`
    ours: bool = False

    @property
    def label(self) -> str:
        return self.name if self.task == WHOLE_FILE else f"task {self.task} {self.name}".strip()

    @property
    def filename(self) -> str:
        return f"<sandlab {self.label}>" if self.ours else f"<{self.label}>"

    @cached_property
    def lines(self) -> list[str]:
        """The text as Python, with Jupyter's `%magic` and `!shell` lines made harmless."""
        lines = self.text.split("\n")
        for _ in range(0 if self.task == WHOLE_FILE else MOST_MAGICS):
            try:
                _parse("\n".join(lines), self.filename)
                break
            except SyntaxError as error:
                number = min(error.lineno or 1, len(lines)) - 1
                code = lines[number].lstrip()
                if not code.startswith(("%", "!")):
                    break
                indent = lines[number].removesuffix(code)
                lines[number] = f"{indent}pass  # {code}" if indent else f"# {code}"
        return lines

    @cached_property
    def tree(self) -> ast.Module:
        """Raises SyntaxError."""
        return _parse("\n".join(self.lines), self.filename)

    def syntax_error(self) -> SyntaxError | None:
        try:
            self.tree  # noqa: B018
        except SyntaxError as error:
            return error
        return None

    def show_in_tracebacks(self) -> None:
        lines = [line + "\n" for line in self.text.split("\n")]
        linecache.cache[self.filename] = (len(self.text), None, lines, self.filename)


def _parse(text: str, filename: str) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text, filename)
            # Some errors, such as `return` outside a function, only show on compiling.
            compile(tree, filename, "exec", dont_inherit=True)
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(f"Python cannot read this code ({error})") from None
    return tree


def is_blank(node: ast.AST) -> bool:
    """Is this a `...`, or a function that holds nothing but that and a docstring?"""
    if isinstance(node, Function):
        only_constants = all(is_constant(statement) for statement in node.body)
        return only_constants and any(map(is_blank, node.body))
    value = node.value if isinstance(node, ast.Expr) else node
    return isinstance(value, ast.Constant) and value.value is Ellipsis


def is_constant(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def first_line(statement: ast.stmt) -> int:
    return min(node.lineno for node in [statement, *getattr(statement, "decorator_list", [])])


@lru_cache(maxsize=256)
def parts_written(cell: Cell) -> set[str]:
    """The names that a cell defines, such as "LIFESPANS", "Particle" and "Particle.fall"."""
    parts: set[str] = set()
    for node in cell.tree.body:
        parts |= statements.binds(node)
        if isinstance(node, ast.ClassDef):
            names = {n for m in node.body if not is_blank(m) for n in statements.binds(m)}
            parts |= {f"{node.name}.{name}" for name in names} | set(filter(str.isupper, names))
    return parts
