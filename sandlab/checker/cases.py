"""A case: one experiment that the learner's program and the model both run."""

import ast
import textwrap
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from functools import lru_cache
from types import CodeType
from typing import Any

from sandlab.odds.lazy_numbers import settled
from sandlab.program.loading import Program
from sandlab.support import errors
from sandlab.support.pictures import Figure, Tiles

DEEPEST = 5
LONGEST = 4000

_listener: ContextVar[Callable[..., None] | None] = ContextVar("listener", default=None)


class Case:
    tried = "We ran this:"
    code = ""

    def run(self, program: Program) -> Hashable:
        """Do the experiment, and return all that can be seen afterwards."""
        raise NotImplementedError

    def set_up_is_over(
        self,
        board: Callable[[], Tiles | str] | None = None,
        cells: Callable[[], Iterable[Iterable[Any]]] | None = None,
    ) -> None:
        """`run` may call this just before the call that matters: a replay starts there.

        `board` draws things as they stand. `cells` gives the objects behind its tiles, row by
        row, so that a variable that holds one is marked on the board.
        """
        if listener := _listener.get():
            listener(board, cells)

    def accepts(self, expected: Any, yours: Any) -> bool:
        """Is a result that differs from the model's good enough?"""
        return False

    def smaller(self) -> Iterable["Case"]:
        """Simpler cases that might show the same fault."""
        return ()

    def before(self) -> Any:
        """The result if nothing happened, where that can be drawn."""
        return None

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [errors.clipped(str(result)) for result in results]

    def describe(self, result: Any) -> str:
        """What happened, as a clause: "the cell below becomes SAND"."""
        return ""

    def gist(self, result: Any) -> Hashable:
        """The result without the learner's own wording, for comparing with known mistakes."""
        return result

    def kind(self, expected: Mapping[Any, Any]) -> Hashable:
        """When sampling, the first case of each kind gets a large sample."""
        return None

    def figures(self, *results: tuple[str, Any, str]) -> Sequence[Figure]:
        """Figures for (title, result, caption), after one of how things began."""
        shown = [("Before", self.before(), "")] * (self.before() is not None) + list(results)
        pictures = self.draw([result for _, result, _ in shown])
        figures = [Figure(s[0], picture, s[2]) for s, picture in zip(shown, pictures, strict=True)]
        return figures or ()  # as a Fault's default is, and as it comes back from JSON


@contextmanager
def hearing_of_start(listener: Callable[..., None]) -> Iterator[None]:
    """Inside the block, `listener` is called for each `Case.set_up_is_over`."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Snippet(Case):
    """A few lines of code, ending in an expression. The verdict shows them as they are."""

    def __init__(
        self,
        code: str,
        read: Callable[[Any], Hashable] | None = None,
        accepts: Callable[[Any, Any], bool] | None = None,
    ) -> None:
        self.code = textwrap.dedent(code).strip()
        self._read = read or plain
        self._accepts = accepts

    def run(self, program: Program) -> Hashable:
        return self._read(self.evaluate(program.names()))

    def evaluate(self, space: dict[str, Any]) -> Any:
        statements, last = _compiled(self.code)
        exec(statements, space)
        return eval(last, space)

    def accepts(self, expected: Any, yours: Any) -> bool:
        return bool(self._accepts and self._accepts(expected, yours))


@lru_cache(maxsize=4096)
def _compiled(code: str) -> tuple[CodeType, CodeType]:
    *statements, last = ast.parse(code).body
    assert isinstance(last, ast.Expr)
    return (
        compile(ast.Module(statements, []), "<sandlab check>", "exec"),
        compile(ast.Expression(last.value), "<sandlab check>", "eval"),
    )


def plain(value: Any, depth: int = 0) -> str:
    """Any value as text that two programs can agree on, whatever their classes."""
    value = settled(value)
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if type(value).__module__ == "numpy":
        value = value.tolist()
    if value is None or isinstance(value, bool | str):
        return repr(value)[:LONGEST]
    if isinstance(value, int | float) and abs(value) < 10**18:
        return str(int(value) if value == int(value) else value)
    if value is Ellipsis or depth == DEEPEST:
        return "..."

    def each(items: Iterable[Any]) -> list[str]:
        return [plain(item, depth + 1) for item, _ in zip(items, range(LONGEST), strict=False)]

    if isinstance(value, tuple):
        return f"({', '.join(each(value))})"
    if isinstance(value, list):
        return f"[{', '.join(each(value))}]"
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(each(value), key=lambda text: (len(text), text))) + "}"
    if isinstance(value, Mapping):
        pairs = zip(each(value), each(value.values()), strict=True)
        return "{" + ", ".join(sorted(f"{key}: {item}" for key, item in pairs)) + "}"
    if callable(value):
        return f"<{getattr(value, '__name__', 'a function')} itself, not the result of calling it>"
    return f"<a {type(value).__name__}>"


def same_truth(expected: str, yours: str) -> bool:
    """For yes-or-no methods: `if` cannot tell None from False, so neither do we."""
    return yours in (("1",) if expected == "True" else ("0", "None"))
