"""The state of a room as plain values, and reading it from a learner's objects."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from sandlab.checker import Program, Tiles, as_int, clipped, enum_name, plain
from sandlab.snake.pictures import tiles_of

STEPS = {"DOWN": (0, 1), "RIGHT": (1, 0), "UP": (0, -1), "LEFT": (-1, 0)}
MOST_SECTIONS = 500

Point = tuple[Any, Any]


class RoomState(NamedTuple):
    width: int
    height: int
    sections: tuple[Point, ...]
    direction: str = "DOWN"
    mouse: Point | None = None
    is_alive: bool = True
    misfit: str = ""  # a piece that is of the wrong kind, in words

    def cells(self) -> list[Point]:
        return [(x, y) for y, x in product(range(self.height), range(self.width))]

    def free(self) -> list[Point]:
        return [cell for cell in self.cells() if cell not in self.sections]

    def ahead(self) -> Point:
        (x, y), (dx, dy) = self.sections[0], STEPS[self.direction]
        return x + dx, y + dy

    def tiles(self) -> Tiles:
        letters = {self.mouse: "^"} | dict.fromkeys(self.sections, "x")
        letters |= dict.fromkeys(self.sections[:1], "X")
        across = range(self.width)
        return tiles_of(
            "".join(letters.get((x, y), ".") for x in across) for y in range(self.height)
        )


def snakes(width: int, height: int, length: int) -> Iterator[RoomState]:
    """Every way to lay a snake in the room. It faces away from its neck."""
    if length == 1:
        empty = RoomState(width, height, ())
        for cell, direction in product(empty.cells(), STEPS):
            yield RoomState(width, height, (cell,), direction)
        return
    for shorter in snakes(width, height, length - 1):
        for direction in STEPS if length > 2 else [shorter.direction]:
            turned = shorter._replace(direction=direction)
            if turned.ahead() in turned.free():
                yield turned._replace(sections=(turned.ahead(), *turned.sections))


def winding(width: int, height: int, length: int) -> RoomState:
    """A long snake, laid to and fro from the top left."""
    path = [(width - 1 - x if y % 2 else x, y) for y in range(height) for x in range(width)]
    return RoomState(width, height, tuple(reversed(path[:length])))


def read(program: Program, room: Any, before: RoomState) -> RoomState:
    snake = room.snake
    sections = list(snake.sections)[:MOST_SECTIONS]
    misfits = [_misfit(program, one, "SnakeSection", "one of the sections") for one in sections]
    if room.mouse is not None:
        misfits.append(_misfit(program, room.mouse, "Mouse", "`room.mouse`"))
    return before._replace(
        sections=tuple(map(_cell, sections)),
        direction=enum_name(snake.direction, plain),
        mouse=None if room.mouse is None else _cell(room.mouse),
        is_alive=bool(snake.is_alive),
        misfit=next(filter(None, misfits), ""),
    )


def _cell(piece: Any) -> Point:
    return _number(getattr(piece, "x", None)), _number(getattr(piece, "y", None))


def _number(value: Any) -> int | str:
    """A whole number. Anything else is "?"."""
    if type(value) is not int:
        value = as_int(value)
    return int(value) if isinstance(value, int) else "?"


def _misfit(program: Program, piece: Any, kind: str, which: str) -> str:
    if not isinstance(piece, program[kind]):
        return f"{which} is a `{type(piece).__name__}`, not a `{kind}`"
    if "?" not in (cell := _cell(piece)):
        return ""
    axis = "xy"[cell.index("?")]
    value = getattr(piece, axis, None)
    text = str(value) if isinstance(value, float) else clipped(plain(value))
    return f"the {axis} of {which} is {text}, not an `int`"
