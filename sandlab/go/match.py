"""A game of Go with its past and its future, played on our Game or on a learner's."""

import copy
from collections import Counter
from contextlib import suppress
from typing import Any, NamedTuple

from sandlab.go.game import Game
from sandlab.go.steps import Step, carry_out
from sandlab.go.stones import BLACK, EMPTY, OPPONENT, WHITE, Point
from sandlab.support.errors import Complaint


class Timeline(NamedTuple):
    """How a game began, all its steps, and how many of them are on the board."""

    start: Any
    steps: tuple[Step, ...]
    shown: int
    info: dict[str, str]


class NoRules:
    """Stands in for the Game around a learner's Board: the colors only take turns."""

    def __init__(self, board: Any) -> None:
        self.board = board
        self.turn = BLACK

    def play(self, row: int, col: int) -> None:
        if not hasattr(self.board, "index"):
            raise Complaint("A click needs your board's `index` (task 2).")
        index = self.board.index(row, col)
        if self.board.cells[index] != EMPTY:
            raise ValueError("That point is occupied.")
        if hasattr(self.board, "place"):
            self.board.place(index, self.turn)
        else:
            self.board.cells[index] = self.turn
        self.turn = OPPONENT[self.turn]


class Match:
    def __init__(self, game: Any) -> None:
        self.game = game if hasattr(game, "board") else NoRules(game)
        self.komi = getattr(self.game, "komi", 0)
        self._earlier: list[Timeline] = []
        self.captures = Counter[int]()
        if isinstance(game, Game) and game.steps:
            start = self._new(game.board.size, game.komi)
            self.timeline = Timeline(start, tuple(game.steps), len(game.steps), game.info)
            self.captures.update(game.captures)
        else:
            self.timeline = Timeline(copy.deepcopy(self.game), (), 0, {})

    def _new(self, size: int, komi: float) -> Any:
        if isinstance(self.game, NoRules):
            return NoRules(type(self.game.board)(size))
        return type(self.game)(size, komi)

    @property
    def last_step(self) -> Step:
        return self.timeline.steps[self.timeline.shown - 1] if self.timeline.shown else Step()

    def is_over(self) -> bool:
        return hasattr(self.game, "is_over") and self.game.is_over()

    def move(self, point: Point | None) -> None:
        """Play or pass. If the game refuses with a ValueError, nothing changes."""
        if self.is_over():
            raise ValueError("The game is over: both players have passed.")
        step = Step(self.game.turn, point)
        try:
            self._counting_captures(step, self._play)
        except ValueError:
            raise
        except BaseException:  # Their code stopped halfway.
            self._show(self.timeline)
            raise
        self._earlier.append(self.timeline)
        steps = (*self.timeline.steps[: self.timeline.shown], step)
        self.timeline = self.timeline._replace(steps=steps, shown=len(steps))

    def _play(self, step: Step) -> None:
        if step.point:
            self.game.play(*step.point)
        elif hasattr(self.game, "pass_turn"):
            self.game.pass_turn()
        else:
            self.game.turn = OPPONENT[step.color]

    def _replay(self, step: Step) -> None:
        game = self.game
        if isinstance(game, Game):
            game.replay(step)
            return
        carry_out(Step(setup=step.setup), game.board)
        if step.color != EMPTY:
            game.turn = step.color
            with suppress(ValueError):
                self._play(step)
                return
            carry_out(step, game.board)  # Their rules refuse it, but that is how it was played.
            game.turn = OPPONENT[step.color]
        game.turn = step.next_turn or game.turn

    def _counting_captures(self, step: Step, take: Any) -> None:
        before = Counter(self.game.board.cells)
        take(step)
        if step.point and not step.setup:
            before[step.color] += 1
            for color, lost in (before - Counter(self.game.board.cells)).items():
                self.captures[OPPONENT.get(color, EMPTY)] += lost

    def _show(self, timeline: Timeline) -> None:
        self.game, self.timeline = copy.deepcopy(timeline.start), timeline._replace(shown=0)
        self.captures.clear()
        self.go_to(timeline.shown)

    def go_to(self, shown: int) -> None:
        shown = min(max(shown, 0), len(self.timeline.steps))
        if shown < self.timeline.shown:
            self._show(self.timeline._replace(shown=shown))
        for step in self.timeline.steps[self.timeline.shown : shown]:
            self._counting_captures(step, self._replay)
            self.timeline = self.timeline._replace(shown=self.timeline.shown + 1)

    def begin(self, size: int, record: Game | None = None) -> None:
        """A new game, or the start of a record. `undo` brings the old one back."""
        start = self._new(size, record.komi if record else self.komi)
        steps = tuple(record.steps) if record else ()
        opening = int(bool(steps) and steps[0].color == EMPTY)
        self._earlier.append(self.timeline)
        self._show(Timeline(start, steps, opening, record.info if record else {}))

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier or self.timeline.shown)

    def undo(self) -> None:
        if self._earlier:
            self._show(self._earlier.pop())
        else:
            self.go_to(self.timeline.shown - 1)

    def as_record(self) -> Game:
        start = self.timeline.start
        record = Game(start.board.size, getattr(start, "komi", 0))
        record.info = self.timeline.info
        cells = [(record.board.point(i), start.board.cells[i]) for i in record.board.indexes()]
        if stones := tuple(cell for cell in cells if cell[1] in (BLACK, WHITE)):
            record.replay(Step(setup=stones, next_turn=start.turn))
        for step in self.timeline.steps:
            record.replay(step)
        return record
