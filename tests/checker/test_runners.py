"""A verdict does not depend on where checking runs, or on where its track lies."""

import json
import random
import shutil
import sys

import pytest

from sandlab.checker.runners.in_process import InProcessRunner
from sandlab.checker.runners.process import ProcessRunner
from sandlab.cli import main
from sandlab.course.installed_tracks import load_track
from tests.programs import SAND, answers


@pytest.mark.parametrize(
    "edits",
    [{4: ("-1", "0"), 16: ("(3)", "(4)")}, {11: ("DOWN", "Down")}, {8: ("return", "while True: pass\n        return")}],
)  # fmt: skip
def test_both_runners_give_the_same_verdicts(edits):
    cells = answers(edits=edits)
    here, there = (r.check(SAND, cells, 16) for r in (InProcessRunner(), ProcessRunner()))
    assert [v.task for v in here if v.status != "passed"] == list(edits)
    assert here == there


def test_checking_in_process_leaves_the_notebooks_module_and_dice_alone(monkeypatch):
    monkeypatch.setitem(sys.modules, "my_sand", json)
    state = random.getstate()
    assert InProcessRunner().check(SAND, answers(), 4)[-1].status == "passed"
    assert sys.modules["my_sand"] is json and random.getstate() == state


def test_a_track_is_loaded_from_any_folder(tmp_path, capsys):
    shutil.copytree(load_track("snake").folder, tmp_path / "worm")
    (tmp_path / "a.py").write_text(load_track("snake").task(1).answer)
    assert main(["check", str(tmp_path / "a.py"), "--track", str(tmp_path / "worm")]) == 0
    assert "1 of 12 tasks passed" in capsys.readouterr().out
    assert main(["check", str(tmp_path / "a.py"), "--track", str(tmp_path)]) == 2
    assert "no track.toml" in capsys.readouterr().err
