"""Checks on the game: tasks 7 and 8."""

import random
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from sandlab.checker import Case, Program, Snippet, Tiles, Trial, clipped, plain
from sandlab.go.stones import NAMES, Point

from .cases import OnBoard, Position, read, scattered

Move = Point | None  # None is a pass

PASS = None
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

    def run(self, program: Program) -> Hashable:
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
        turn = NAMES.get(game.turn) if isinstance(game.turn, int) else None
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


def new_game(trial: Trial) -> None:
    questions = ["game.board.size", "game.board.cells", "game.komi", "game.turn"]
    for new in ["game = Game(2, 7.5)", "game = Game(3, 0)"]:
        trial.compare(Snippet(f"{new}\n{question}") for question in questions)
    trial.compare([Snippet("Game(2, 7.5).history == [Board(2).cells]")])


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

    def new_board(self, space: dict[str, Any]) -> Any:
        space["game"] = space["Game"](self.position.size, self._komi)
        return space["game"].board


def score(trial: Trial) -> None:
    positions = [*map(Position.from_rows, AREAS), *scattered(trial.model, 45)]
    trial.compare(Scoring(position, komi) for komi in (0, 7.5) for position in positions)
