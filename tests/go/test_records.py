"""Reading, playing in and saving a record in the widget, on our Game and on a learner's."""

import time
from itertools import product

import pytest

from sandlab import GoGame
from sandlab.go import Game, load_sgf, save_sgf
from sandlab.go import widget as go_widget
from sandlab.go.stones import BLACK, EMPTY, WHITE
from tests.go.test_go import click, learners, rows
from tests.go.test_sgf import BRANCHING, PUBLIC_RECORDS, trees
from tests.sand.test_sandbox import key, send


@pytest.fixture(params=["ours", "a learner's"])
def widget(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return GoGame(Game(3) if request.param == "ours" else learners().Game(3, 7.5))


def name_a_file(widget, ask, name):
    ask()
    widget._file_bar._name.value = name
    widget._file_bar._confirm.click()
    assert widget._error.value == ""


def open_in(widget, data):
    with open("in.sgf", "wb") as file:
        file.write(data.encode() if isinstance(data, str) else data)
    name_a_file(widget, widget._open_button.click, "in.sgf")


def saved_by(widget, folder):
    (folder / "out.sgf").unlink(missing_ok=True)
    name_a_file(widget, widget._ask_to_save, "out.sgf")
    return trees((folder / "out.sgf").read_bytes())


def stones(widget):
    return "".join(rows(widget.game.board)).replace("0", "")


def test_open_then_save_loses_nothing(widget, tmp_path):
    for data in [BRANCHING, *(path.read_bytes() for path in PUBLIC_RECORDS.glob("*.sgf"))]:
        open_in(widget, data)
        key(widget, "End")
        assert rows(widget.game.board) == rows(load_sgf("in.sgf").board)
        assert saved_by(widget, tmp_path) == trees(data)


def test_a_new_move_starts_a_variation_and_the_records_own_follows_it(widget, tmp_path):
    open_in(widget, BRANCHING)
    assert "first game" in widget.guard.notice.value
    click(widget, (0, 0), (3, 3))
    assert widget._refusal.value == "" and saved_by(widget, tmp_path) == trees(BRANCHING)
    click(widget, (0, 4))
    assert "starts a variation" in widget._refusal.value
    assert saved_by(widget, tmp_path) == trees(BRANCHING.replace("(;B[zz])", "(;B[zz])(;B[ea])"))
    key(widget, "ArrowUp")
    assert "does not name a point" in widget._refusal.value
    widget._main_button.click()
    assert [name for name, _ in widget._lines.options] == ["2: White B4", "2: White D2"]
    key(widget, "End")
    assert rows(widget.game.board)[:3] == ["B0000", "0W000", "00B00"]
    widget._lines.index = 1
    assert rows(widget.game.board)[3] == "000W0"


def test_a_problem_can_begin_with_white(widget):
    open_in(widget, "(;SZ[3]AB[aa];W[bb];B[cc])")
    click(widget, (1, 1))
    assert (stones(widget), widget._refusal.value) == ("BW", "")


def test_undo_never_discards_the_record(widget, tmp_path):
    click(widget, (1, 1))
    open_in(widget, BRANCHING)
    key(widget, "ArrowRight")
    click(widget, (4, 4))
    for _ in range(5):
        widget.undo()
    assert stones(widget) == "" and saved_by(widget, tmp_path) == trees(BRANCHING)
    for size in (3, 5):
        widget._sizes.label = "Earlier game"
        assert widget.game.board.size == size


def test_a_drag_that_ends_on_the_board_plays_no_stone(widget):
    x, y = widget._screen._middle((1, 1))
    send(widget, "mouse_up", x=x, y=y)
    assert stones(widget) == ""


def test_a_node_with_set_up_and_a_move_counts_its_captures(widget):
    open_in(widget, "(;SZ[3];AW[aa]AB[ba]B[ab])")
    key(widget, "End")
    assert "Black has captured 1" in widget._tally.value


def test_a_double_click_is_one_pass_and_a_finished_game_has_a_result(widget, tmp_path, monkeypatch):
    monkeypatch.setattr(go_widget, "DOUBLE_CLICK_SECONDS", 3600)
    widget._pass()
    widget._pass()
    assert "White to play" in widget._status.value and "one pass" in widget._refusal.value
    monkeypatch.setattr(go_widget, "DOUBLE_CLICK_SECONDS", 0)
    widget._pass()
    assert saved_by(widget, tmp_path)[0][0][0]["RE"] == [b"W+7.5"]


def test_a_ko_is_still_refused_after_stepping_about(widget):
    open_in(widget, "(;SZ[3];B[ba];W[ca];B[ab];W[bb];B[cc];W[aa])")
    for name in ("End", "Home", "End", "ArrowLeft", "ArrowRight"):
        key(widget, name)
    click(widget, (0, 1))
    assert "(ko)" in widget._refusal.value


def test_a_slow_game_plays_each_move_of_a_long_record_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    calls, clock = [], time.process_time
    monkeypatch.setattr(time, "process_time", lambda: clock() + len(calls))  # a second a move

    class Slow(learners().Game):
        def play(self, row, col):
            calls.append((row, col))
            super().play(row, col)

    widget = GoGame(Slow(3, 0))
    points = list(product("abcdefghijklmnopqrstu", repeat=2))[:400]
    moves = "".join(f";{'BW'[n % 2]}[{col}{row}]" for n, (row, col) in enumerate(points))
    open_in(widget, f"(;SZ[21]{moves})")
    for name in ("End", "ArrowLeft", "Home", "End", "ArrowLeft", "ArrowLeft"):
        key(widget, name)
    assert (widget._error.value, widget._slider.value, len(calls)) == ("", 398, 400)


def test_an_error_shows_how_far_it_got_and_clears_when_things_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    crash = {7: ("before = list", "1 / (2 - row)\n        before = list")}
    widget = GoGame(learners(edits=crash).Game(3, 0))
    open_in(widget, "(;SZ[3];B[aa];W[bb];B[cc])")
    key(widget, "End")
    assert "ZeroDivisionError" in widget._error.value and widget._slider.value == 2
    key(widget, "ArrowLeft")
    assert (widget._error.value, stones(widget)) == ("", "B")


def test_a_loaded_game_keeps_its_record_in_the_widget(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.sgf").write_text(BRANCHING)
    widget = GoGame(load_sgf("in.sgf"))
    key(widget, "ArrowDown")
    save_sgf(widget.game, "game.sgf")
    assert trees((tmp_path / "game.sgf").read_bytes()) == trees(BRANCHING)
    assert saved_by(widget, tmp_path) == trees(BRANCHING)
    with pytest.raises(TypeError, match="press Save"):
        save_sgf(learners().Game(3, 0), "theirs.sgf")


def test_stones_are_played_by_keyboard_alone():
    widget = GoGame(learners().Game(3, 0))
    key(widget, "Enter")
    assert stones(widget) == "" and "B2" in widget._inspector.value
    key(widget, "Enter")
    for name in ("ArrowUp", "ArrowUp", "ArrowLeft"):
        widget._key(name, True, False)
    key(widget, "Enter")
    board = widget.game.board
    assert [board.cells[board.index(n, n)] for n in range(3)] == [WHITE, BLACK, EMPTY]
