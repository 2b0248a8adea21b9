"""Finding a learner's answers in what they handed in."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from sandlab.checker.track import MAIN_TRACK, Track
from sandlab.course import workspace
from sandlab.course.installed_tracks import load_track, track_names
from sandlab.course.task_line import is_untouched, read_task_line
from sandlab.grading.archives import MOST_FILE, Item, items_in_zip, items_of
from sandlab.program.cells import MOST_CODE, WHOLE_FILE, Cell
from sandlab.support import files

MOST_ZIPS_DEEP = 2
TASK_LINE = re.compile(r"(?:[ \t]*(?:#.*)?\n)*([ \t]*)%%task\b(.*)")


@dataclass
class Work:
    cells: dict[Track, list[Cell]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def read_work(path: Path, tracks: Sequence[Track]) -> Work:
    """Never raises for a bad submission: that has no cells, and a note with the reason."""
    work = Work()
    try:
        _search(work, items_of(path), tracks, MOST_ZIPS_DEEP)
    except (ValueError, OSError) as error:
        reason = files.explained(error).replace(str(path), path.name)
        return Work(notes=[f"Not graded. {reason}"])
    others = [track.title for track in work.cells if track not in tracks]
    work.cells = {track: cells for track, cells in work.cells.items() if track in tracks}
    if others:
        work.notes.append(f"It has answers for a track that is not graded: {', '.join(others)}.")
    elif not work.cells:
        work.notes.insert(0, "Not graded." if work.notes else "Not graded. It holds no answers.")
    return work


def _search(work: Work, items: list[Item], tracks: Sequence[Track], zips_deep: int) -> None:
    """For each track: saved answers, or else notebooks, or else a Python file."""
    for item in items:
        if item.path.name == workspace.MARKER:
            _check_format(item)
    answers = [item for item in items if workspace.ANSWER_NAME.fullmatch(item.path.name)]
    _take_answers(work, answers)
    _take_notebooks(work, [item for item in items if item.ending == ".ipynb"], tracks)
    programs = [i for i in items if i.ending == ".py" and i not in answers]
    _take_programs(work, [item for item in programs if "earlier" not in item.path.parts], tracks)
    zips = [item for item in items if item.ending == ".zip"]
    if zips and zips_deep and not work.cells:
        # A browser calls the second download "name (1).zip".
        last = max(zips, key=lambda item: (len(item.path.name), item.path))
        if len(zips) > 1:
            work.notes.append(f"It holds {len(zips)} zips. Only {last.path} was graded.")
        _search(work, items_in_zip(last), tracks, zips_deep - 1)
    elif len(items) == 1 and items[0].ending not in (".py", ".ipynb", ".zip", ".toml"):
        raise ValueError(f"{items[0].path.name} is not a zip, a notebook or a .py file.")


def _check_format(marker: Item) -> None:
    data = marker.read(MOST_CODE)
    if re.search(r"format\s*=\s*\d", files.decode(data)):  # A damaged marker costs nobody a grade.
        workspace.check_marker(data)


def _take_answers(work: Work, items: list[Item]) -> None:
    folders: dict[Track, dict[str, list[Cell]]] = defaultdict(lambda: defaultdict(list))
    for item in items:
        cell = workspace.answer_cell(item.path.name, item.read(MOST_CODE))
        folders[_track_of(item, cell)][str(item.path.parent)].append(cell)
    for track, by_folder in folders.items():
        fullest = max(by_folder, key=lambda folder: len(by_folder[folder]))
        if cells := workspace.latest(by_folder[fullest], track):
            work.cells[track] = cells
        if len(by_folder) > 1:
            work.notes.append(f"It holds several sets of answers. Only {fullest} was graded.")


def _track_of(item: Item, cell: Cell) -> Track:
    """By its folder, as in a workspace. A loose file says on its first line."""
    words = [item.path.parent.name.lower(), *cell.text.partition("\n")[0].lower().split()]
    names = track_names()
    return load_track(next((word for word in words if word in names), MAIN_TRACK))


def _take_notebooks(work: Work, items: list[Item], tracks: Sequence[Track]) -> None:
    if work.cells.keys() >= set(tracks):
        return
    found: dict[Track, list[Cell]] = defaultdict(list)
    for item in items:
        try:
            for track, cell in _task_cells(item, work.notes):
                found[track].append(replace(cell, order=len(found[track]) * bool(cell.name)))
        except ValueError as error:
            work.notes.append(str(error))
    for track in (track for track in found if track not in work.cells):
        work.cells[track] = workspace.latest(found[track], track)
        counts = Counter(f"{track.label(c.task)} {c.name}".strip() for c in found[track])
        work.notes += [
            f"Task {label} is answered in {count} cells, and the last one counts."
            for label, count in counts.items()
            if count > 1
        ]


def _task_cells(item: Item, notes: list[str]) -> Iterator[tuple[Track, Cell]]:
    for source in _sources(item):
        if not (match := TASK_LINE.match(source)):
            continue
        indent, words = match.groups()
        body = "\n".join(line.removeprefix(indent) for line in source[match.end() :].split("\n"))
        try:
            track, task, name = read_task_line(words)
            if len(source) > MOST_CODE:
                raise ValueError(f"It is past the limit of {MOST_CODE:,} characters.")
        except ValueError as error:
            notes.append(f"A task cell in {item.path.name} was left out. {error}")
            continue
        cell = Cell(task.number, f"%%task {words.strip()}{body}".rstrip(), name)
        if not is_untouched(cell, task):
            yield track, cell


def _sources(item: Item) -> list[str]:
    text = files.decode(item.read(MOST_FILE))
    try:
        cells = json.loads(text)["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        why = "is cut short, or is not a notebook" if text.strip() else "is empty"
        raise ValueError(f"{item.path.name} {why}.") from None
    return [files.decode(source.encode(errors="replace")) for source in sources]


def _take_programs(work: Work, items: list[Item], tracks: Sequence[Track]) -> None:
    missing = [track for track in tracks if track not in work.cells]
    texts = {}
    for item in items if missing else []:
        try:
            texts[item.path] = files.python_text(item.read(MOST_CODE))
        except ValueError as error:
            work.notes.append(str(error))
    for track in missing:
        counts = {path: _names_defined(text, track) for path, text in texts.items()}
        candidates = [path for path in counts if counts[path]]
        if candidates:
            best = max(candidates, key=counts.__getitem__)
            work.cells[track] = [Cell(WHOLE_FILE, texts[best], best.name)]
            if len(candidates) > 1:
                work.notes.append(f"It holds several Python files. Only {best} was graded.")
    for path, text in texts.items() if not work.cells else []:
        why = "has none of the assignment's names" if text.strip() else "is empty"
        work.notes.append(f"{path.name} {why}.")


def _names_defined(text: str, track: Track) -> int:
    """Without parsing, so that a file with a syntax error is still found."""
    defined = re.findall(r"^(?:class[ \t]+(\w+)|(\w+)[ \t]*[:=,])", text, re.MULTILINE)
    mentioned = any(name in text for name in [*track.names, "from sandlab"])
    return 2 * len(track.names.intersection(map("".join, defined))) + mentioned
