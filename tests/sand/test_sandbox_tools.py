"""Undo, the inspector, files and recording, with no browser."""

import pytest

from sandlab import ParticleSimulator, Sandbox, extras
from sandlab.sand.sandbox import history
from tests.programs import LEARNER, learner, load
from tests.sand.test_recording import frames
from tests.sand.test_sandbox import click, key, send


def answer(box, name):
    box._file_bar._name.value = name
    box._file_bar._confirm.click()
    return box._file_bar._message.value


@pytest.mark.parametrize("turbo", [False, True])
def test_a_stroke_a_clear_and_a_load_are_one_step_each(folder, turbo):
    box = Sandbox(load(LEARNER).ParticleSimulator(3, 2), turbo=turbo)
    key(box, "f")
    for event, x in [("mouse_down", 0), ("mouse_move", 1), ("mouse_up", 2)]:
        send(box, event, x=x, y=1)
    box.step()
    box._tools.clear_button.click()
    (folder / "board.txt").write_text("sw")
    box._tools.open_button.click()
    answer(box, "board.txt")
    boards = ["sw\n", "...\n...\n", "...\nfff\n", "...\n...\n"]
    for board in boards:
        assert str(box.simulator) == board
        key(box, "z", ctrl=True)
    box.turbo = not turbo
    for board in boards[-2::-1]:
        key(box, "Z", ctrl=True, shift=True)
        assert str(box.simulator) == board
        assert "f" not in board or box.simulator.particles[0][0].lifespan == 9
    assert box._error.value == ""


def test_undo_is_bounded_and_keeps_what_else_a_particle_holds():
    text = learner("self.flavor = flavor\n", "self.flavor = flavor\n        self.notes = []\n")
    box = Sandbox(load(text).ParticleSimulator(2, 2))
    for _ in range(history.MOST_STEPS + 5):
        box.simulator.particles[1][1].notes.append(0)
        click(box, 0, 0)
    for _ in range(100):
        box._history.undo()
    assert box.simulator.particles[1][1].notes == [0] * 6


def test_the_inspector_follows_the_cell():
    box = Sandbox(ParticleSimulator.from_board_string("..\n.f"))
    send(box, "mouse_move", x=1.5, y=1.5)
    box.step()
    assert box._inspector.value == "(1, 0) FIRE, lifespan 9"


def test_saving_asks_first_and_a_bad_scene_leaves_the_world(folder):
    box = Sandbox(ParticleSimulator.from_board_string("sw"))
    (folder / "mine.scene").write_text("precious")
    box._tools.save_button.click()
    assert "Replace it?" in answer(box, "mine")
    assert (folder / "mine.scene").read_text() == "precious"
    assert answer(box, "mine") == ""
    saved = (folder / "mine.scene").read_text()
    box._tools.open_button.click()
    for text, says in [(saved[:-9], "cut short"), (saved.replace("SAND", "OIL"), "OIL")]:
        (folder / "bad.scene").write_text(text)
        assert says in answer(box, "bad.scene")
    assert "No such file" in answer(box, "<b>.scene")
    assert "<b>" not in box._file_bar._message.value
    assert (str(box.simulator), box._history.undo_button.disabled) == ("sw\n", True)


def test_the_record_button_films_the_canvas(folder):
    box = Sandbox(extras.world(30, 30), character=extras.Character())
    box._recorder.button.click()
    assert "no folder" in answer(box, "gone/a.gif")
    answer(box, "a.gif")
    for _ in range(3):
        box.step()
    box._recorder.button.click()
    tops = [frame.any(axis=(1, 2)).argmax() for frame in frames(folder / "a.gif")]
    assert tops == [0, 20, 40, 60]
