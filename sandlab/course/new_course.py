"""Starting a course of one's own, and putting its starters into its notebooks."""

import json
from collections.abc import Sequence
from pathlib import Path

from sandlab.checker.track import Task, Track
from sandlab.course import notebook_files
from sandlab.course.handouts import content, course_files, handouts
from sandlab.course.installed_tracks import load_track, own_tracks, using
from sandlab.course.settings import FORMAT, NAME
from sandlab.course.task_line import TaskLine
from sandlab.support import files
from sandlab.support.whole_folder import write_folder

EXAMPLE = Path(__file__).parent / "example"
WORKFLOW = Path(__file__).parent / "pages.yml"
CHANGES = """\
# Only what differs from the base. Each key that is left out stays as it is there.
# Once you change an answer, the base's hints and known mistakes for that task are dropped, since
# they tell of the old rule. Write your own, and change what the notebook says too.
"""


def new(folder: Path, base: str | None = None, numbers: Sequence[int] = ()) -> list[Path]:
    """The Game of Life or, with `base`, a variant that has these tasks ready to be changed."""
    if numbers and not base:
        raise ValueError("--task goes with --from.")
    with using(None):
        contents = _variant(load_track(base), numbers) if base else course_files(EXAMPLE, ".")
    contents[Path(".github", "workflows", WORKFLOW.name)] = WORKFLOW.read_bytes()
    write_folder(folder, contents)
    return [folder / name for name in sorted(contents)]


def _variant(base: Track, numbers: Sequence[int]) -> dict[Path, bytes]:
    tasks = [base.task(number) for number in sorted(set(numbers))] or base.required[-1:]
    texts = {
        NAME: f'format = {FORMAT}\ntracks = ["{base.name}"]\n',
        f"tracks/{base.name}/track.toml": f'base = "{base.name}"\n',
        f"tracks/{base.name}/changes.toml": CHANGES + "".join(map(_entry, tasks)),
    }
    ours, notebooks = handouts(None), {Path(f"{task.notebook}.ipynb") for task in tasks}
    copies = {"notebooks" / name: content(ours[name]) for name in notebooks}
    return {Path(name): text.encode() for name, text in texts.items()} | copies


def _entry(task: Task) -> str:
    if task.optional:
        raise ValueError(f"Task {task.number} is optional, and has no one answer to change.")
    hints = "".join(f"#     {json.dumps(hint, ensure_ascii=False)},\n" for hint in task.hints)
    return (
        f"\n[[task]]\nnumber = {task.number}  # {task.title}\n"
        f"answer = '''\n{task.answer}'''\n# hints = [\n{hints}# ]\n"
    )


def put_starters(course: Path) -> list[Path]:
    """Returns the notebooks that changed. One that is missing is begun, with its task cells."""
    changed, sources = [], handouts(course)
    with using(course):
        for track in map(load_track, own_tracks(course)):
            for name in dict.fromkeys(task.notebook for task in track.tasks):
                source = sources.get(Path(f"{name}.ipynb"))
                notebook = json.loads(content(source)) if source else _empty(track, name)
                before = notebook_files.as_bytes(notebook)
                _add_missing_cells(notebook, track, name)
                notebook_files.put_starters(notebook)
                if (after := notebook_files.as_bytes(notebook)) != before:
                    changed.append(path := course / "notebooks" / f"{name}.ipynb")
                    path.parent.mkdir(parents=True, exist_ok=True)
                    if path.exists():  # A task cell may have held the only copy of some code.
                        path.with_name(f".{path.name}.before").write_bytes(path.read_bytes())
                    files.write_text(path, after.decode())
    return changed


def _empty(track: Track, name: str) -> notebook_files.Json:
    first = next(task for task in track.tasks if task.notebook == name)
    begin = f"%reload_ext sandlab\n%begin {track.label(first.number)}"
    cells = [
        notebook_files.new_cell("markdown", f"# {track.title}", "title"),
        notebook_files.new_cell("code", begin, "begin"),
    ]
    return notebook_files.read(EXAMPLE / "notebooks" / "01_life.ipynb") | {"cells": cells}


def _add_missing_cells(notebook: notebook_files.Json, track: Track, name: str) -> None:
    present = [asked.task for _, asked, _ in notebook_files.task_cells(notebook)]
    for task in track.required:
        if task.notebook == name and task not in present:
            heading, label = f"## Task {task.number}: {task.title}", f"{track.name}-{task.number}"
            text = notebook_files.cell_text(TaskLine(track, task, ""), task.starter)
            notebook["cells"] += [
                notebook_files.new_cell("markdown", heading, f"about-{label}"),
                notebook_files.new_cell("code", text, label),
            ]
