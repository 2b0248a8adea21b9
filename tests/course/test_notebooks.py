"""The shipped notebooks. `pytest --nbval notebooks` runs them empty; here they are filled in."""

import json
import re

from sandlab.course.task_line import read_task_line
from sandlab.course.workspace import Workspace
from tests.programs import ROOT, check_cells, every_track, not_passed

NOTEBOOKS = ROOT / "notebooks"


def notebooks_of(track):
    return [NOTEBOOKS / f"{name}.ipynb" for name in dict.fromkeys(t.notebook for t in track.tasks)]


def code_cells(path):
    cells = json.loads(path.read_text("utf-8"))["cells"]
    return [("".join(c["source"]), c["outputs"]) for c in cells if c["cell_type"] == "code"]


def task_of(source):
    return read_task_line(source.splitlines()[0].removeprefix("%%task"))


@every_track
def test_each_task_cell_is_its_starter_and_reports_not_started(track):
    seen = []
    for path in notebooks_of(track):
        for source, outputs in code_cells(path):
            if source.startswith("%%task"):
                _, task, name = task_of(source)
                seen += [task] * (not task.optional)
                assert source.partition("\n")[2] == task.starters.get(name, task.starter).rstrip()
                assert "not started" in json.dumps(outputs)
                assert path == NOTEBOOKS / f"{task.notebook}.ipynb"
    assert seen == track.required


@every_track
def test_no_notebook_holds_an_answer(track):
    given = {line.strip() for task in track.tasks for line in task.starter.splitlines()}
    for task in track.required:
        own = {line.strip() for line in task.answer.splitlines()}
        own -= {line.strip() for line in task.starter.splitlines()}
        text = (NOTEBOOKS / f"{task.notebook}.ipynb").read_text("utf-8")
        shown = {line for line in own if json.dumps(line)[1:-1] in text}
        # A short line can stand in an example, but never all that the learner has to write.
        assert own - shown, task.title
        assert [line for line in shown - given if len(line) > 30] == []


def test_links_and_pictures_exist():
    for path in NOTEBOOKS.glob("**/[0-9]*.ipynb"):
        if ".ipynb_checkpoints" not in path.parts:
            for target in re.findall(r"\]\(([\w./]+)\)", path.read_text("utf-8")):
                assert (path.parent / target).exists(), (path.name, target)


@every_track
def test_the_notebooks_run_with_the_model_answers_filled_in(track, kernel, folder, monkeypatch):
    for path in notebooks_of(track):
        monkeypatch.chdir(folder / path.parent.relative_to(NOTEBOOKS))
        notebook = kernel()
        for source, _ in code_cells(path):
            if source.startswith("%%task"):
                _, task, name = task_of(source)
                header = source.splitlines()[0]
                assert ": passed." in notebook.run(
                    f"{header}\n{task.answers.get(name, task.answer)}"
                )
            else:
                shown = notebook.run(source)
                assert not re.search("Error|stopped|Do that first|orrow", shown), (source, shown)
    assert not_passed(check_cells(Workspace(folder).cells(track), track)) == {}
