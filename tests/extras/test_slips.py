"""What a task 20 cell is told about slips that Python lets pass, or reports in its own terms."""

import pytest

from sandlab.program.cells import Cell
from tests.programs import RUNNER, SAND, answers
from tests.sand.test_track import optional

RULE = '@flavor("SEED", letter="e", color=(9, 9, 9))\ndef seed(self, neighbors):\n    '
FALLS = RULE + "self.fall(neighbors)\n    "
UP = RULE + "up = neighbors[Direction.UP]\n    "
TOUCH = (
    "class Character:\n    def touch(self, particles):\n        for one in particles:\n            "
)


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (FALLS + "if ParticleFlavor.FIRE in neighbors: self.flow(neighbors)", "passed", "Line 5 compares a direction with a flavor"),
        (FALLS + "if ParticleFlavor.FIRE in neighbors.values(): pass", "passed", "Line 5 compares a whole particle with a flavor"),
        (FALLS + "any(n != ParticleFlavor.FIRE for n in neighbors.values())", "passed", "Line 5 compares a whole particle"),
        (FALLS + "if self.flavor == 'SEED': pass", "passed", "Write `ParticleFlavor.SEED`."),
        (FALLS + "if self.flavor == ParticleFlavor.SAND or ParticleFlavor.FIRE: pass", "passed", "Each side needs a comparison"),
        (FALLS + "self.flow", "passed", "Line 5 names `flow` but does not call it"),
        (FALLS + "if random.random() > 1:\n        self.flow(neighbors)", "passed", "Line 6 never ran, because the test on line 5 was never true"),
        (FALLS + "pass\ndef sprout(self):\n    'Doc.'\n    return 1", "passed", "nothing called the `sprout` on line 6. A method is indented"),
        (UP + "if up.flavor == ParticleFlavor.EMPTY:\n        up = ParticleFlavor.WATER", "failed", "`up = ...` on line 6 only points"),
        (UP + "if up.flavor == 'EMPTY':\n        up.flavor == ParticleFlavor.WATER", "failed", "use one `=`.\nLine 5 compares a flavor with the text"),
        (UP + "up.flavor = 'WATER'", "failed", "Line 5 has the text `'WATER'`"),
        (UP + "return ParticleFlavor.WATER", "failed", "nothing uses what a rule returns"),
        (UP + "up.become(WATER)", "crashed", "Did you mean `ParticleFlavor.WATER`?"),
        (UP + "up.state['heat']", "crashed", "as in `self.heat`"),
        (UP + "up.flavor.become(ParticleFlavor.FIRE)", "crashed", "That is only a flavor"),
        (RULE + "self.move_into(Direction.DOWN)", "crashed", "`move_into` needs a particle"),
        (RULE + "neighbors['UP']", "crashed", "keys are directions"),
        (RULE + "neighbors[Direction.BELOW]", "crashed", "The directions are DOWN, DOWN_LEFT"),
        ("class Particle:\n    def color(self):\n        return self.color()", "crashed", "`super().color`"),
        (TOUCH + "if one == ParticleFlavor.FIRE: self.health -= 1", "passed", "Line 5 compares a whole particle"),
        (TOUCH + "if one.flavor == ParticleFlavor.FLOWER: one.flavor = 'EMPTY'", "failed", "has the flavor 'EMPTY'"),
        (RULE + "self.color = 1, 2, 3", "failed", "`color` is a method"),
        (RULE + "self.drift()\ndef drift(self): pass", "crashed", "`def drift` is not a method"),
        (FALLS + "pass\n" + FALLS, "passed", "line 6's replaces line 2's"),
        ("class ParticleFlavor(StrEnum):\n    SEED = auto()\n" + FALLS, "crashed", "hides the one that your world uses"),
        ("class Particle:\n    def action(self, neighbors): pass", "passed", "call `super().action(neighbors)`"),
        ("class Character:\n    def __init__(self): self.score = 0\n    def touch(self, particles): self.score += 1", "passed", "steered your character"),
        ("class Character:\n    def touch(self, particles): self.score += 1", "crashed", "`score = 0`, just under `class Character:`"),
        ("class Character:\n    def __init__(self): self.health = 99", "passed", "sets `health` to `FULL_HEALTH`"),
        ("class Particle:\n    def __init__(self, flavor): self.age = 0", "crashed", "line 3 replaces the one that sets"),
        ("class ParticleSimulator:\n    def __init__(self, w, h): self.wind = 0", "crashed", "`super().__init__(...)`"),
        (RULE + "if any(one.flavor == ParticleFlavor.FIRE for one in neighbors.values()):\n        for one in neighbors.values(): one.become(ParticleFlavor.FIRE)", "passed", "beyond the edge"),
        ("class character:\n    JUMP = 3", "failed", "Did you mean `class Character:`?"),
        ("import sandlab\n" + RULE + "sandlab.Particle(self.flavor)", "failed", "sandlab's own finished code"),
        ("from random import choice\n" + RULE + "way = choice(1, 2)", "crashed", "`random.choice` takes one list"),
        (RULE + "random.choice(1, 2)", "crashed", "`random.choice` takes one list"),
        ("class Character:\n    PICTURE = ['.h.' 'ccc', 'l.l']", "passed", "have 6, 3 letters"),
        ("class Character:\n    jump = 16", "passed", "Did you mean `JUMP`?"),
        ("class Character:\n    JUMP = '16'", "failed", "`JUMP` is '16', not a number"),
    ],
)  # fmt: skip
def test_a_slip_is_named(code, status, words):
    found = optional(20, code)
    assert found.status == status and words in found.message


@pytest.mark.parametrize(
    "lines",
    [
        "if self.flavor == 'seed' or self.flavor.name == 'SAND': pass",
        "if neighbors.get(Direction.UP) is not None and Direction.UP in neighbors: pass",
        "if self.flavor in [None, self, ParticleFlavor.SAND] or 'a' in self.flavor.name: pass",
        "if 0 < self.lifespan < 9 or self in neighbors.values(): pass",
        "last = self\n    for one in neighbors.values():\n        last.flavor.name.lower()\n        last = one",
    ],
)  # fmt: skip
def test_sound_code_gets_no_remark(lines):
    assert optional(20, FALLS + lines).message.endswith("nothing broke.")


def test_a_crash_shows_its_board():
    fault = optional(20, RULE + "self.fall()").fault
    ((_, rows, _),) = fault.figures
    row, column = {"middle": (1, 1), "left": (2, 0), "right": (0, 2)}[fault.tried.split()[-4]]
    assert rows[row][column].letter == "e"


def test_two_rules_may_have_one_name_unless_code_uses_it():
    def statuses(more):
        seed = Cell(20, f"%%task 20 a\n{FALLS}", "a")
        oil = seed.text.replace("SEED", "OIL").replace('"e"', '"o"') + more
        cells = [*answers(), seed, Cell(20, oil, "b")]
        return [v.message for v in RUNNER.check(SAND, cells)[-2:]]

    assert ["gave SEED" in one for one in statuses("")] == [True, False]
    assert "gave OIL" in statuses("")[1]
    assert "`seed` means one thing" in statuses("print(seed)")[1]


def test_a_cell_of_helpers_passes_once_a_rule_uses_one():
    def status(line):
        helper = Cell(20, "%%task 20 a\nimport random\ndef often(): return True", "a")
        rule = Cell(20, f"%%task 20 b\n{FALLS}{line}", "b")
        return RUNNER.check(SAND, [*answers(), helper, rule])[-2].status

    assert status("random.random()") == "failed"
    assert status("[often() for _ in neighbors]") == "passed"
