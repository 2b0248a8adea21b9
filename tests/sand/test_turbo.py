import random
import warnings
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandlab import FastSimulator, Particle, ParticleFlavor, ParticleSimulator, Sandbox, outcomes
from sandlab.odds import sampling
from sandlab.sand.outcomes import futures
from sandlab.sand.turbo import bytecode, tables
from tests.programs import CONFORMANCE, LEARNER, learner, load, without
from tests.sand.test_sandbox import click, key

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

BURN_ROLL = "random.random() < 0.4"
FALL = "    def fall(self, neighbors):\n"
TURN = "                p.action(self.get_neighbors(x, y))\n"
BOARDS = ["pf.w\n.srb", "w.r\nfp.", ".p.\nwsf", "f.\nr.\n.w"]


def state(sim):
    return tuple((p.flavor.name, p.lifespan) for column in sim.particles for p in column)


def sampled(sim, ticks, runs):
    """Many runs from one start, under one set of tables."""
    quick = FastSimulator(sim, seed=1)
    grid = quick.particles
    start, seen = grid.cells.copy(), Counter()
    for _ in range(runs):
        grid.cells[:] = start
        quick.tick(ticks)
        seen[grid.cells.tobytes()] += 1
    counts = Counter()
    for cells, count in seen.items():
        grid.cells.data.cast("B")[:] = cells
        counts[state(quick)] += count
        grid.lent.clear()
    return counts


def test_its_odds_are_the_conformance_odds():
    for case in CONFORMANCE:
        wanted = {}
        for outcome in case["outcomes"]:
            world = ParticleSimulator.from_board_string("\n".join(outcome["board"]))
            names = [name for name, _ in state(world)]
            ages = [
                age for column in zip(*outcome["lifespans"][::-1], strict=True) for age in column
            ]
            wanted[tuple(zip(names, ages, strict=True))] = Fraction(outcome["odds"])
        sim = ParticleSimulator.from_board_string("\n".join(case["board"]))
        counts = sampled(sim, case["ticks"], 3 if len(wanted) == 1 else 2500)
        assert sampling.worst_surprise(counts, wanted) < 12, case["name"]


FAITHFUL = {
    "right": (),
    "half of the fuel burns": (BURN_ROLL, "random.randint(0, 9) <= 4"),
    "one roll for all": ("for way in Direction:", f"hot = {BURN_ROLL}\n        for way in Direction:", f"if {BURN_ROLL}", "if hot"),
    "old sprouts": ("self.LIFESPANS[self.flavor]", "self.lifespan - 1"),
    "immortal sprouts": ("neighbors[way].lifespan = self.LIFESPANS[self.flavor]", "pass"),
    "is, slots, skipping": ("flavor == Par", "flavor is Par", "    PLANT_LIFESPAN = 150", "    __slots__ = ('flavor', 'lifespan')\n    PLANT_LIFESPAN = 150", TURN, f"                if p.flavor in (ParticleFlavor.EMPTY, ParticleFlavor.FIRE): continue\n{TURN}"),
    "no ageing yet": ("p.decrement_lifespan()", "pass"),
    "many ranges": ("random.randint(1, 10)", "[1, 2, 9, 3, 9, 1, 9][int(random.random() * 7)]", "import random", "from random import random, randint", "random.rand", "rand"),
    "sinking, by a swap": (FALL, f"{FALL}        o = neighbors[Direction.DOWN]\n        if o.flavor.name in 'WATER FLOWER' and o.lifespan < self.lifespan:\n            o.flavor, self.flavor, o.lifespan, self.lifespan = self.flavor, o.flavor, self.lifespan, o.lifespan\n"),
    "diagonals": ("    DOWN = 4", "    DOWN = 4\n    SLANT = 5", "(0, -1)]", "(0, -1), (2, -1)]", FALL, f"{FALL}        if neighbors[Direction.SLANT].flavor == ParticleFlavor.EMPTY and random.choice([0, 1]):\n            return self.move_into(neighbors[Direction.SLANT])\n"),
    "a new flavor": ("    FLOWER = 7", "    FLOWER = 7\n    ASH = 8", "other.flavor = ParticleFlavor.FIRE", "other.flavor = random.choice([ParticleFlavor.FIRE, ParticleFlavor.ASH])"),
}  # fmt: skip


@pytest.mark.parametrize("name", FAITHFUL)
def test_wrong_and_extended_programs_have_their_own_odds(name):
    simulator = load(learner(*FAITHFUL[name])).ParticleSimulator
    for board in BOARDS:
        sim = simulator.from_board_string(board)
        wanted = {state(world): odds for world, odds in futures(sim, 1)}
        assert sampling.worst_surprise(sampled(sim, 1, 2500), wanted) < 12, board


def add_to_fall(line, setup=""):
    return FALL, f"{FALL}        {line}\n", "class Direction", f"{setup}\nclass Direction"


UNFAITHFUL = {
    "dice of its own": ("import random", "import random as r\nrandom = r.Random(1)"),
    "`np`": add_to_fall("np.random.rand()", "import numpy as np"),
    "`time`": add_to_fall("time.time()", "import time"),
    "`print`": add_to_fall("self.lifespan == 7777 and print()"),
    "global variable `calls`": add_to_fall("global calls; calls += 1", "calls = 0"),
    "such as a counter": add_to_fall("calls.append(1)", "calls = []"),
    "besides its particles": add_to_fall("Particle.FIRE_LIFESPAN += 0 if self.flavor.name == 'SAND' else 1"),
    "not `moved`": add_to_fall("self.moved = self.flavor.name"),
    "random.gauss": add_to_fall("random.gauss(0, 1)"),
    "off the grid": add_to_fall("neighbors[Direction.RIGHT].lifespan = 3"),
    "column by column": ("for x in range(self.width):\n            for y in range(self.height):", "for y in range(self.height):\n            for x in range(self.width):"),
    "is not just": (TURN, TURN * 2),
    "some cells specially": (TURN, f"                if x == 77: continue\n{TURN}"),
    "keeps something": ("    def tick(self):\n", "    def tick(self):\n        self.ticks = 1\n"),
    "wrap": ("if self.valid_index(x + dx, y + dy):", "if 0 <= y + dy < self.height:", "particles[x + dx]", "particles[(x + dx) % self.width]"),
    "rolls dice when": ("if self.lifespan > 0:", "if self.lifespan > 0 and random.random() < 2:"),
}  # fmt: skip


@pytest.mark.parametrize("why", UNFAITHFUL)
def test_what_tables_cannot_hold_runs_as_plain_python_and_says_why(why):
    def world():
        return load(learner(*UNFAITHFUL[why])).ParticleSimulator.from_board_string(
            "snb\n.bf\ns..\n..."
        )

    with warnings.catch_warnings(record=True, action="always") as told:
        quick = FastSimulator(world(), seed=0)
        quick.tick(2)
    assert [str(warning.message) for warning in told] == [quick.fallback_reason]
    assert why.replace("dice of its own", "`random`") in quick.fallback_reason
    plain = world()
    plain.tick()
    plain.tick()
    assert state(quick) == state(plain)


def test_a_counter_counts_as_it_would_in_plain_python():
    module = load(learner(*add_to_fall("calls.append(1)", "calls = []")))
    with pytest.warns(UserWarning):
        FastSimulator(module.ParticleSimulator.from_board_string("sss")).tick()
    assert len(module.calls) == 3


def test_tables_that_grow_too_large_fall_back_in_mid_tick(monkeypatch):
    monkeypatch.setattr(tables, "MOST_CASES", 2)
    quick = FastSimulator(ParticleSimulator.from_board_string("snf\n..."))
    with pytest.warns(UserWarning, match="different cases"):
        quick.tick()
    assert str(quick) == "...\nsnf\n"


def test_it_falls_back_on_a_python_whose_bytecode_it_does_not_know(monkeypatch):
    monkeypatch.setattr(bytecode, "PYTHON", "3.15")
    with pytest.warns(UserWarning, match="bytecode of Python 3.15"):
        quick = FastSimulator(ParticleSimulator.from_board_string("s\n."))
    quick.tick()
    assert str(quick) == ".\ns\n"


@given(st.lists(st.text("sbn.f", min_size=4, max_size=4), min_size=1, max_size=5))
def test_without_dice_it_is_the_same_world_in_the_same_colors(rows):
    sim = ParticleSimulator.from_board_string("\n".join(rows))
    quick = FastSimulator(sim)
    for _ in range(12):
        assert quick.frame() == sim.frame()
    assert (str(quick), state(quick)) == (str(sim), state(sim))


def test_one_seed_gives_one_world_and_the_original_is_untouched():
    board = "\n".join("".join(random.choices("..wprfs", k=30)) for _ in range(30)) + "\n"
    sim, dice = ParticleSimulator.from_board_string(board), random.getstate()
    worlds = [FastSimulator(sim, seed) for seed in (5, 5, 6)]
    for world in worlds:
        world.tick(20)
    assert str(worlds[0]) == str(worlds[1]) != str(worlds[2])
    assert (str(sim), random.getstate()) == (board, dice)


def test_its_particles_can_be_read_and_changed():
    quick = FastSimulator(ParticleSimulator(3, 2))
    quick.particles[0][1] = Particle(ParticleFlavor.FIRE)
    quick.particles[-1][1].flavor = ParticleFlavor.BARRIER
    quick.paint(1, 1)
    quick.tick(2)
    assert (str(quick), quick.particles[0][0].lifespan) == ("..b\nfs.\n", 9)
    assert outcomes(quick) == {"..b\nfs.\n": 1}
    assert str(FastSimulator(quick)) == str(quick)
    with pytest.raises(IndexError):
        quick.particles[0][2]


def test_a_changed_rule_is_learned_afresh():
    module = load(LEARNER)
    quick = FastSimulator(module.ParticleSimulator.from_board_string("s\n.\n."))
    quick.tick()
    module.Particle.fall = lambda self, neighbors: None
    quick.tick()
    assert str(quick) == ".\ns\n.\n"


def test_an_error_in_a_rule_is_the_learners_and_the_grid_stays_whole():
    module = load(learner("self.move_into(side)", "self.flavor = None; 1 / 0"))
    quick = FastSimulator(module.ParticleSimulator.from_board_string("s...\nb.w."), seed=0)
    with pytest.raises(ZeroDivisionError) as raised:
        quick.tick(100)
    assert (raised.traceback[-1].name, raised.value.__context__) == ("flow", None)
    assert str(quick) == "s...\nb.w.\n"


def test_the_switch_keeps_the_world_and_the_simulator():
    sim = ParticleSimulator.from_board_string("f.\n..\n..\n..")
    box = Sandbox(sim)
    assert box.turbo
    box.step()
    key(box, "b")
    click(box, 1, 3)
    assert "in place of" in box.guard.notice.value
    box.turbo = False
    assert type(sim.particles) is list
    box.step()
    box.turbo = True
    box.step()
    box.step()
    assert box.simulator is sim
    assert (str(sim), sim.particles[0][0].lifespan) == (".b\n..\n..\nf.\n", 9)


def test_the_switch_is_off_for_a_learner_and_says_why_it_cannot_be_on():
    box = Sandbox(load(without(LEARNER, "tick", "frame")).ParticleSimulator(2, 2))
    assert not box.turbo
    box.turbo = True
    assert not box.turbo and "no <code>tick</code>" in box.guard.notice.value
