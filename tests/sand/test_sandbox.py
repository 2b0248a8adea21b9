"""The Sandbox with no browser. tests/browser covers what needs one."""

import asyncio
import threading
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandlab import ParticleSimulator, Sandbox
from sandlab.canvas import brush, receipts
from sandlab.support.time_limit import TookTooLong, guarded
from tests.programs import LEARNER, learner, load, without

points = st.tuples(st.integers(-30, 30), st.integers(-30, 30))


def send(box, event, **content):
    box._surface.canvas._handle_frontend_event(None, {"event": event, **content}, [])


def click(box, x, y):
    for event in ("mouse_down", "mouse_up"):
        send(box, event, x=x + 0.5, y=box.simulator.height - y - 0.5)


def key(box, name, ctrl=False, shift=False):
    send(box, "key_down", key=name, shift_key=shift, ctrl_key=ctrl, meta_key=False)


def box_of(text, width=3, height=2):
    return Sandbox(load(text).ParticleSimulator(width, height))


def test_the_default_is_150_square_paused_with_sand():
    box = Sandbox()
    sim = box.simulator
    assert (sim.width, sim.height, sim.brush.name, box._playing) == (150, 150, "SAND", False)
    assert repr(box) == "<Sandbox>"


def test_keys_clicks_and_steps_go_through_the_learners_own_methods():
    box = box_of(
        learner(
            ".sbwpfnr",
            ".swbpfnr",
            "particles[x][y] = Particle(self.brush)",
            "particles[0][y] = Particle(self.brush)",
        )
    )
    key(box, "W")
    click(box, 2, 1)
    box.step()
    assert box.simulator.particles[0][1].flavor.name == "BARRIER"
    assert box._count.value == "Tick 1"


def test_a_half_built_simulator_still_paints():
    box = box_of(without(LEARNER, "tick", "frame", "press", "get_neighbors"))
    click(box, 0, 1)
    key(box, "w")
    assert "task 7" in box._error.value
    box.step()
    assert "task 12" in box._error.value
    assert str(box.simulator) == "s..\n...\n"


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("raise ValueError('<b>')", "ValueError: &lt;b&gt;"),
        ("while True: pass", "endless loop"),
        ("input()", "input()"),
        ("raise SystemExit", "exit()"),
        ("return None", "returned None"),
        ("return [[(0, 0, 0), 'red']] * 3", "(0, 1)"),
    ],
)
def test_an_error_pauses_and_shows_its_cause(line, words):
    box = box_of(learner("        self.tick()\n", f"        {line}\n"))
    box._call_seconds = 0.3
    box.play()
    box._turn()
    assert not box._playing
    assert words in box._error.value


def test_only_the_newest_widget_plays_and_it_idles_with_no_browser():
    async def play():
        boxes = []
        for _ in range(3):
            boxes.append(box_of(LEARNER))
            boxes[-1].play()
        while not boxes[-1]._surface.receipts.are_overdue:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.2)
        return [box._ticks for box in boxes]

    first, second, newest = asyncio.run(play())
    assert first == second == 0 < newest <= receipts.MOST_OWED * (receipts.FRAMES_A_RECEIPT + 1)


@pytest.mark.parametrize(
    ("thing", "words"),
    [(ParticleSimulator, "That is the class"), (5, "no width"), (ParticleSimulator(601, 1), "600")],
)
def test_what_cannot_be_shown_is_refused(thing, words):
    with pytest.raises((TypeError, ValueError), match=words):
        Sandbox(thing)


@given(points, points)
def test_a_stroke_has_no_gaps_even_at_corners(start, end):
    cells = list(brush.line(start, end))
    assert (cells[0], cells[-1]) == (start, end)
    assert all(abs(a - c) + abs(b - d) == 1 for (a, b), (c, d) in pairwise(cells))


def test_the_time_limit_also_works_without_signals():
    stopped = []

    def loop():
        try:
            with guarded(0.1):
                while True:
                    pass
        except TookTooLong:
            stopped.append(True)

    thread = threading.Thread(target=loop, daemon=True)
    thread.start()
    thread.join(30)
    assert stopped
