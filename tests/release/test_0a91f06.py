"""What commit 0a91f06 documented still runs, and what it stored still opens.

`data/` holds the examples from its docs, and a workspace that it wrote. Never regenerate them.
"""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from fractions import Fraction
from importlib import import_module
from pathlib import Path

import pytest

import sandlab
from sandlab.cli import main

DATA = Path(__file__).parent / "data"
DOCUMENTED = json.loads((DATA / "documented.json").read_text("utf-8"))
NAMES = {
    "sandlab": "Direction ParticleFlavor LIFESPANS LETTER_TO_PARTICLE PLANT_LIFESPAN FLOWER_LIFESPAN FIRE_LIFESPAN "
    "Particle ParticleSimulator Sandbox outcomes FastSimulator record save_scene load_scene SnakeGame GoGame",
    "sandlab.odds": "odds outcomes Outcomes TooManyBranches UnseenDice",
    "sandlab.extras": "Kit world Character",
    "sandlab.extras.examples": "lava fountain sand oil steam ice",
    "sandlab.snake": "Mouse SnakeSection SnakeDirection Snake Room",
    "sandlab.snake.pictures": "room_html",
    "sandlab.go": "Board Game IllegalMove load_sgf save_sgf EMPTY BLACK WHITE WALL",
    "sandlab.course.checking.cases": "Case Snippet plain same_truth",
    "sandlab.course.checking.trial": "Trial do_nothing",
    "sandlab.widgets.live": "Live row styled",
}
PICTURE = "[[(128, 128, 128), (170, 255, 60)], [(1, 2, 3), (0, 0, 0)], [(0, 0, 255), (179, 0, 0)]]"


@pytest.fixture
def released(folder):
    for path in folder.rglob("*.ipynb"):
        path.unlink()
    zipfile.ZipFile(DATA / "workspace.zip").extractall(folder)
    return folder


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


@pytest.mark.parametrize("module", NAMES)
def test_its_names_import(module):
    assert [n for n in NAMES[module].split() if not hasattr(import_module(module), n)] == []


def test_its_api_examples_run():
    sand, flavors, snake, go = spaces = [{"__name__": "example"} for _ in DOCUMENTED["api"]]
    for code, space in zip(DOCUMENTED["api"], spaces, strict=True):
        exec(code, space)
    board = sand["ParticleSimulator"].from_board_string("s...s\ns.w..\nbbbbb")
    assert max(sand["outcomes"](board).values()) == Fraction(4, 9)
    assert flavors["kit"].ParticleFlavor.BUBBLE.name == "BUBBLE"
    assert snake["room"].snake.sections[0].x == 9
    assert go["game"].turn == sandlab.go.WHITE


def test_a_track_from_its_docs_is_found_and_checked(tmp_path):
    shutil.copytree(Path(sandlab.__file__).parent, tmp_path / "sandlab")
    for name, text in DOCUMENTED["track"].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    start = "import random\nclass Cup:\n    def shake(self, n):\n        return "
    for roll, shown in [
        ("sum(random.choices(range(1, n + 1), k=2))", "Dice: 1 of 1 tasks passed"),
        ("random.randrange(2, n + n + 1)", "Every total is equally likely"),
    ]:
        (tmp_path / "mine.py").write_text(start + roll)
        command = ["-m", "sandlab", "check", "mine.py", "--track", "dice"]
        environment = os.environ | {"PYTHONPATH": str(tmp_path)}
        assert shown in python(*command, cwd=tmp_path, env=environment).stdout


def test_a_canvas_made_as_its_docs_say_plays():
    from sandlab.widgets.live import Live, row
    from sandlab.widgets.surface import Surface

    class Ticker(Live):
        def __init__(self):
            super().__init__(Surface(10, 10), "Space plays")
            self.ticks = self.drawn = 0
            self.more = self._button("More", self.step)
            self._arrange([row(self._play_button, self.more)])
            self._attempt(self._draw)

        def _advance(self):
            self.ticks += 1
            self._say("Ticked.")
            self._refresh()

        def _draw(self):
            with self._surface.frame():
                self.drawn += 1

        def _interval(self):
            return 0.1

    ticker = Ticker()
    ticker.step()
    ticker.more.click()
    assert (ticker.ticks, ticker.drawn) == (2, 3)


@pytest.mark.parametrize(("track", "count"), [("sand", 26), ("snake", 12), ("go", 8)])
def test_its_saved_answers_pass(released, capsys, track, count):
    assert main(["check", "--json", "--track", track]) == 0
    assert [t["status"] for t in json.loads(capsys.readouterr().out)["tasks"]] == ["passed"] * count


def test_its_generated_modules_import_and_open_its_scene(released):
    code = (
        "import my_sand, my_snake, my_go, sandlab; from my_sand_extras import *; "
        "print(sandlab.load_scene('mine.scene', ParticleSimulator).draw())"
    )
    assert python("-c", code).stdout.strip() == PICTURE


def test_its_task_20_cells_load_as_they_did_and_a_save_loses_nothing(released, kernel):
    before = {path: path.read_bytes() for path in released.glob("answers/**/*.py")}
    notebook = kernel()
    notebook.run("%begin 20")
    assert "passed" in notebook.run('%%task 20 new\n@flavor("WATER")\ndef still(self, neighbors):\n    self.fall(neighbors)')  # fmt: skip
    assert PICTURE in notebook.run("print(load_scene('mine.scene', ParticleSimulator).draw())")
    assert {path: path.read_bytes() for path in before} == before


def test_its_notebooks_run_on_its_answers(released, kernel, monkeypatch):
    (released / "sandlab.toml").unlink()
    paths = sorted(released.rglob("*.ipynb"))
    assert len(paths) == 14
    for path in paths:
        monkeypatch.chdir(path.parent)
        notebook = kernel()
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                shown = notebook.run(source := "".join(cell["source"]))
                if source.startswith("%%task"):
                    assert ": passed." in shown, (source, shown)
                else:
                    assert not re.search("Error|stopped|Do that first|orrow", shown), (
                        source,
                        shown,
                    )


def test_its_submission_is_graded_by_its_settings(released, tmp_path):
    (tmp_path / "class").mkdir()
    shutil.copy(released / "submission.zip", tmp_path / "class" / "a.zip")
    assert main(["grade", str(tmp_path / "class"), "-o", "grades.csv", "--jobs", "1"]) == 0
    with open("grades.csv", encoding="utf-8", newline="") as file:
        (row,) = csv.DictReader(file)
    assert [row[key] for key in ("learner", "score", "max_score", "task_16")] == ["a", "35.5", "35.5", "3"]  # fmt: skip


def test_its_other_commands_run(released):
    assert main(["init"]) == 0
    assert main(["record", "mine.scene", "-o", "a.gif", "--ticks", "2", "--scale", "2", "--seed", "1", "--rules", "own"]) == 0  # fmt: skip
    assert main(["gradescope", "-o", "autograder.zip"]) == 0
    assert main(["submit", "-o", "submission.zip"]) == 0
    assert Path("a.gif").read_bytes().startswith(b"GIF")
    assert "answers/sand/task_20_mine.py" in zipfile.ZipFile("submission.zip").namelist()
