"""A Go board to click, for two people, on our Game or on a learner's."""

from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from ipywidgets import HTML, Dropdown, IntSlider

from sandlab.canvas.file_bar import FileBar
from sandlab.canvas.live import Live, row, styled
from sandlab.go import Game, load_sgf, save_sgf
from sandlab.go.board import MOST_SIZE
from sandlab.go.match import Match
from sandlab.go.stones import BLACK, NAMES, WHITE, Point, point_name
from sandlab.go.surface import GoSurface, Highlights
from sandlab.support import errors, files
from sandlab.support.sizes import checked_size

SIZES = {"New game…": 0, "9 x 9": 9, "13 x 13": 13, "19 x 19": 19}
SECONDS_A_MOVE = 0.7
STEPS_BY_KEY = {"ArrowLeft": -1, "ArrowRight": 1, "Home": -(10**6), "End": 10**6}


class GoGame(Live):
    """Play Go, or step through a record. It takes a Game, or a Board that has no rules yet."""

    _play_label = "Replay"

    def __init__(self, game: Any = None) -> None:
        game = Game(9) if game is None else game
        board = getattr(game, "board", game)
        if not hasattr(board, "cells") or not hasattr(board, "size"):
            raise TypeError(f"Give a game or a board, such as Game(9), not {game!r}.")
        checked_size("The board's size", board.size, MOST_SIZE)
        self._screen = GoSurface()
        super().__init__(self._screen, "left and right step through the game")
        self._match = Match(game)
        self._pointed: Point | None = None
        self._build_controls()
        canvas = self._screen.canvas
        canvas.on_mouse_up(self._handler(self._click))
        canvas.on_touch_start(self._handler(lambda touches: self._click(*touches[0])))
        canvas.on_mouse_move(self._handler(lambda x, y: self._point(self._screen.point_at(x, y))))
        canvas.on_mouse_out(self._handler(lambda x, y: self._point(None)))
        self._attempt(self._draw)

    def _build_controls(self) -> None:
        self._file_bar = FileBar(self.controls)
        self._status = styled(HTML(), "score")
        self._refusal = styled(HTML(), "refusal")
        self._tally = styled(HTML(), "tally")
        self._inspector = styled(HTML(), "status")
        self._comment = styled(HTML(), "comment")
        self._undo_button = self._button("Undo", self.undo, "undo")
        self._sizes = self._watch(Dropdown(options=SIZES), self._begin)
        self._slider = self._watch(IntSlider(0, 0, 0, description="Step"), self._go_to)
        self._indexes = self._switch(
            "Indexes and walls", "Show where each point is in cells", lambda _: self._refresh()
        )
        self._play_button.remove_class("sandlab-primary")
        back = self._button("", lambda: self._skip(-1), "step-backward", "One step back")
        forward = self._button("", lambda: self._skip(1), "step-forward", "One step on")
        passing = self._button("Pass", lambda: self._move(None), "hand-paper-o")
        save = self._button("Save", self._ask_to_save, "save")
        ask_to_open = partial(self._file_bar.ask_to_open, (".sgf",), self._open)
        self._open_button = self._button("Open", ask_to_open, "folder-open")
        panel = [
            self._status,
            self._tally,
            row(passing, self._undo_button, self._sizes),
            row(back, self._play_button, forward),
            self._slider,
            row(save, self._open_button),
            self._file_bar,
            self._indexes,
            self._refusal,
            self._inspector,
        ]
        self._arrange(panel, [self._comment])

    @property
    def game(self) -> Any:
        """The game as it is shown. Going back, or opening a record, makes a new one."""
        return self._match.game

    def undo(self) -> None:
        """Take back a move, a pass, a new game or an opened record."""
        self._attempt(self._match.undo)
        self._changed()

    def _changed(self, refusal: str = "") -> None:
        self._refusal.value = escape(refusal)
        self._refresh()

    def _click(self, left: float, top: float) -> None:
        if point := self._screen.point_at(left, top):
            self._move(point)

    def _move(self, point: Point | None) -> None:
        self.pause()
        self._error.value = ""
        try:
            self._match.move(point)
        except errors.Complaint:
            raise
        except ValueError as refusal:
            self._changed(errors.clipped(str(refusal)) or "That move was refused.")
        else:
            self._changed()

    def _point(self, point: Point | None) -> None:
        if point != self._pointed:
            self._pointed = point
            self._refresh()

    def _begin(self, size: int, record: Game | None = None) -> None:
        self.pause()
        self._set(self._sizes, 0)
        self._pointed = None
        self._match.begin(size, record)
        self._changed()

    def _open(self, path: Path) -> None:
        record = load_sgf(path)
        self._begin(record.board.size, record)

    def _ask_to_save(self) -> None:
        check = partial(files.require_output, what="A record", endings=[".sgf"])
        self._file_bar.ask_to_write("Save", "my_game.sgf", check, self._save)

    def _save(self, path: Path) -> None:
        save_sgf(self._match.as_record(), path)
        self._say(f"Saved `{path}`.")

    def _go_to(self, shown: int) -> None:
        self._match.go_to(shown)
        self._changed()

    def _skip(self, steps: int) -> None:
        self.pause()
        self._go_to(self._match.timeline.shown + steps)

    def _key(self, key: str, shift: bool, command: bool) -> None:
        if command and key.lower() == "z":
            self.undo()
        elif key in STEPS_BY_KEY:
            self._skip(STEPS_BY_KEY[key])

    def play(self) -> None:
        """Play the moves back, from the start if the last one is showing."""
        if self._is_at_the_end:
            self._attempt(lambda: self._go_to(0))
        super().play()

    @property
    def _is_at_the_end(self) -> bool:
        return self._match.timeline.shown == len(self._match.timeline.steps)

    def _advance(self) -> None:
        self._go_to(self._match.timeline.shown + 1)
        if self._is_at_the_end:
            self.pause()

    def _interval(self) -> float:
        return SECONDS_A_MOVE

    def _draw(self) -> None:
        match, game = self._match, self.game
        self._set(self._slider, len(match.timeline.steps), "max")
        self._set(self._slider, match.timeline.shown)
        self._undo_button.disabled = not match.can_undo
        self._comment.value = escape(match.last_step.comment)
        marks = Highlights(match.last_step.point, self._pointed, [], game.turn, self._indexes.value)
        try:
            self._inspector.value, related = self._inspect()
            marks = marks._replace(related=related)
            self._status.value, self._tally.value = self._headline(), self._figures()
        finally:
            self._screen.show(game.board, marks)

    def _headline(self) -> str:
        last = self._match.last_step
        if self._match.is_over() and self._is_at_the_end:
            return "<b>Game over</b>"
        passed = f" {NAMES[last.color]} passed." if last.is_pass else ""
        return f"<b>{NAMES.get(self.game.turn, 'Nobody')} to play</b>{passed}"

    def _figures(self) -> str:
        info = self._match.timeline.info
        lines = []
        for color, key in [(BLACK, "PB"), (WHITE, "PW")]:
            name = f" ({errors.clipped(info[key])})" if info.get(key) else ""
            lines.append(f"{NAMES[color]}{name} has captured {self._match.captures[color]}")
        if hasattr(self.game, "score"):
            lead = self.game.score()
            ahead = f"{NAMES[BLACK if lead > 0 else WHITE]} by {abs(lead):g}" if lead else "even"
            lines.append(f"Score: {ahead}, with komi {self.game.komi}")
        if info.get("RE"):
            lines.append(f"The record says: {errors.clipped(info['RE'])}")
        return "<br>".join(map(escape, lines))

    def _inspect(self) -> tuple[str, list[int]]:
        """What the board's own methods say of the point under the mouse."""
        board, point = self.game.board, self._pointed
        if point is None or max(point) >= board.size or not hasattr(board, "index"):
            return "", []
        index = board.index(*point)
        text = f"{point_name(point, board.size)}: row {point[0]}, column {point[1]}, index {index}"
        if not self._indexes.value:
            return escape(text), []
        has_stone = board.cells[index] in (BLACK, WHITE)
        method = "liberties" if has_stone and hasattr(board, "liberties") else "neighbors"
        if not hasattr(board, method):
            return escape(text), []
        related = sorted(getattr(board, method)(index))
        return f"{escape(text)}<br>{method}: {escape(errors.clipped(str(related)))}", related
