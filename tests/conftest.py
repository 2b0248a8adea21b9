import random

import pytest
from hypothesis import settings

from sandlab.course import workspace

settings.register_profile("quick", max_examples=40, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A new workspace, which is also the current directory."""
    workspace.init(tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course")
    return tmp_path / "course"
