"""The layout that docs/architecture.md describes."""

import ast
from collections import Counter

import pytest

import sandlab.checker
from tests.programs import ROOT, every_track

PACKAGE = ROOT / "sandlab"
# Each may import those before it.
MACHINERY = ["support", "odds", "program", "checker", "course", "grading", "canvas"]
OWN_WORLD = {"sand": {"sand", "enums"}, "snake": {"snake"}, "go": {"go"}, "bugs": {"bugs"}}


def nodes(folder):
    for path in folder.rglob("*.py"):
        yield from ast.walk(ast.parse(path.read_text("utf-8")))


def imported(folder):
    """Such as ["checker", "cases", "Snippet"], for all that comes from sandlab."""
    for node in nodes(folder):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                package, *rest = f"{getattr(node, 'module', '')}.{alias.name}".lstrip(".").split(
                    "."
                )
                if package == "sandlab":
                    yield rest or ["sandlab"]


@pytest.mark.parametrize("package", MACHINERY)
def test_the_machinery_imports_no_world_and_runs_one_way(package):
    allowed = {"aliases", *MACHINERY[: MACHINERY.index(package) + 1]}
    used = {path[0] for path in imported(PACKAGE / package)}
    assert used and used <= allowed


@every_track
def test_a_tracks_checks_use_only_public_names_and_their_own_world(track):
    public = [["checker", name] for name in sandlab.checker.__all__]
    public += [["sandlab"], *([name] for name in sandlab.__all__)]
    others = [path for path in imported(track.folder) if path not in public]
    assert {path[0] for path in others} <= OWN_WORLD[track.name]


def test_bug_hunts_world_is_built_from_public_names_too():
    used = {path[0] for path in imported(PACKAGE / "bugs")}
    assert used <= {"bugs", "checker", "sandlab", *sandlab.__all__}


def test_no_two_classes_share_a_name():
    names = Counter(node.name for node in nodes(PACKAGE) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
