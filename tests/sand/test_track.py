"""The sand track's checks: right programs pass, and wrong ones fail at their own task."""

import pytest

from sandlab.checker.runners.in_process import InProcessRunner
from sandlab.program.cells import Cell
from tests.programs import DATA, SAND, answers, check_cells, check_file, not_passed

TEST = "def test_sand_falls" + SAND.task(13).answer.partition("def test_sand_falls")[2].rstrip()
STONE = '@flavor("STONE", letter="t", color=(9, 9, 9))\ndef stone(self, neighbors):\n    '
WORLD = "world = ParticleSimulator(4, 4)\n"

_known = {}


def verdict(task, *edit):
    return InProcessRunner().check(SAND, answers(edits={task: edit}), task, _known)[-1]


def optional(task, code):
    cells = [*answers(), Cell(task, f"%%task {task}\n{code}")]
    return check_cells(cells, known=_known)[task]


def test_numbers_of_any_class_compare_by_value():
    enum = (
        "from enum import IntEnum\nAge = IntEnum('Age', {'PLANT': 150})\nPLANT_LIFESPAN = Age.PLANT"
    )
    edits = {
        1: ("PLANT_LIFESPAN = 150", enum, "= 75", "= numpy.int64(75)", "from enum import S", "import numpy\nfrom enum import S"),
        3: ("COLORS[self.flavor]", "tuple(numpy.array(COLORS[self.flavor]))"),
        8: ("return 0 <= x", "return 0 <= numpy.int64(x)"),
    }  # fmt: skip
    assert not_passed(check_cells(answers(edits=edits), last=14)) == {}


def test_none_is_not_false():
    found = verdict(8, "return 0", "if 0", "self.height", "self.height:\n            return True")
    assert found.status == "failed" and "None" in found.message


def test_a_dict_of_columns_is_told_that_it_must_be_a_list():
    found = check_file((DATA / "programs" / "dict_columns.py").read_text(), last=5)[5]
    assert "`particles` must be a list of columns" in found.message and "`dict`" in found.message


def test_one_flat_list_is_told_the_same():
    found = verdict(5, "self.particles.append(column)", "self.particles += column")
    assert "has a `Particle` in place of a column" in found.message


def test_task_13_needs_a_test():
    found = verdict(13, TEST, "")
    assert found.status == "failed" and "no test of your own" in found.message


@pytest.mark.parametrize(
    ("test", "titles", "rows"),
    [
        (TEST.replace("...\n        s.s", "s..\n        s.s"), ["str(sim)", "str(expected)"], ["...", "s.."]),
        ("def test():\n    sim = ParticleSimulator(2, 1)\n    assert str(sim) == 'ss\\n'", ["str(sim)", "'ss\\n'"], ["..", "ss"]),
        ("def test():\n    sim = ParticleSimulator(2, 1)\n    assert sim.draw() == []", ["sim"], [".."]),
    ],
)  # fmt: skip
def test_a_failing_test_shows_its_boards(test, titles, rows):
    figures = verdict(13, TEST, test).fault.figures
    assert [title for title, _, _ in figures] == titles
    assert ["".join(tile.letter for tile in tiles[0]) for _, tiles, _ in figures] == rows


def test_a_test_that_compares_two_equal_worlds_is_not_told_that_its_picture_is_wrong():
    found = verdict(13, "str(sim) == str(expected)", "sim == expected")
    assert "Both show the same board" in found.message


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("second", ["elif", "if"])
def test_a_fresh_roll_for_each_side_is_recognised(mirror, second):
    text = (DATA / "programs" / "fresh_roll_task_16.py").read_text().removeprefix("# ")
    text = text.replace("elif", second)
    if mirror:
        text = text.replace("LEFT", "?").replace("RIGHT", "LEFT").replace("?", "RIGHT")
    cells = [*answers()[:15], Cell(16, text)]
    assert "one roll" in InProcessRunner().check(SAND, cells, 16, _known)[-1].fault.advice


def test_odds_that_are_the_wrong_way_round_are_not_told_to_count():
    advice = verdict(19, "random.randrange(10) < 4", "random.random() > 0.4").fault.advice
    assert "3 times in 5" in advice and "ount" not in advice


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (STONE + "pass", "failed", "never changed anything"),
        (STONE + '"It falls."\n    self.fall', "failed", "never changed anything"),
        (STONE + '"It sits still."', "passed", "it changed nothing"),
        (STONE.replace("9))", "9), lifespan=5)") + "pass", "passed", "it changed nothing"),
        (STONE + "self.heat = 1", "passed", "nothing broke"),
        (STONE + "self.lifespna = 1", "passed", "Did you mean `lifespan`?"),
        (STONE + "hot = self.lifespan\n    lifespan = 1", "failed", "Line 5 sets a plain variable"),
        (STONE + "self.fall(neighbors)\n    lifespan = 1", "passed", "`self.lifespan`?"),
        (STONE + "self.fall(neighbors)\n    if flavor == 1: pass", "passed", "`self.flavor`?"),
        (STONE + "self.flavor == ParticleFlavor.SAND", "failed", "To set a value, use one `=`"),
        (
            '@flavor("FOUNTIAN")\ndef rule(self, neighbors): pass',
            "crashed",
            "did you mean FOUNTAIN",
        ),
        (
            STONE + "if all(n.flavor == ParticleFlavor.FIRE for n in neighbors.values()):\n"
            "        self.flavor = ParticleFlavor.SAND",
            "passed",
            "nothing broke",
        ),
        (
            STONE + "for n in neighbors:\n        self.flavor = n.flavor",
            "crashed",
            "That is a direction",
        ),
        (STONE + "neighbors[Direction.UP] = ParticleFlavor.WATER", "failed", "only points a name"),
        (STONE + "self.fall", "failed", "does not call it"),
        (STONE + "if neighbors[Direction.UP] == ParticleFlavor.EMPTY:\n        neighbors[Direction.UP] = ParticleFlavor.WATER", "failed", "compare that.\n`neighbors[Direction.UP] = ...` on line 5"),
        (STONE + "self.fall(neighbors)\n    if self in [ParticleFlavor.FIRE]: pass", "passed", "Line 5 compares a whole particle"),
        (STONE + "self.move_into(neighbors[Direction.DOWN_LEFT])", "passed", "BARRIER that lies beyond the edge"),
        (STONE + "self.flavor = ParticleFlavor.SMOG", "crashed", '`@flavor("SMOG", ...)`'),
        (STONE.replace("9))", "9), state={'heat': 0})") + "self.heat -= 1\nclass Particle:\n    def color(self): return 90 + self.heat, 0, 0", "failed", "It is STONE, lifespan -1, heat -91"),
        (STONE + "self.action(neighbors)", "crashed", "`action` is what calls this rule"),
        (STONE + "self.flavor = ParticleFlavor.PLANT", "passed", "STONE became PLANT and kept its old lifespan"),
        (STONE + "self.fall(neighbors)\n    return\n    self.flow(neighbors)", "passed", "Line 6 comes after a `return`"),
        (STONE + "self.fall(neighbors)\n    for one in neighbors.values():\n        one = Particle(one.flavor)", "passed", "on line 6 only points a name"),
        (STONE + "self.fall(neighbors)\n    if self.flavor in ['SAND']: pass", "passed", "Write `ParticleFlavor.SAND`"),
        ("def stone(self, neighbors):\n    self.fall(neighbors)", "failed", "no flavor a rule"),
    ],
)  # fmt: skip
def test_a_rule_has_to_do_something_or_say_that_it_does_not(code, status, words):
    found = optional(20, code)
    assert found.status == status and words in found.message


@pytest.mark.parametrize(
    ("code", "status", "words"),
    [
        (SAND.task(21).answer, "passed", "`sand_heap.html`"),
        (WORLD + 'record(world, "my_video.gif", ticks=60)', "passed", "`my_video.gif`"),
        (WORLD + "from sandlab import record as film\nfilm(world, 'a.mp4')", "passed", "`a.mp4`"),
        (WORLD + "fast = FastSimulator(world)\nfast.tick(9)\nrecord(fast, 'a.png')", "passed", "`a.png`"),
        ("record(load_scene('my.scene', ParticleSimulator), 'a.gif')", "passed", "stood in for `my.scene`"),
        ("world = ParticleSimulator(99, 99)\nfor _ in range(5000):\n    world.tick()\nrecord(world, 'a.gif', 5000)", "passed", "cut short"),
        (WORLD + "if False:\n    record(world, 'a.gif')", "failed", "made no clip"),
        (WORLD + "def film():\n    record(world, 'a.gif')", "failed", "made no clip"),
        ("world = ...\nrecord(world, 'a.gif')", "crashed", "line 3"),
        (WORLD + "record(world, 'a.avi')", "crashed", ".gif"),
        (WORLD + "record(world, 'a.gif', ticks=-1)", "crashed", "ticks"),
        ("record(box.simulator, 'a.gif')", "passed", "a stand-in for `box`"),
        ("sim.paint(1, 2)\nsim = FastSimulator(sim)\nrecord(sim, name, ticks=n * 2, scale=k)", "passed", "start of a clip"),
        ("record(ParticleSimulator(W, H), f'{title}.gif')", "passed", "`W`, `H`, `title`"),
        ("def film(world):\n    record(world, 'a.gif')\nfor one in worlds:\n    film(one)", "passed", "`worlds`"),
        ("record(sim, 'a.avi')", "crashed", ".gif"),
        ("from sandlab import extras\nrecord(extras.world(scene='volcano'), 'a.gif')", "passed", "`a.gif`"),
        (WORLD + "record('a.gif', world)", "crashed", "That is text, not a world"),
        (WORLD + "load_scene('a.scene', world)", "crashed", "the class itself"),
        (WORLD + "world.brush = 'w'\nworld.paint(0, 0)\nrecord(world, 'a.gif')", "failed", "and so a brush"),
        ("record(sim)", "crashed", "path"),
        (WORLD + "share(world, 'a.html', 'Mine')", "passed", "asked `share` for `a.html`"),
        ("from sandlab import share\nshare(box, name, title=name)", "passed", "`box`, `name`"),
        (WORLD + "share(world, 'a.gif')", "crashed", ".html"),
        ("world = ...\nshare(world, 'a.html')", "crashed", "line 3"),
        ("recrod(sim, 'a.gif')", "crashed", "`record`"),
        ("film(sim, 'a.gif')", "failed", "made no clip"),
        (WORLD + "record(wrold, 'a.gif')", "crashed", "`world`"),
    ],
)  # fmt: skip
def test_task_21_passes_only_if_running_the_cell_makes_a_clip_or_a_page(code, status, words):
    found = optional(21, code)
    assert found.status == status and words in found.message


def test_checking_a_video_writes_nothing_where_the_learner_works(folder):
    before = sorted(folder.rglob("*"))
    code = f"save_scene(world, 'a.scene')\nrecord(load_scene('a.scene'), {str(folder / 'a.gif')!r})"
    cells = [*answers(), Cell(21, f"%%task 21\n{WORLD}{code}")]
    found = InProcessRunner().check(SAND, cells, known=_known)[-1]
    assert found.status == "passed" and "stood in" not in found.message
    assert sorted(folder.rglob("*")) == before


@pytest.mark.parametrize(
    ("name", "edit", "words"),
    [
        (
            "fountain",
            ("spout.flavor = ", "self.flavor = "),
            "a turn of yours made its own cell WATER.",
        ),
        ("fountain", ("Direction.UP, ", ""), "never made its UP neighbor WATER."),
        ("sand", ("self.fall(neighbors)", "pass"), "sand falls first"),
        (
            "sand",
            ("Direction.DOWN_", "Direction."),
            "made its own cell EMPTY and its RIGHT neighbor SAND.",
        ),
        ("heat", ("hottest - 3", "hottest + 3"), "gets a heat of 47. Yours got 53."),
        ("heat", ("max(hottest - 3, 0)", "hottest - 3"), "gets a heat of 0. Yours got -3."),
    ],
)
def test_a_build_that_was_misread_passes_and_is_told_how_it_differs(name, edit, words):
    def said(code):
        verdict = check_cells(
            [*answers()[:19], Cell(20, f"%%task 20 {name}\n{code}", name)], known=_known
        )[20]
        assert verdict.status == "passed"
        return verdict.message

    right = SAND.task(20).answers[name]
    assert said(right).endswith("nothing broke.")
    assert words in said(right.replace(*edit))


def test_a_build_that_changes_nothing_is_told_how_it_differs_too():
    code = SAND.task(20).answers["heat"].replace("self.heat = 180", "pass")
    cells = [*answers()[:19], Cell(20, f"%%task 20 heat\n{code}", "heat")]
    verdict = check_cells(cells, known=_known)[20]
    assert verdict.status == "failed" and "under FIRE gets a heat of 180" in verdict.message


@pytest.mark.parametrize(
    ("task", "edit", "words"),
    [
        (1, ("FOUNTAIN = auto()", "FOUNTIAN = auto", "FLOWER = auto()", "FLOWER = auto"), "Each member needs `auto()`"),
        (16, ("import random", "import random\nROLL = random.randrange(3)", "roll = random.randrange(3)", "roll = ROLL"), "rolls once"),
        (18, ("colors[self.flavor]", "self.color()"), "the earlier one is gone"),
        (19, ("neighbors.values()", "neighbors"), "`neighbors.values()` gives the particles"),
    ],
)  # fmt: skip
def test_a_slip_that_python_does_not_explain_gets_advice(task, edit, words):
    code = SAND.task(task).answer
    for old, new in zip(edit[::2], edit[1::2], strict=True):
        code = code.replace(old, new)
    cells = [*answers()[: task - 1], Cell(task, f"%%task {task}\n{code}")]
    assert words in check_cells(cells, last=task, known=_known)[task].fault.advice
