"""What the tests of each release share."""

import json
import re
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path

from sandlab.cli import main
from tests.handed_in import rows_of

DATA = Path(__file__).parent / "data"


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def unpack_workspace(archive, folder):
    """The release's own notebooks take the place of today's."""
    for path in folder.rglob("*.ipynb"):
        path.unlink()
    zipfile.ZipFile(archive).extractall(folder)
    return folder


def missing_names(module, names):
    return [name for name in names.split() if not hasattr(import_module(module), name)]


def run_examples(examples):
    """The names that each one leaves."""
    spaces = [{"__name__": "example"} for _ in examples]
    for code, space in zip(examples, spaces, strict=True):
        exec(code, space)
    return spaces


def statuses(capsys, *arguments):
    """Each task's, from `sandlab check`."""
    capsys.readouterr()
    exit_code = main(["check", "--json", *map(str, arguments)])
    found = [task["status"] for task in json.loads(capsys.readouterr().out)["tasks"]]
    assert exit_code == int("failed" in found)
    return found


def graded(work, scratch, *options):
    """The row that `sandlab grade` gives to this zip."""
    (scratch / "class").mkdir()
    (scratch / "class" / "a.zip").write_bytes(work.read_bytes())
    output = scratch / "grades.csv"
    assert main(["grade", str(scratch / "class"), "-o", str(output), "--jobs", "1", *options]) == 0
    (row,) = rows_of(output).values()
    return row


def code_cells(notebook):
    cells = json.loads(notebook.read_text("utf-8"))["cells"]
    return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]


def run_cells(notebook, sources):
    """Each task cell has to pass, and no other may stop."""
    for source in sources:
        shown = notebook.run(source)
        if source.startswith("%%task"):
            assert ": passed." in shown, (source, shown)
        else:
            assert not re.search("Error|stopped|Do that first|orrow", shown), (source, shown)
