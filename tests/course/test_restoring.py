"""`%restore` brings a zip in, and overwrites nothing without keeping it."""

import pytest

from sandlab.course.workspace import MARKER, MARKER_TEXT, Workspace
from tests.handed_in import answer_files, zipped
from tests.programs import SAND, answers

WORKSPACE = {MARKER: MARKER_TEXT}


def everything(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_answers_come_in_and_those_that_they_replace_are_kept(kernel, folder):
    notebook, space = kernel(), Workspace(folder)
    mine = answers(edits={2: ("-1", "0")})[1]
    notebook.run(mine.text)
    earlier = {"work/answers/sand/earlier/task_01.1.py": "# %%task 1\nOLD = 1\n"}
    contents = {f"work/{MARKER}": MARKER_TEXT} | answer_files(answers()[:3], "work/") | earlier
    (folder / "My work.zip").write_bytes(zipped(contents))

    said = notebook.run('%restore "My work"')
    assert "restored tasks 1 to 3." in said and "`%earlier 2`" in said
    assert space.cells(SAND) == answers()[:3]
    assert [cell.text for cell in space.earlier(SAND, 2).values()] == [mine.text]
    assert "OLD = 1" in notebook.run("%earlier 1")
    assert "def color" in (folder / "my_sand.py").read_text()
    assert notebook.run("Particle(ParticleFlavor.SAND).lifespan").endswith("-1\n")

    before = everything(folder)
    assert "here already" in notebook.run("%restore My work.zip")
    assert everything(folder) == before


def test_other_files_never_replace_those_that_are_here(kernel, folder):
    before = everything(folder)
    contents = {"01_particles.ipynb": "{}", "worlds/a.scene": "s", "answers/chess/task_01.py": ""}
    (folder / "a.zip").write_bytes(zipped(WORKSPACE | contents))
    said = kernel().run("%restore a.zip")
    assert "Added `worlds/a.scene`" in said and "beside them: `01_particles_restored.ipynb`" in said
    assert "no such task: `answers/chess/task_01.py`" in said
    assert (folder / "01_particles_restored.ipynb").read_text() == "{}"
    assert before.items() <= everything(folder).items()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "is empty"),
        (zipped(WORKSPACE)[:-30], "cut short"),
        (zipped(WORKSPACE), "holds no answers"),
        (zipped({"a.txt": "a"}), "holds no sandlab workspace"),
        (zipped({f"a/{MARKER}": "", f"b/{MARKER}": ""}), "holds 2 sandlab workspaces"),
        (zipped({MARKER: "format = 99", "a.txt": "a"}), "Upgrade sandlab"),
        (zipped(WORKSPACE | {"../a.txt": "a"}), "climbs out"),
        (
            zipped(WORKSPACE | {"a.txt": "a", "answers/sand/task_01.py": "#" * 3_000_000}),
            "too large",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_changes_nothing(kernel, folder, data, words):
    (folder / "a.zip").write_bytes(data)
    before = everything(folder)
    assert words in kernel().run("%restore a.zip")
    assert everything(folder) == before


def test_a_wrong_name_is_told_which_zips_there_are(kernel, folder):
    assert "Drag it into the list" in kernel().run("%restore")
    (folder / "mine.zip").touch()
    assert "no file `min.zip`. Here there is `mine.zip`" in kernel().run("%restore min.zip")
