"""Boards and games that live on: stones, captures, questions, a second board, and undo."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from sandlab.checker import Program, Session, Tiles, as_int, by_value, plain, printout
from sandlab.go.stones import BLACK, EMPTY, NAMES, WHITE

from .boards import indexes
from .cases import OnBoard, Position, read

MOST_SCORED = 9  # A plain `score` is slow on a larger board that is nearly empty.


class Boards(Session):
    rounds = 2

    def lines(self, dice: Random) -> Iterator[str]:
        yield f"board = Board({[4, 19][self.round_number]})"
        for count in range(25 if self.has("Board.place") else 6):
            if count == 2:
                yield "other = Board(3)"
            name = "other" if count > 2 and dice.random() < 0.3 else "board"
            size = self.state[name].size
            row, col = (size - 1 - dice.randrange(3) for _ in range(2))
            at = (row + 1) * (size + 1) + col + 1
            yield f"{name}.place({at}, {dice.choice(['BLACK', 'WHITE'])})"
            yield dice.choice([f"{name}.index({row}, {col})", f"{name}.point({at})"])
            yield f"{name}.neighbors({at})"
            for stone in self.state[name].holding(BLACK, WHITE)[:3] or [at]:
                yield f"{name}.{dice.choice(['group', 'liberties'])}({stone})"
            if self.has("Board.__str__") and dice.random() < 0.3:
                yield f"str({name})"

    def allows(self, line: str) -> bool:
        if not (call := re.match(r"(\w+)\.(place|liberties)\((\d+)", line)):
            return True
        board, at = self.state[call[1]], int(call[3])
        if call[2] == "liberties":
            return board.cells[at] != EMPTY
        around = [at - 1, at + 1, at - board.size - 1, at + board.size + 1]
        return board.cells[at] == EMPTY and any(board.cells[one] == EMPTY for one in around)

    def look(self, program: Program, thing: Any) -> Any:
        return read(thing, as_int(thing.size))

    def read(self, line: str, result: Any) -> Any:
        if line.startswith("str("):
            return printout(result)
        if re.search("group|liberties|neighbors", line):
            return indexes(list(result) if isinstance(result, Iterator) else result)
        return by_value(tuple(result) if isinstance(result, list) else result)

    def picture(self, seen: Any) -> Tiles | str | None:
        return seen.picture()

    def describe(self, before: Any, after: Any) -> str:
        return _changes(before, after)


class Standing(NamedTuple):
    position: Position
    turn: str
    komi: Any


class Matches(Session):
    """Undo is as the canvas does it: it goes back to a copy."""

    rounds = 3

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self._passed_at: set[Position] = set()

    def lines(self, dice: Random) -> Iterator[str]:
        if not self.has("Game.play"):
            return
        yield "import copy"
        yield f"game = Game({[3, 9, 19][self.round_number]}, 7.5)"
        yield "saved = copy.deepcopy(game)"
        for count in range(40):
            if count == 3:
                yield "other = Game(4, 0.5)"
            name = "other" if count > 3 and dice.random() < 0.2 else "game"
            size = self.state[name].position.size
            yield f"{name}.play({size - 1 - dice.randrange(3)}, {size - 1 - dice.randrange(3)})"
            if dice.random() < 0.4:
                asking = [f"{name}.pass_turn()", f"{name}.is_over()", f"{name}.score()"]
                yield dice.choice([*asking, "saved = copy.deepcopy(game)"])
            elif dice.random() < 0.1:
                yield "game = copy.deepcopy(saved)"
        yield "game.is_over()"
        yield "game.pass_turn()\ngame.pass_turn()\ngame.is_over()"

    def allows(self, line: str) -> bool:
        """No game ends before the last line, since the tasks do not say what comes after."""
        game = self.state.get(line.partition(".")[0])
        if game and ".pass_turn" in line:
            is_first = game.position not in self._passed_at
            self._passed_at.add(game.position)
            return is_first
        return not (game and ".score" in line and game.position.size > MOST_SCORED)

    def look(self, program: Program, thing: Any) -> Any:
        turn = NAMES.get(number) if isinstance(number := as_int(thing.turn), int) else None
        position = read(thing.board, as_int(thing.board.size))
        return Standing(position, turn or plain(thing.turn), plain(thing.komi))

    def read(self, line: str, result: Any) -> Any:
        if line.endswith(".is_over()"):
            return bool(result)
        return by_value(result) if line.endswith(".score()") else None

    def picture(self, seen: Any) -> Tiles | str | None:
        return seen.position.picture()

    def describe(self, before: Any, after: Any) -> str:
        changes = _changes(before and before.position, after.position)
        return f"{changes}, {after.turn} is to play, and komi is {after.komi}"


def _changes(before: Position | None, after: Position) -> str:
    if before is None or (before.size, len(before.cells)) != (after.size, len(after.cells)):
        stones = len(after.holding(BLACK, WHITE))
        return f"its size is {after.size}, with {len(after.cells)} cells and {stones} stones"
    return OnBoard(before, "").describe(after) or "no cell changes"
