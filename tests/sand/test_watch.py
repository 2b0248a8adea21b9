import random

import pytest

from sandlab import FastSimulator, ParticleSimulator, extras, watch
from sandlab.support.pictures import tiles_text
from tests.programs import LEARNER, load

DROP = "s...s\ns.w..\nbbbbb"


def last_board(watched):
    replay = watched.replay
    return tiles_text(replay.boards[replay.turns[-1].steps[-1].board]).split()


def titles(watched):
    return [turn.title for turn in watched.replay.turns]


@pytest.mark.parametrize("simulator", [ParticleSimulator, load(LEARNER).ParticleSimulator])
def test_it_shows_the_tick_that_would_happen_and_changes_nothing(simulator):
    for seed in range(4):
        sim, state = simulator.from_board_string(DROP), random.getstate()
        watched = watch(sim, seed)
        assert (str(sim).strip(), random.getstate()) == (DROP, state)
        random.seed(seed)
        sim.tick()
        assert last_board(watched) == str(sim).split()
        assert len(titles(watched)) == 15


def test_each_turn_is_named_after_its_cell_as_it_then_was():
    watched = watch(ParticleSimulator.from_board_string("s\ns\n."))
    assert titles(watched) == [
        "Turn 1 of 3: the EMPTY at (0, 0)",
        "Turn 2 of 3: the SAND at (0, 1)",
        "Turn 3 of 3: the SAND at (0, 2)",
    ]
    assert "self.move_into(below)" in repr(watched)
    assert "valid_index" not in repr(watched) and "stepped over" in repr(watched)


def test_the_dice_fall_afresh_without_a_seed_and_each_roll_is_shown():
    sim = ParticleSimulator.from_board_string("w")
    assert "`random.choice([None, Direction.LEFT, Direction.RIGHT])` gives" in repr(watch(sim))
    assert len({repr(watch(sim)) for _ in range(40)}) > 1


def test_turbo_and_a_kit_can_be_watched():
    assert last_board(watch(FastSimulator(ParticleSimulator.from_board_string("s\n.")))) == [
        ".",
        "s",
    ]
    assert last_board(watch(type(extras.world()).from_board_string("s\n."))) == [".", "s"]


def test_a_crash_or_an_endless_loop_ends_the_replay_and_says_so():
    class Crashing(ParticleSimulator):
        def get_neighbors(self, x, y):
            return self.particles[x + 1][y]

    class Endless(ParticleSimulator):
        def tick(self):
            while True:
                self.particles[0][0].decrement_lifespan()

    assert "self.particles[x + 1][y]\n        → IndexError" in repr(watch(Crashing(1, 1)))
    assert "still running" in repr(watch(Endless(1, 1)))


def test_the_largest_board_is_shown_whole():
    watched = watch(ParticleSimulator.from_board_string("wpfwpfw.\n........\n" * 4), seed=0)
    assert "cut" not in watched.replay.about
    assert len(titles(watched)) == 64
    assert len(watched._repr_html_()) < 1_500_000


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ([ParticleSimulator], "That is the class"),
        (["s.w"], "That is text, not a world"),
        ([ParticleSimulator(9, 8)], "1 to 64 cells"),
        ([ParticleSimulator(1, 1), "one"], "seed must be"),
        ([type("Early", (), vars(ParticleSimulator(1, 1)))()], "no `tick`"),
    ],
)
def test_bad_input_is_named(arguments, complaint):
    with pytest.raises((TypeError, ValueError), match=complaint):
        watch(*arguments)
