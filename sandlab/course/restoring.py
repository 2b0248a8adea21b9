"""`%restore`: bringing a zip of somebody's work into a workspace, and losing nothing on the way."""

from collections import defaultdict
from itertools import count
from pathlib import Path, PurePosixPath

from sandlab.checker.track import Track, tasks_text
from sandlab.course import workspace
from sandlab.course.installed_tracks import load_track, track_names
from sandlab.course.workspace import ANSWER_NAME, MARKER, Workspace
from sandlab.program.cells import MOST_CODE, Cell
from sandlab.support import archives, files
from sandlab.support.errors import Complaint

Contents = dict[PurePosixPath, bytes]


def find(line: str, *folders: Path) -> Path:
    """The zip that these words name, in the first folder that has it."""
    name = line.strip().strip("\"'")
    paths = [folder / Path(name + end).expanduser() for folder in folders for end in ("", ".zip")]
    if name and (found := next(filter(Path.is_file, paths), None)):
        return found
    zips = sorted({f"`{path.name}`" for folder in folders for path in folder.glob("*.zip")})
    wrong = f"There is no file `{name}`." if name else "Name a zip: `%restore my-sandlab.zip`."
    upload = "Drag it into the list of files on the left first."
    raise Complaint(f"{wrong} " + (f"Here there is {', '.join(zips)}." if zips else upload))


def restore(space: Workspace, path: Path) -> str:
    """Returns what was done. All of the zip is read before anything is written."""
    contents = _read(path)
    tracks = {name: load_track(name) for name in track_names()}
    answers = {track: _take_answers(contents, track) for track in tracks.values()}
    if not any(answers.values()) and not contents:
        raise ValueError(f"{path.name} holds no answers, and no other work.")
    lines = []
    for track, cells in answers.items():
        earlier = _take_earlier(contents, track)
        if cells or earlier:
            lines += _restore_answers(space, track, cells, earlier)
    if strays := [name for name in contents if name.parts[0] == "answers"]:
        lines.append(f"Left in the zip, since this course has no such task: {_listed(strays)}.")
    placed = {
        name: _place(space.root / name, contents[name]) for name in contents if name not in strays
    }
    if added := [name for name, at in placed.items() if at and at.name == name.name]:
        lines.append(f"Added {_listed(added)}.")
    if beside := [n.with_name(at.name) for n, at in placed.items() if at and at.name != n.name]:
        lines.append(
            f"These differ from the files here, so they are beside them: {_listed(beside)}."
        )
    return "\n".join(lines) or "All that it holds is here already."


def _listed(names: list[PurePosixPath]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def _read(path: Path) -> Contents:
    """By their paths in the workspace, which may lie in a folder of the zip."""
    items = archives.items_in_zip(archives.items_of(path)[0])
    tops = {item.path.parent for item in items if item.path.name == MARKER}
    if len(tops) != 1:
        raise ValueError(
            f"{path.name} holds {len(tops) or 'no'} sandlab workspace{'s' * (len(tops) > 1)}. "
            "Give a zip from `%submit` or from Download my work, or one of a whole workspace."
        )
    (top,) = tops
    inside = {i.path.relative_to(top): i for i in items if i.path.is_relative_to(top)}
    workspace.check_marker(inside.pop(PurePosixPath(MARKER)).read(MOST_CODE))
    contents = {
        name: item.read(MOST_CODE - 1 if name.parts[0] == "answers" else archives.MOST_FILE)
        for name, item in inside.items()
    }
    return {name: data for name, data in contents.items() if not _is_assembled(name, data)}


def _is_assembled(name: PurePosixPath, data: bytes) -> bool:
    """Such as my_sand.py, which saving the answers writes afresh."""
    return name.suffix == ".py" and not workspace.is_edited(files.decode(data))


def _take_answers(contents: Contents, track: Track) -> list[Cell]:
    cells = []
    for name in list(contents):
        if name.parts[:-1] == ("answers", track.name) and ANSWER_NAME.fullmatch(name.name):
            cell = workspace.answer_cell(name.name, contents[name])
            if workspace.latest([cell], track):
                cells.append(cell)
                del contents[name]
    return workspace.latest(cells, track)


def _take_earlier(contents: Contents, track: Track) -> dict[str, list[bytes]]:
    """The earlier versions of each file, oldest first."""
    versions = defaultdict(list)
    names = [name for name in contents if name.parts[:-1] == ("answers", track.name, "earlier")]
    for name in sorted(names, key=lambda name: (len(name.name), name)):
        versions[name.name.partition(".")[0]].append(contents.pop(name))
    return versions


def _restore_answers(
    space: Workspace, track: Track, cells: list[Cell], earlier: dict[str, list[bytes]]
) -> list[str]:
    before = {(cell.task, cell.name): cell.text for cell in space.cells(track)}
    new = [cell for cell in cells if before.get((cell.task, cell.name)) != cell.text]
    space.save_all(track, new, earlier)
    lines = [f"{track.title}: restored {_tasks(new)}."] if new else []
    if replaced := [cell for cell in new if (cell.task, cell.name) in before]:
        example = f"{track.label(replaced[0].task)} {replaced[0].name}".strip()
        lines.append(
            f"You had other answers to {_tasks(replaced)}. They are kept: "
            f"`%earlier {example}`, or the like, shows them."
        )
    return lines


def _tasks(cells: list[Cell]) -> str:
    return tasks_text(sorted({cell.task for cell in cells}))


def _place(path: Path, data: bytes) -> Path | None:
    """Under its own name or, if that is taken, a free one. None if it is there already."""
    stem = f"{path.stem}_restored"
    others = (f"{stem}{f'_{n}' * (n > 1)}" for n in count(1))
    while path.exists():
        if path.is_file() and path.read_bytes() == data:
            return None
        path = path.with_stem(next(others))
    path.parent.mkdir(parents=True, exist_ok=True)
    files.write_bytes(path, data)
    return path
