"""Giving a learner the newer edition of a notebook: beside their own, filled in, and once."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path, PurePath

from sandlab.course import notebook_files
from sandlab.course.handouts import content, handouts
from sandlab.course.installed_tracks import using
from sandlab.course.notebook_files import Json, source, task_cells
from sandlab.course.task_line import is_untouched
from sandlab.course.workspace import Workspace
from sandlab.program.cells import Cell
from sandlab.support import files

RECORD = ".sandlab-editions.json"
FORMAT = 1


def record(space: Workspace, given: dict[Path, bytes]) -> None:
    """These files have just been handed out."""
    with _record(space) as kept:
        kept["given"] |= {name.as_posix(): edition_of(name, data) for name, data in given.items()}


def forget(space: Workspace, names: Iterable[PurePath]) -> None:
    """These files have come from elsewhere, and may be of any edition."""
    with _record(space) as kept:
        for name in names:
            kept["given"].pop(name.as_posix(), None)


def record_a_first_visit(space: Workspace) -> None:
    """A site's notebooks are there from the start, with no `init` to hand them out."""
    if not (space.root / RECORD).exists():
        record(space, {name: content(path) for name, path in handouts(space.course).items()})


def news(space: Workspace, in_notebook: bool = True) -> list[str]:
    """Hand out what is newer, and say so. What only a terminal has been told, a notebook is too."""
    try:
        sources = handouts(space.course)
        paths = {name: space.root / name for name in sources}
        names = [n for n, path in paths.items() if path.is_file() and not path.samefile(sources[n])]
        if not names:
            return []
        with _record(space) as kept, using(space.course):
            lines = [_renew(space, name, content(sources[name]), kept["given"]) for name in names]
            lines = list(filter(None, lines))
            untold = [*kept["untold"], *lines]
            kept["untold"] = [] if in_notebook else untold
            return untold if in_notebook else lines
    except (ValueError, OSError) as error:
        return [f"Could not look for newer editions of the notebooks. {files.explained(error)}"]


@contextmanager
def _record(space: Workspace) -> Iterator[Json]:
    path = space.root / RECORD
    with files.locked(space.root / ".sandlab" / "editions.lock"):
        kept: Json = {"format": FORMAT, "given": {}, "untold": []}
        version = FORMAT
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError):  # Then there is none.
            stored = json.loads(path.read_bytes())
            version = int(stored["format"])
            kept |= {"given": dict(stored["given"]), "untold": list(stored["untold"])}
        files.require_known_format("record of editions", version, FORMAT)
        before = json.dumps(kept, indent=1)
        try:
            yield kept
        finally:
            if (after := json.dumps(kept, indent=1)) != before:
                files.write_text(path, after)


def edition_of(name: Path, data: bytes) -> str:
    """Of a notebook, only what its cells say counts."""
    if name.suffix == ".ipynb":
        data = ascii([source(cell) for cell in json.loads(data)["cells"]]).encode()
    return hashlib.sha256(data).hexdigest()[:16]


def _renew(space: Workspace, name: Path, data: bytes, given: dict[str, str]) -> str:
    path, edition, said = space.root / name, edition_of(name, data), ""
    if (last := given.get(name.as_posix())) == edition:
        return ""
    if name.suffix == ".ipynb":
        new, theirs = json.loads(data), {"cells": list[Json]()}
        with suppress(ValueError):
            theirs = notebook_files.read(path)
        # On a site, a notebook that they have never saved is always the newest.
        is_newest = [*map(source, theirs["cells"])] == [*map(source, new["cells"])]
        if not is_newest and (last or not _has_all_of(theirs, new)):
            _fill_in(new, theirs, space)
            copy = _write_beside(path, notebook_files.as_bytes(new))
            said = (
                f"`{name.as_posix()}` has a newer edition. It is beside yours, as `{copy.name}`, "
                "with your answers filled in. Yours is as you left it."
            )
    elif last == edition_of(name, theirs_now := path.read_bytes()):  # They have not changed it.
        files.write_bytes(path, data)
    elif theirs_now != data:
        said = f"`{name.as_posix()}` has a newer edition: `{_write_beside(path, data).name}`."
    given[name.as_posix()] = edition
    return said


def _has_all_of(theirs: Json, new: Json) -> bool:
    """For a workspace with no record. A learner changes the code cells, so the text decides."""
    texts = [{source(c) for c in n["cells"] if c["cell_type"] == "markdown"} for n in (theirs, new)]
    return texts[0] >= texts[1]


def _fill_in(new: Json, theirs: Json, space: Workspace) -> None:
    """With the saved answers or, for a task that has none, what they have typed."""
    answers = {
        (track.name, task.number, name): source(cell)
        for cell, (track, task, name), code in task_cells(theirs)
        if not is_untouched(Cell(task.number, code, name), task)
    }
    places = list(task_cells(new))
    for track in {asked.track for _, asked, _ in places}:
        answers |= {(track.name, cell.task, cell.name): cell.text for cell in space.cells(track)}
    for cell, (track, task, name), _ in places:
        cell["source"] = answers.pop((track.name, task.number, name), source(cell)).splitlines(True)
    last = {(track.name, task.number): cell for cell, (track, task, _), _ in places}
    for (track_name, number, name), text in reversed(answers.items()):  # Cells that they added.
        if above := last.get((track_name, number)):
            cell = notebook_files.new_cell("code", text, f"own-{number}-{name}")
            new["cells"].insert(new["cells"].index(above) + 1, cell)


def _write_beside(path: Path, data: bytes) -> Path:
    names = (path.with_stem(f"{path.stem}_edition_{number}") for number in count(2))
    copy = next(name for name in names if not name.exists())
    files.write_bytes(copy, data)
    return copy
