"""Right programs pass, whatever their style."""

import pytest

from tests.programs import (
    DATA,
    LEARNER,
    ROOT,
    WITH_FINISHED_MODULES,
    check_file,
    learner,
    not_passed,
)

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


def with_dice(setup, three, ten, burns):
    """The learner's program with another way to roll 0 to 2, 1 to 10, and 2 chances in 5."""
    rolls = ("random.randint(0, 2)", three, "random.randint(1, 10)", ten, BURN_ROLL, burns)
    return (*rolls, "import random\n", f"import random\n{setup}\n")


EXACT |= {
    "generators of their own": with_dice(
        "import secrets\nown = random.Random(7)",
        "own.randint(0, 2)", "secrets.randbelow(10) + 1", "random.SystemRandom().random() < 0.4",
    ),
    "NumPy": with_dice(
        "import numpy as np\nfrom numpy.random import default_rng\nrng = default_rng(7)",
        "rng.integers(3)", "np.random.randint(1, 11)", "default_rng().random() < 0.4",
    ),
    "NumPy, imported in the rule": with_dice(
        "def roll(sides):\n    import numpy\n    return numpy.random.choice(sides)",
        "roll(3)", "roll(10) + 1", "roll(5) < 2",
    ),
    "percentages, copied": (
        *with_dice("import copy", "copy.copy(random.randrange(3))", "int(random.random() * 10) + 1", "rolls[way] < 40"),
        *(*UP_FRONT, "ROLL", "copy.deepcopy(int(random.random() * 100))"),
    ),
}  # fmt: skip

SAMPLED = {
    "a bell curve, with a bare except": with_dice(
        "from statistics import NormalDist\ndef even():\n    try: return NormalDist().cdf(random.gauss(0, 1))\n    except: return 0",
        "int(even() * 3)", "int(even() * 10) + 1", "even() < 0.4",
    ),
    "a roll whose type is tested": ("        if way == 0:", "        assert type(way) is int\n        if way == 0:"),
    "retrying": ("        if way == 0:", "        while random.random() < 0.1: pass\n        if way == 0:"),
}  # fmt: skip

MANY_BRANCHES = {
    "shuffling": ("for way in Direction:", "ways = list(Direction)\n        random.shuffle(ways)\n        for way in ways:"),
    "rejecting, and a remainder": with_dice(
        "def roll(sides):\n    while (face := random.getrandbits(4)) >= sides: pass\n    return face",
        "roll(3)", "roll(10) + 1", "random.randrange(1000) % 5 < 2",
    ),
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


@pytest.mark.parametrize("style", MANY_BRANCHES)
def test_dice_with_many_branches_pass(style):
    assert not_passed(check_file(learner(*MANY_BRANCHES[style]))) == {}


@pytest.mark.parametrize("name", ["mixed_dice", "prerolled_pool"])
def test_mixed_and_pooled_dice_pass(name):
    verdicts = check_file((DATA / "programs" / f"{name}.py").read_text())
    assert not_passed(verdicts).keys().isdisjoint([16, 17, 18, 19])
    assert verdicts[16].message == verdicts[17].message == ""


@pytest.mark.parametrize(
    ("roll", "words"),
    [
        ("random.randrange(3, step=2)", "TypeError"),
        ("random.Random(1).randint(0, 2)", "never"),
        ("[0, 1, 2][random.randrange(3) + (random.random() < 1e-6) * 3]", "IndexError"),
    ],
)
def test_what_real_dice_would_not_do_fails(roll, words):
    verdicts = check_file(learner("random.randint(0, 2)", roll), last=16)
    assert list(not_passed(verdicts)) == [16]
    assert words in verdicts[16].message and "sampled" not in verdicts[16].message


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


@pytest.mark.parametrize("track", WITH_FINISHED_MODULES, ids=lambda track: track.name)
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
