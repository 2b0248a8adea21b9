"""The Snake track's cases: a room, set up in a learner's classes and read back from them."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack
from itertools import product
from typing import Any, NamedTuple

from sandlab.checker import Case, Program, Tiles, do_nothing, enum_name, plain, settled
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


def build(program: Program, state: RoomState) -> Any:
    snake = program["Snake"](*state.sections[0])
    snake.sections.extend(program["SnakeSection"](x, y) for x, y in state.sections[1:])
    snake.direction = program["SnakeDirection"][state.direction]
    snake.is_alive = state.is_alive
    with ExitStack() as undo:
        program.put("Room.create_mouse", do_nothing, undo)  # Some rooms roll for one at once.
        room = program["Room"](state.width, state.height, snake)
    room.mouse = state.mouse and program["Mouse"](*state.mouse)
    return room


def read(room: Any, before: RoomState) -> RoomState:
    snake = room.snake
    return before._replace(
        sections=tuple(map(_cell, list(snake.sections)[:MOST_SECTIONS])),
        direction=enum_name(snake.direction, plain),
        mouse=None if room.mouse is None else _cell(room.mouse),
        is_alive=bool(snake.is_alive),
    )


def _cell(piece: Any) -> Point:
    if not (hasattr(piece, "x") and hasattr(piece, "y")):
        return f"a {type(piece).__name__}", "which has no x and y"
    x, y = (n if type(n) is int else plain(n) for n in map(settled, (piece.x, piece.y)))
    return x, y


def _text(cell: Point) -> str:
    return f"({cell[0]}, {cell[1]})"


class InRoom(Case):
    """One call of a room's method, and the state that it leaves."""

    def __init__(self, state: RoomState, method: str, *arguments: Any) -> None:
        self.state, self.method, self.arguments = state, method, arguments
        call = f"room.{method}({', '.join(map(repr, arguments))})"
        doing = f"heading {state.direction}" if state.is_alive else "dead"
        self.tried = f"We called `{call}` on this room. The snake is {doing}."
        if state.free() == [state.ahead()] == [state.mouse]:
            self.tried += " This is the last mouse: afterwards, no cell is free for another."

    def run(self, program: Program) -> Hashable:
        room = build(program, self.state)
        self.set_up_is_over(lambda: read(room, self.state).tiles())
        getattr(room, self.method)(*self.arguments)
        return self.seen(read(room, self.state))

    def seen(self, after: RoomState) -> RoomState:
        """The state, without what the rules leave open."""
        return after if after.free() else after._replace(mouse=None)

    def before(self) -> Any:
        return self.state

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [result.tiles() for result in results]

    def describe(self, result: Any) -> str:
        before = self.state
        changes = []
        if result.direction != before.direction:
            changes.append(f"the snake heads {result.direction}")
        if result.sections != before.sections:
            changes.append(f"the sections are [{', '.join(map(_text, result.sections[:12]))}]")
        if result.is_alive != before.is_alive:
            changes.append(f"`is_alive` is {result.is_alive}")
        if result.mouse != before.mouse or result.mouse in result.sections:
            where = (
                f"the mouse is at {_text(result.mouse)}" if result.mouse else "there is no mouse"
            )
            where += ", under the snake" * (result.mouse in result.sections)
            changes.append(
                where + ", outside the room" * (result.mouse not in [*before.cells(), None])
            )
        return ", and ".join(changes) or "nothing changes"
