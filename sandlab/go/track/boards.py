"""Checks on the board: tasks 1 to 6."""

from collections.abc import Collection, Hashable, Iterator
from itertools import product
from typing import Any

from sandlab.checker import Case, Program, Snippet, Tiles, Trial, by_value, plain, printout
from sandlab.go.stones import BLACK, EMPTY, WALL, WHITE

from .cases import OnBoard, Position, read, scattered

SIZES = [3, 2, 1, 4, 9, 19, 25]
SHAPES = ["000 0B0 000", "BB0 000 000", "BB0 0B0 0BB", "BW0 0B0 000", "BB0 BB0 000", "00B B00 000"]
FIGHTS = ["0B0 BW0 0B0", "WB0 000 000", "WW0 BB0 000", "W0W B0B 000", "0WB WB0 B00", "0W0 W0W 0W0"]
# One group, as long as a board allows.
SPIRAL = " ".join(["B" * 19, "0" * 18 + "B", "B" * 19, "B" + "0" * 18] * 4 + ["0" * 19] * 3)


class NewBoard(Case):
    def __init__(self, size: int) -> None:
        self.size = size
        self.code = f"Board({size}).cells"

    def run(self, program: Program) -> Hashable:
        board = program["Board"](self.size)
        program["Board"](self.size % 3 + 4)  # A second board must leave the first alone.
        return read(board, self.size)

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [result.picture() for result in results]

    def describe(self, result: Any) -> str:
        return f"{len(result.cells)} cells, of which {len(result.holding(WALL))} are walls"


def constant(trial: Trial) -> None:
    trial.compare([Snippet(trial.setting.part, by_value)])


def _kind(cells: Any) -> str:
    return "a list" if isinstance(cells, list) else f"a {type(cells).__name__}"


def new_board(trial: Trial) -> None:
    # Task 7 copies `cells` with `list`, and a copy of anything else would not equal it.
    trial.compare([Snippet("Board(3).cells", _kind)])
    trial.compare(map(NewBoard, SIZES))
    trial.compare(Snippet(f"Board({size}).size") for size in SIZES)
    two = "first = Board(2)\nsecond = Board(2)\nfirst.cells[4] = BLACK\nsecond.cells[4]"
    trial.compare([Snippet(two, by_value)])


def _points() -> Iterator[tuple[Position, int, int, int]]:
    """An empty board, and a point on it: its row, its column and its index."""
    for size in SIZES[:5]:
        empty = Position.from_rows(" ".join(["0" * size] * size))
        points = product(range(size), repeat=2)
        for (row, col), index in zip(points, empty.holding(EMPTY), strict=True):
            yield empty, row, col, index


def _exactly(value: Any) -> str:
    return str(value) if isinstance(value, float) else by_value(value)  # 5.0 is no index.


def index(trial: Trial) -> None:
    # The first case is one on which the known mistakes all give different answers.
    points = [(Position.from_rows("000 000 000"), 1, 2, 11), *_points()]
    trial.compare(OnBoard(p, f"board.index({r}, {c})", _exactly) for p, r, c, _ in points)


def point(trial: Trial) -> None:
    def pair(value: Any) -> str:
        if not isinstance(value, list | tuple):
            return plain(value)
        return f"({', '.join(map(_exactly, value))})"

    trial.compare(OnBoard(p, f"board.point({index})", pair) for p, _, _, index in _points())


def as_text(trial: Trial) -> None:
    rows = ["B00 00W 000", "0", "BW W0", " ".join(["0" * 9] * 9), SPIRAL]
    positions = [*map(Position.from_rows, rows), *scattered(trial.model, 6)]
    trial.compare(OnBoard(position, "str(board)", printout) for position in positions)


def indexes(value: Any) -> str:
    """Any order will do, and a list is as good as a set, but nothing may come twice."""
    if not isinstance(value, Collection) or isinstance(value, str):
        return plain(value)
    return "{" + ", ".join(sorted(map(_exactly, value), key=lambda text: (len(text), text))) + "}"


def neighbors(trial: Trial) -> None:
    def listed(value: Any) -> str:
        text = indexes(list(value) if isinstance(value, Iterator) else value)
        return text.replace("{", "[").replace("}", "]")

    middle = Position.from_rows("000 000 000")
    asked = [(middle, 10), *((position, index) for position, _, _, index in _points())]
    asked += [(Position.from_rows(SHAPES[3]), 10)]
    trial.compare(OnBoard(p, f"board.neighbors({index})", listed) for p, index in asked)


def _ask_about(trial: Trial, method: str, *kinds: int) -> None:
    positions = [*map(Position.from_rows, SHAPES + FIGHTS), *scattered(trial.model, 24)]
    asked = [(p, index) for kind in kinds for p in positions for index in p.holding(kind)]
    asked.append((Position.from_rows(SPIRAL), 21))
    trial.compare(OnBoard(p, f"board.{method}({at})", indexes, keep=at) for p, at in asked)


def group(trial: Trial) -> None:
    _ask_about(trial, "group", BLACK, WHITE, EMPTY)


def liberties(trial: Trial) -> None:
    _ask_about(trial, "liberties", BLACK, WHITE)


def place(trial: Trial) -> None:
    positions = [*map(Position.from_rows, FIGHTS), *scattered(trial.model, 60)]
    trial.compare(
        OnBoard(position, f"board.place({index}, {color})")
        for position in positions
        for color in ("BLACK", "WHITE")
        for index in position.holding(EMPTY)
    )
