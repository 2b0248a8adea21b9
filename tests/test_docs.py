"""The examples in the docs are run as they are written."""

import re

from sandlab.cli import main
from sandlab.course.settings import read_settings
from tests.handed_in import write_all
from tests.programs import ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.S)


def test_the_api_examples_run(capsys):
    for code in blocks("api.md", "python"):
        exec(compile(code, "api.md", "exec"), {"__name__": "example"})
    assert "4/27" in capsys.readouterr().out


def test_the_example_settings_are_read(tmp_path):
    write_all(tmp_path, {"sandlab.toml": blocks("teachers.md", "toml")[0]})
    assert len(read_settings(tmp_path / "sandlab.toml").graded()) == 19 + 1 + 12


def test_a_fourth_track_can_be_added_from_the_docs(tmp_path, capsys):
    page = (ROOT / "docs/tracks.md").read_text("utf-8")
    write_all(tmp_path, dict(re.findall(r"`(dice/\S+)`\n\n```\w+\n(.*?)```", page, re.S)))
    start = "import random\nclass Cup:\n    def shake(self, n):\n        return "
    for roll, shown in [
        ("sum(random.choices(range(1, n + 1), k=2))", "Dice: 1 of 1 tasks passed"),
        ("random.randrange(2, n + n + 1)", "Every total is equally likely"),
    ]:
        write_all(tmp_path, {"mine.py": start + roll})
        main(["check", str(tmp_path / "mine.py"), "--track", str(tmp_path / "dice")])
        assert shown in capsys.readouterr().out


def test_links_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([\w./]+)(?:#[\w-]+)?\)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
