"""Every common way to roll is followed exactly, and a stand-in acts as the real thing does."""

import copy
import pickle
import random
import secrets
import subprocess
import sys
from fractions import Fraction as F

import numpy as np
import pytest

from sandlab.odds import odds
from sandlab.odds.branches import branches
from sandlab.odds.patching import DicePatch
from sandlab.odds.seeding import fixed_entropy
from tests.programs import ROOT, load

NP = "import numpy as np; rng = np.random.default_rng(3)"


@pytest.mark.parametrize(
    ("setup", "roll", "chance"),
    [
        ("own = random.Random(3)", "own.random() < 0.4", F(2, 5)),
        ("roll = random.SystemRandom().randint", "roll(1, 4) == 2", F(1, 4)),
        ("from random import Random as R", "R().choice('abb') == 'a'", F(1, 3)),
        ("def roll(die=random.random): return die()", "roll() < 0.4", F(2, 5)),
        ("def roll(*, die=random.random): return die()", "roll() < 0.4", F(2, 5)),
        ("roll = (lambda die: lambda: die())(random.random)", "roll() < 0.4", F(2, 5)),
        ("class Dice: roll = random.random", "Dice().roll() < 0.4", F(2, 5)),
        ("DICE = {'burn': [random.random]}", "DICE['burn'][0]() < 0.4", F(2, 5)),
        ("from functools import partial; roll = partial(random.randint, 1)", "roll(5) < 3", F(2, 5)),
        ("from secrets import randbelow", "randbelow(5) < 2", F(2, 5)),
        ("import secrets", "secrets.choice([1, 0, 0]) + secrets.randbits(1) == 2", F(1, 6)),
        ("import copy", "copy.deepcopy([random.random()])[0] < 0.4", F(2, 5)),
        ("import pickle", "pickle.loads(pickle.dumps(random.randrange(5))) < 2", F(2, 5)),
        ("", "random.randint(1, 100) / 100 <= 0.4", F(2, 5)),
        ("", "random.randrange(9, 0, step=-2) > 6", F(2, 5)),
        ("", "random.sample(range(10**5), 0) == [] and round(random.random(), 1) == 0.1", F(1, 10)),
        (NP, "np.random.rand() < np.float64(0.4)", F(2, 5)),
        (NP, "np.float64(0.4) > np.random.random()", F(2, 5)),
        (NP, "np.random.randint(1, 6) < 3", F(2, 5)),
        (NP, "np.random.choice([True, False], p=[0.4, 0.6])", F(2, 5)),
        (NP, "(rng.random(4) < 0.5).sum() == 1", F(1, 4)),
        (NP, "rng.integers(1, 5, endpoint=True) <= 2", F(2, 5)),
        (NP, "type(rng.integers(2) == 0) is np.bool_ and rng.uniform(1, 6) < 3", F(2, 5)),
        (NP, "0 in rng.choice(5, size=2, replace=False)", F(2, 5)),
        (NP, "rng.permutation(3)[0] == 1", F(1, 3)),
        (NP, "rng.shuffle(items := [1, 2, 3]) or items == [3, 1, 2]", F(1, 6)),
        (NP, "rng.binomial(1, 0.4) == 1", F(2, 5)),
        ("from numpy.random import rand", "rand() < 0.4", F(2, 5)),
        ("from numpy.random import default_rng", "default_rng().random() < 0.4", F(2, 5)),
        ("from numpy import random as r; old = r.RandomState(1)", "old.randint(5) < 2", F(2, 5)),
    ],
)  # fmt: skip
def test_it_is_followed_exactly_and_put_back(setup, roll, chance):
    module = load(f"import random\n{setup}\ndef rule(): return bool({roll})")
    spaces = [module, random, secrets, np.random, random.Random, random.SystemRandom]
    before = [dict(vars(space)) for space in spaces]
    with fixed_entropy():
        assert odds(module.rule) == {True: chance, False: 1 - chance}
    assert [dict(vars(space)) for space in spaces] == before


@pytest.mark.parametrize("generator", [random.Random, np.random.default_rng])
def test_a_generator_seeded_in_the_rule_is_not_chance(generator):
    assert odds(lambda: generator(1).random() < 0.5) == {generator(1).random() < 0.5: 1}


@pytest.mark.parametrize("whole", ["int", "math.floor", "round"])
def test_a_percentage_takes_two_branches(whole):
    module = load(f"import math, random\ndef rule(): return {whole}(random.random() * 100) + 1 < 40")  # fmt: skip
    assert len(branches(module.rule, DicePatch(module), 100)) == 2


@pytest.mark.parametrize(
    "call",
    [
        "random.randrange(3, step=2)", "random.randrange(0)", "random.randrange(1, 5, 0)",
        "random.randrange(None)", "random.randint(3, 1)", "random.randint(0, '1')", "random.random(1)",
        "random.choice([])", "random.choice({1, 2})", "random.choice(range(0))", "random.getrandbits(-1)",
        "random.choices([1], [0])", "random.choices([1, 2], 1)", "random.sample([1], 2)",
        "random.shuffle((1, 2))", "random.uniform('a', 'b')", "secrets.randbelow(0)", "secrets.randbelow(2.0)",
        "len(random.randrange(3))", "random.randrange(3) / 0", "random.random() > 'a'",
        "np.random.randint(0)", "np.random.choice([1, 2], p=[0.5, 0.6])", "np.random.rand(size=2)",
    ],
)  # fmt: skip
def test_a_stand_in_refuses_what_the_real_one_does(call):
    module = load(f"import random, secrets, numpy as np\ndef rule(): {call}")
    with pytest.raises(Exception) as real:
        module.rule()
    with pytest.raises(real.type):
        branches(module.rule, DicePatch(module), 100)


def test_a_roll_that_is_kept_for_later_acts_as_a_real_one():
    [(rolls, _)] = branches(lambda: (random.random(), random.randrange(3)), DicePatch(), 1)
    share, face = pickle.loads(pickle.dumps(copy.copy(rolls)))
    assert (type(share), type(face)) == (float, int)
    assert rolls == (share, face) and 0 <= share < 1 and face in range(3)


def test_each_generator_has_a_stream_of_its_own_and_it_repeats():
    def first_rolls():
        with fixed_entropy():
            generators = [random.Random(), random.Random(), random.SystemRandom(), random, np.random]  # fmt: skip

            return [generator.random() for generator in generators]

    numpy_before = pickle.dumps(np.random.get_state())
    rolls = first_rolls()
    assert len(set(rolls)) == 5 and rolls == first_rolls()
    assert pickle.dumps(np.random.get_state()) == numpy_before


def test_following_dice_does_not_load_numpy():
    program = """import random, sys
from sandlab.odds import odds
odds(lambda: random.Random().random() < 0.5)
assert "numpy" not in sys.modules"""
    subprocess.run([sys.executable, "-c", program], cwd=ROOT, check=True)
