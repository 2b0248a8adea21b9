"""A room with a snake in it, set up in anyone's classes and read back from them."""

from collections.abc import Hashable, Iterator
from contextlib import ExitStack
from itertools import product
from typing import Any, NamedTuple

from sandlab.course.checking.cases import Case, plain
from sandlab.course.checking.trial import do_nothing
from sandlab.course.program import Program
from sandlab.odds.rolls import settled
from sandlab.pictures import Tiles
from sandlab.snake.pictures import tiles_of

STEPS = {"DOWN": (0, 1), "RIGHT": (1, 0), "UP": (0, -1), "LEFT": (-1, 0)}
MOST_SECTIONS = 500

Cell = tuple[Any, Any]


class Scene(NamedTuple):
    width: int
    height: int
    sections: tuple[Cell, ...]
    direction: str = "DOWN"
    mouse: Cell | None = None
    is_alive: bool = True

    def cells(self) -> list[Cell]:
        return [(x, y) for y, x in product(range(self.height), range(self.width))]

    def free(self) -> list[Cell]:
        return [cell for cell in self.cells() if cell not in self.sections]

    def ahead(self) -> Cell:
        (x, y), (dx, dy) = self.sections[0], STEPS[self.direction]
        return x + dx, y + dy

    def tiles(self) -> Tiles:
        letters = {self.mouse: "^"} | dict.fromkeys(self.sections, "x")
        letters |= dict.fromkeys(self.sections[:1], "X")
        across = range(self.width)
        return tiles_of(
            "".join(letters.get((x, y), ".") for x in across) for y in range(self.height)
        )


def snakes(width: int, height: int, length: int) -> Iterator[Scene]:
    """Every way to lay a snake in the room. It faces away from its neck."""
    if length == 1:
        empty = Scene(width, height, ())
        for cell, direction in product(empty.cells(), STEPS):
            yield Scene(width, height, (cell,), direction)
        return
    for shorter in snakes(width, height, length - 1):
        for direction in STEPS if length > 2 else [shorter.direction]:
            turned = shorter._replace(direction=direction)
            if turned.ahead() in turned.free():
                yield turned._replace(sections=(turned.ahead(), *turned.sections))


def winding(width: int, height: int, length: int) -> Scene:
    """A long snake, laid to and fro from the top left."""
    path = [(width - 1 - x if y % 2 else x, y) for y in range(height) for x in range(width)]
    return Scene(width, height, tuple(reversed(path[:length])))


def build(program: Program, scene: Scene) -> Any:
    snake = program["Snake"](*scene.sections[0])
    snake.sections.extend(program["SnakeSection"](x, y) for x, y in scene.sections[1:])
    snake.direction = program["SnakeDirection"][scene.direction]
    snake.is_alive = scene.is_alive
    with ExitStack() as undo:
        program.put("Room.create_mouse", do_nothing, undo)  # Some rooms roll for one at once.
        room = program["Room"](scene.width, scene.height, snake)
    room.mouse = scene.mouse and program["Mouse"](*scene.mouse)
    return room


def read(room: Any, before: Scene) -> Scene:
    snake = room.snake
    return before._replace(
        sections=tuple(map(_cell, list(snake.sections)[:MOST_SECTIONS])),
        direction=getattr(snake.direction, "name", None) or plain(snake.direction),
        mouse=None if room.mouse is None else _cell(room.mouse),
        is_alive=bool(snake.is_alive),
    )


def _cell(piece: Any) -> Cell:
    if not (hasattr(piece, "x") and hasattr(piece, "y")):
        return f"a {type(piece).__name__}", "which has no x and y"
    x, y = (n if type(n) is int else plain(n) for n in map(settled, (piece.x, piece.y)))
    return x, y


def _text(cell: Cell) -> str:
    return f"({cell[0]}, {cell[1]})"


class InRoom(Case):
    """One call of a room's method, and the scene that it leaves."""

    def __init__(self, scene: Scene, method: str, *arguments: Any) -> None:
        self.scene, self.method, self.arguments = scene, method, arguments
        call = f"room.{method}({', '.join(map(repr, arguments))})"
        state = f"heading {scene.direction}" if scene.is_alive else "dead"
        self.tried = f"We called `{call}` on this room. The snake is {state}."
        if scene.free() == [scene.ahead()] == [scene.mouse]:
            self.tried += " This is the last mouse: afterwards, no cell is free for another."

    def run(self, program: Program) -> Hashable:
        room = build(program, self.scene)
        getattr(room, self.method)(*self.arguments)
        return self.seen(read(room, self.scene))

    def seen(self, after: Scene) -> Scene:
        """The scene, without what the rules leave open."""
        return after if after.free() else after._replace(mouse=None)

    def before(self) -> Any:
        return self.scene

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [result.tiles() for result in results]

    def describe(self, result: Any) -> str:
        before = self.scene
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
