"""Checks on the game: tasks 7 and 8."""

import random
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from sandlab.checker import Case, Program, Snippet, Tiles, Trial, as_int, by_value, clipped, plain
from sandlab.go.stones import LETTERS, NAMES, WALL, Point

from .cases import OnBoard, Position, read, scattered

Move = Point | None  # None is a pass

PASS = None
MOST_POSITIONS = 20
# The last move of each is the one that matters.
OCCUPIED = [(0, 1), (0, 1)]
SUICIDE = [(0, 1), (2, 2), (1, 0), (0, 0)]
GROUP_SUICIDE = [(1, 0), (0, 0), (1, 1), (2, 2), (0, 2), (0, 1)]
CAPTURE_WITH_NO_LIBERTY = [(0, 1), (0, 2), (1, 0), (1, 1), (2, 2), (0, 0)]
KO = [*CAPTURE_WITH_NO_LIBERTY, (0, 1)]
AREAS = ["0B0 0B0 0B0", "000 000 000", "0BW 0BW 0BW", "B0W B0W B0W", "0W0 WW0 000", "0B0 B00 00W"]


class After(NamedTuple):
    position: Position
    turn: str
    refusal: str | None = None
    is_over: bool = False


class Moves(Case):
    """A game from its start. Moves that are refused are passed over, as they would be in play."""

    def __init__(
        self, model: Program, size: int, moves: Sequence[Move], ask_end: bool = False
    ) -> None:
        self._model, self._size, self._moves, self._ask_end = model, size, list(moves), ask_end
        calls = [f"game.play{move}" if move else "game.pass_turn()" for move in moves]
        self.code = "\n".join([f"game = Game({size}, 7.5)", *calls, *["game.is_over()"] * ask_end])
        self.tried = "We played these moves, going on after any ValueError. The last one matters:"

    def played(self, program: Program) -> tuple[Any, str | None]:
        """The game, and why its last move was refused, if it was."""
        game = program["Game"](self._size, 7.5)
        refusal = None
        for move in self._moves:
            self.set_up_is_over(lambda: read(game.board, self._size).picture())
            try:
                if move:
                    game.play(*move)
                else:
                    game.pass_turn()
                refusal = None
            except ValueError as error:
                refusal = clipped(str(error))
        return game, refusal

    def run(self, program: Program) -> Hashable:
        game, refusal = self.played(program)
        turn = NAMES.get(number) if isinstance(number := as_int(game.turn), int) else None
        is_over = self._ask_end and bool(game.is_over())
        return After(read(game.board, self._size), turn or plain(game.turn), refusal, is_over)

    def accepts(self, expected: Any, yours: Any) -> bool:
        """The reason may be in any words."""
        both_refuse = expected.refusal and yours.refusal
        return bool(both_refuse) and yours._replace(refusal=expected.refusal) == expected

    def smaller(self) -> Iterator[Case]:
        for count in (1, 2):
            for at in range(len(self._moves) - count):
                moves = self._moves[:at] + self._moves[at + count :]
                if (PASS, PASS) not in pairwise(moves[:-1]):
                    yield Moves(self._model, self._size, moves, self._ask_end)

    @cached_property
    def _before(self) -> Hashable:
        return Moves(self._model, self._size, self._moves[:-1]).run(self._model)

    def before(self) -> Any:
        return self._before

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [result.position.picture() for result in results]

    def describe(self, result: Any) -> str:
        if self._ask_end:
            return f"the game is {'over' if result.is_over else 'not over'}"
        board = "is unchanged" if result.position == self.before().position else "has changed"
        then = f"the board {board}, and {result.turn} is to play"
        if result.refusal is None:
            return f"no ValueError; {then}"
        reason = f'"{result.refusal}"' if result.refusal else "with no reason in it"
        return f"a ValueError, {reason}; {then}"

    def gist(self, result: Any) -> Hashable:
        return result._replace(refusal=result.refusal and "a reason")


class Recorded(Case):
    """What a game has on record after its moves."""

    def __init__(self, model: Program, size: int, moves: Sequence[Move]) -> None:
        self._size, self._game = size, Moves(model, size, moves)
        self.code = f"{self._game.code}\ngame.history"
        self.tried = (
            "We played these moves, going on after any ValueError, and looked at `history`. "
            "Each of its positions is shown on one line, row by row."
        )

    def run(self, program: Program) -> Hashable:
        game, _ = self._game.played(program)
        return "\n".join(map(self._line, list(game.history)[:MOST_POSITIONS])) or "(empty)"

    def _line(self, cells: Any) -> str:
        if not isinstance(cells, list):
            return f"a {type(cells).__name__}, not a list"
        if len(cells) != (self._size + 2) * (self._size + 1) + 1:
            return f"a list of {len(cells)} items, not a position"
        letters = (LETTERS[cell] if cell in range(len(LETTERS)) else "?" for cell in as_int(cells))
        return " ".join("".join(letters).replace(LETTERS[WALL], " ").split())


def new_game(trial: Trial) -> None:
    questions = ["game.board.size", "game.board.cells", "game.komi", "game.turn"]
    for new in ["game = Game(2, 7.5)", "game = Game(3, 0)"]:
        trial.compare(Snippet(f"{new}\n{question}", by_value) for question in questions)
    trial.compare([Snippet("Game(2, 7.5).history == [Board(2).cells]")])
    trial.compare([Snippet("game = Game(2, 7.5)\ngame.history[0] is game.board.cells")])


def _wandering(size: int, length: int, seed: int, passes: float = 0) -> list[Move]:
    dice = random.Random(seed)
    moves: list[Move] = []
    while len(moves) < length:
        passing = dice.random() < passes and moves[-1:] != [PASS]
        moves.append(PASS if passing else (dice.randrange(size), dice.randrange(size)))
    return moves


def _move_by_move(trial: Trial, games: list[tuple[int, list[Any]]], ask_end: bool = False) -> None:
    trial.compare(
        Moves(trial.model, size, moves[:length], ask_end)
        for size, moves in games
        for length in range(1, len(moves) + 1)
    )


def play(trial: Trial) -> None:
    after_ko = [*KO, (2, 0), (1, 2), (0, 1)]
    scripts = [[*OCCUPIED, (1, 2)], [*SUICIDE, (1, 1)], GROUP_SUICIDE, after_ko]
    # On the smallest boards, positions come round again by longer ways than a simple ko.
    games = [(2, _wandering(2, 40, seed)) for seed in range(6)]
    games += [(3, _wandering(3, 50, seed)) for seed in range(2)]
    _move_by_move(trial, [*((3, script) for script in scripts), *games, (1, [(0, 0)])])
    trial.compare(
        Recorded(trial.model, 3, moves[:length])
        for moves in scripts
        for length in range(1, len(moves) + 1)
    )


def pass_turn(trial: Trial) -> None:
    scripts = [[PASS, (0, 0), PASS, (1, 1)], [(0, 0), PASS, PASS], [*KO[:-1], PASS, (2, 0)]]
    _move_by_move(trial, [*((3, script) for script in scripts), (2, _wandering(2, 30, 0, 0.3))])


def is_over(trial: Trial) -> None:
    trial.compare([Snippet("bool(Game(3, 7.5).is_over())")])
    scripts: list[list[Move]] = [
        [PASS, PASS],
        [(0, 0), PASS, PASS],
        [PASS, (0, 0), PASS, (1, 1), (2, 2), PASS, PASS],
    ]
    scripts += [[(0, 0), PASS, (0, 0), PASS]]  # A refused move is no move.
    _move_by_move(trial, [(3, script) for script in scripts], ask_end=True)


class Scoring(OnBoard):
    def __init__(self, position: Position, komi: float) -> None:
        super().__init__(position, "game.score()")
        self._komi = komi
        self.tried = f"We set up this board in a game with komi {komi}, and ran:"

    def start(self, space: dict[str, Any]) -> None:
        space["game"] = space["Game"](self.position.size, self._komi)

    def board_in(self, space: dict[str, Any]) -> Any:
        return space["game"].board

    def played(self, space: dict[str, Any], stones: dict[int, int]) -> bool:
        for index, color in stones.items():
            row, col = divmod(index, self.position.size + 1)
            space["game"].turn = space[NAMES[color].upper()]
            space["game"].play(row - 1, col - 1)
        return True


def score(trial: Trial) -> None:
    positions = [*map(Position.from_rows, AREAS), *scattered(trial.model, 45)]
    trial.compare(Scoring(position, komi) for komi in (0, 7.5) for position in positions)
