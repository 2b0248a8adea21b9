"""Right programs pass, whatever their style."""

import pytest

from tests.programs import LEARNER, ROOT, check_file, every_track, learner, not_passed

BURN_ROLL = "random.random() < 0.4"
UP_FRONT = (
    "        for way in Direction:\n",
    "        rolls = {way: ROLL for way in Direction}\n        for way in Direction:\n",
)

EXACT = {
    "as it is": (),
    "four dice up front": (*UP_FRONT, BURN_ROLL, "rolls[way] < 40", "ROLL", "random.randrange(100)"),
    "from random import": ("import random", "from random import randint, random", "random.rand", "rand"),
    "choice and choices": (
        *(BURN_ROLL, "random.choices([True, False], weights=[2, 3])[0]"),
        *("random.randint(0, 2)", "random.choice([2, 0, 1])"),
        *("random.randint(1, 10)", "random.choice(range(1, 11))"),
    ),
    "is, slots, one wall, skipping, prints": (
        *("flavor == Par", "flavor is Par"),
        *("    PLANT_LIFESPAN = 150", "    __slots__ = ('flavor', 'lifespan')\n    PLANT_LIFESPAN = 150"),
        *("found[way] = Particle(ParticleFlavor.BARRIER)", "found[way] = WALL"),
        *("class ParticleSimulator:", "WALL = Particle(ParticleFlavor.BARRIER)\nclass ParticleSimulator:"),
        *("                p.action", "                if p.flavor is ParticleFlavor.EMPTY: continue\n                p.action"),
        *("        if way == 0:", "        print('way', way, random.random())\n        if way == 0:"),
    ),
    "a dataclass with an extra flavor": (
        *("import random", "import random\nfrom dataclasses import dataclass"),
        *("class Particle:", "@dataclass\nclass Particle:\n    flavor: ParticleFlavor\n    lifespan: int = 0"),
        *("__init__(self, flavor):\n        self.flavor = flavor", "__post_init__(self):\n        flavor = self.flavor"),
        *("    FLOWER = 7", "    FLOWER = 7\n    OIL = 8", ".sbwpfnr", ".sbwpfnrx"),
    ),
}  # fmt: skip

SAMPLED = {
    "a Random of their own": ("import random", "import random as r\nrandom = r.Random()"),
    "NumPy": ("import random", "import random\nimport numpy as np", BURN_ROLL, "np.random.rand() < 0.4"),
    "secrets": ("import random", "import random, secrets", "random.randint(0, 2)", "secrets.randbelow(3)"),
    "too many branches": (*UP_FRONT, BURN_ROLL, "rolls[way] < 40", "ROLL", "int(random.random() * 100)"),
    "int of a float": ("random.randint(1, 10)", "int(random.random() * 10) + 1"),
    "retrying": ("        if way == 0:", "        while random.random() < 0.1: pass\n        if way == 0:"),
}  # fmt: skip


@pytest.mark.parametrize("style", EXACT)
def test_right_styles_pass_exactly(style):
    verdicts = check_file(learner(*EXACT[style]))
    assert not_passed(verdicts) == {}
    assert [verdict.message for verdict in verdicts.values()] == [""] * 19


@pytest.mark.parametrize("style", SAMPLED)
def test_unseen_dice_pass_by_sampling(style):
    verdicts = check_file(learner(*SAMPLED[style]))
    assert not_passed(verdicts) == {}
    assert "sampled" in verdicts[16].message + verdicts[19].message


def test_shuffling_passes():
    shuffled = "ways = list(Direction)\n        random.shuffle(ways)\n        for way in ways:"
    assert not_passed(check_file(learner("for way in Direction:", shuffled))) == {}


def test_nearly_a_third_passes_with_both_figures():
    roll = "r = random.random()\n        way = 1 if r < 0.33 else 2 if r < 0.66 else 0"
    verdicts = check_file(learner("way = random.randint(0, 2)", roll))
    assert not_passed(verdicts) == {}
    assert "33.3%" in verdicts[16].message and "(33%)" in verdicts[16].message


FINISHED = {
    "sand": ["enums", "rules", "particle", "simulator"],
    "snake": ["snake/pieces", "snake/snake", "snake/room"],
    "go": ["go/stones", "go/steps", "go/board", "go/game"],
}


@every_track
def test_the_packages_finished_modules_pass_when_copied_out(track):
    names = FINISHED[track.name]
    sources = [(ROOT / "sandlab" / f"{name}.py").read_text() for name in names]
    own = [f"from sandlab.{name.replace('/', '.')} " for name in names]
    own += ["from sandlab import", "from __future__"]
    lines = [line for line in "\n".join(sources).splitlines() if not line.startswith(tuple(own))]
    text = "\n".join(["from __future__ import annotations", *lines]).replace("= rules.", "= ")
    assert not_passed(check_file(text, track)) == {}


def test_a_demonstration_at_the_end_of_the_file_does_no_harm():
    demo = "\nsim = ParticleSimulator(60, 60)\nfor _ in range(20):\n    sim.tick()\nprint(sim)\n"
    assert not_passed(check_file(LEARNER + demo)) == {}
