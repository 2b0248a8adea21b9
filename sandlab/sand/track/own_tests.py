"""The learner's own test, in task 13. It has to be there, to pass, and to be able to fail."""

import ast
import linecache
import traceback
from collections.abc import Hashable
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

from sandlab.checker import Case, Program, Tiles, Trial, clipped, do_nothing, plain
from sandlab.sand import adapter

from .cases import NAMES, Ticks, tiles_of

PASSES = "passes"


class Side(NamedTuple):
    """One side of a failed `assert a == b`."""

    code: str
    rows: str  # empty unless it is a board
    value: str


class OwnTest(Case):
    def __init__(self, name: str) -> None:
        self.name = name
        self.tried = f"We ran your own test, `{name}`."

    def run(self, program: Program) -> Hashable:
        try:
            program[self.name]()
        except AssertionError as error:
            *_, (frame, line) = traceback.walk_tb(error.__traceback__)
            return _sides(frame, line)
        except KeyError as error:
            *_, (frame, _) = traceback.walk_tb(error.__traceback__)
            letter = frame.f_code.co_name != self.name and error.args and error.args[0]
            if not isinstance(letter, str) or len(letter) != 1 or letter in NAMES:
                raise
            return letter  # of a picture, and it stands for no flavor
        return PASSES

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        # Where the boards are the same, the difference is in how they are written.
        differ = len({side.rows for side in results}) == len(results)
        return [tiles_of(Ticks(s.rows).grid) if differ and s.rows else s.value for s in results]


def _sides(frame: FrameType, line: int) -> tuple[Side, ...]:
    """What the failed `assert` compared or, if that cannot be read again, the test's worlds."""
    with suppress(Exception):
        tree = ast.parse("# " + "".join(linecache.getlines(frame.f_code.co_filename)))
        asserts = (node for node in ast.walk(tree) if isinstance(node, ast.Assert))
        test = next(n.test for n in asserts if n.lineno <= line <= (n.end_lineno or line))
        calls = {ast.unparse(node.func) for node in ast.walk(test) if isinstance(node, ast.Call)}
        if isinstance(test, ast.Compare) and calls <= {"str"}:  # Others might change the world.
            codes = map(ast.unparse, [test.left, *test.comparators])
            return tuple(_side(code, eval(code, frame.f_globals, frame.f_locals)) for code in codes)
    return tuple(_side(name, v) for name, v in frame.f_locals.items() if hasattr(v, "particles"))


def _side(code: str, value: Any) -> Side:
    text = adapter.board_text(value) if hasattr(value, "particles") else value
    rows = text.split() if isinstance(text, str) else []
    is_board = len(set(map(len, rows))) == 1 and set("".join(rows)) <= NAMES.keys()
    return Side(code[:40], " ".join(rows) * is_board, clipped(plain(value)))


def check(trial: Trial) -> None:
    here = f"<task {trial.setting.task}>"
    tests = [
        OwnTest(name)
        for name, value in trial.yours.space.items()
        if name.startswith("test")
        and getattr(getattr(value, "__code__", 0), "co_filename", "") == here
    ]
    if not tests:
        trial.fail(
            "Both methods are right, but this cell has no test of your own.",
            "A test is a function outside the class, whose name starts with `test`. It makes a "
            "board, calls `tick`, and ends with an `assert` on what the board is then.",
        )
    for test in tests:
        result = trial.observe(test)
        if result == "?":
            trial.fail("Both methods are right. Now replace each `?` in the test's second picture.")
        if isinstance(result, str) and result != PASSES:
            trial.fail(
                f"Both methods are right, but a picture in your test has {result!r}.",
                f"A picture's letters are `{' '.join(NAMES)}`, with no spaces between them.",
            )
        if result != PASSES:
            _fail_with_boards(trial, test, result)
    with trial.replacing({"ParticleSimulator.tick": do_nothing}):
        if all(trial.observe(test) == PASSES for test in tests):
            trial.fail(
                "Your test passes even when `tick` does nothing, so it proves nothing.",
                "It needs a board on which something has room to fall, a call to `tick`, and an "
                "`assert` on what has changed.",
            )


def _fail_with_boards(trial: Trial, test: OwnTest, sides: tuple[Side, ...]) -> None:
    boards = [side.rows for side in sides if side.rows]
    advice = ""
    if len(set(boards)) > 1:
        advice = "Work the test out by hand, and compare that with the picture that it expects."
    elif len(boards) > 1:
        advice = "Both show the same board. To compare two worlds, compare `str` of each."
    trial.fail(
        f"Your methods are right, but your own test `{test.name}` fails.",
        advice,
        tried=test.tried,
        figures=test.figures(*((side.code, side, "") for side in sides)),
    )
