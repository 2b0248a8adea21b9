"""The rolls of one run, and dice that make them fall the same way again."""

import ast
import linecache
import random
import secrets
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from types import CodeType
from typing import Any

from sandlab.checker.replay import values
from sandlab.odds import lazy_numbers
from sandlab.odds.lazy_numbers import Decide, LazyFloat, LazyInt
from sandlab.odds.patching import DicePatch
from sandlab.support.errors import clipped

DICE_FILES = (str(Path(lazy_numbers.__file__).parent), random.__file__, secrets.__file__)
NO_ROLLS = {"seed", "getstate", "setstate", "default_rng", "__init__", "__new__", "__getattr__"}


def is_roll(code: CodeType) -> bool:
    """Of the functions in DICE_FILES."""
    return code.co_filename != lazy_numbers.__file__ and code.co_name not in NO_ROLLS


def is_a_generator(result: Any) -> bool:
    return type(result).__name__.endswith("Generator")


@dataclass
class Roll:
    """One call of a die."""

    code: CodeType | None  # that made the call, unless it is not to be shown
    offset: int
    line: int
    answers: list[bool] = field(default_factory=list)  # to the questions that the call asked
    result: Any = None
    text: str = ""

    def source(self) -> str:
        """The call, as it was written."""
        if self.code is None:
            return ""
        first, last, start, end = next(islice(self.code.co_positions(), self.offset // 2, None))
        line = linecache.getline(self.code.co_filename, first or self.line)
        with suppress(SyntaxError, ValueError):
            call = line.encode()[start:end].decode()
            if first == last and isinstance(ast.parse(call, mode="eval").body, ast.Call):
                return clipped(call)
        return clipped(line.strip())

    def lazy_numbers(self) -> list[Any]:
        items = self.result if type(self.result) in (list, tuple) else [self.result]
        return [item for item in items if issubclass(type(item), LazyInt | LazyFloat)]

    def repeat(self, earlier: "Roll") -> None:
        """Give each lazy number a single value, from those that `earlier`'s ended up with."""
        for mine, theirs in zip(self.lazy_numbers(), earlier.lazy_numbers(), strict=False):
            if issubclass(type(mine), LazyInt):
                face = (sum(theirs.faces) - 1) // 2
                mine.faces[:] = face, face + 1
            else:
                low, high = theirs.span
                inside = low + (high - low) * 0.437  # The middle is too often a threshold.
                mine.span[:] = [round(inside, 3) if high - low > 0.01 else inside] * 2

    def finish(self, result: Any, earlier: "Roll | None") -> None:
        self.result = result
        if earlier:
            self.repeat(earlier)
        self.text = values.text(result)


class OverheardDice(DicePatch):
    """Stand-in dice that pass on each answer that they are given."""

    hear: Callable[[bool], None]

    def applied(self, decide: Decide) -> AbstractContextManager[Any]:  # type: ignore[override]
        def overheard(part: int, whole: int) -> bool:
            answer = decide(part, whole)
            self.hear(answer)
            return answer

        return super().applied(overheard)


class OffScript(BaseException):
    """The dice were asked something that the earlier run did not ask."""


def next_answer(roll: Roll | None, number: int, script: Sequence[Roll]) -> bool:
    """What the earlier run's roll was told at this point."""
    if roll is None or number >= len(script) or len(roll.answers) >= len(script[number].answers):
        raise OffScript
    return script[number].answers[len(roll.answers)]
