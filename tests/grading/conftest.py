from functools import cache

import pytest

from sandlab.checker.runners.process import ProcessRunner
from sandlab.cli import main
from tests.handed_in import write_all
from tests.programs import RUNNER

CHECK = ProcessRunner.check


@cache
def checked(track, cells, last):
    """Many tests hand in the same few answers."""
    return CHECK(RUNNER, track, cells, last)


def check_once(_, track, cells, last, known):
    return checked(track, tuple(cells), last)


@pytest.fixture
def grade(tmp_path, monkeypatch, capsys):
    """Writes the files, grades `class` on two tasks, and returns all that the command said."""
    monkeypatch.chdir(write_all(tmp_path, {"sandlab.toml": '[tasks]\nsand = "1-2"'}))
    monkeypatch.setattr(ProcessRunner, "check", check_once)

    def run(contents, options="", status=0):
        write_all(tmp_path, contents)
        assert main(["grade", "class", "--jobs", "1", *options.split()]) == status
        said = capsys.readouterr()
        return said.err if status else said.out

    return run
