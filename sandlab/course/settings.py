"""A teacher's choices, from the optional file sandlab.toml."""

import math
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from sandlab.checker.track import MAIN_TRACK, Task, Track
from sandlab.course.installed_tracks import load_track, track_names, using
from sandlab.support import errors, files

NAME = "sandlab.toml"
FORMAT = 1
MOST_BYTES = 100_000
KEYS = ["format", "tracks", "tasks", "offer_answers", "points"]


@dataclass(frozen=True)
class Settings:
    tracks: list[Track] = field(default_factory=lambda: [load_track(MAIN_TRACK)])
    offer_answers: bool = True
    points: dict[tuple[str, int], float] = field(default_factory=dict)
    tasks: dict[str, set[int]] = field(default_factory=dict)  # of the tracks that are set in part

    def worth(self, track: Track, task: Task) -> float:
        return self.points.get((track.name, task.number), 0 if task.optional else 1)

    def graded(self) -> list[tuple[Track, Task]]:
        """An optional task is graded only if it has been given points."""
        tasks = [
            (track, task)
            for track in self.tracks
            for task in track.tasks
            if task.number in self.tasks.get(track.name, [task.number])
        ]
        return [(track, t) for track, t in tasks if not t.optional or self.worth(track, t)]


def find_settings(*folders: Path) -> Path | None:
    paths = (path for folder in folders for path in sorted(folder.glob("*.[Tt][Oo][Mm][Ll]")))
    return next((path for path in paths if path.name.lower() == NAME), None)


def require_course(given: Path) -> Path:
    """The folder of a course, given that or its sandlab.toml."""
    folder = given.parent if given.is_file() and given.name.lower() == NAME else given
    if find_settings(folder) is None:
        raise ValueError(f"{given} is not a course: it has no {NAME}. `sandlab new DIR` makes one.")
    return folder.resolve()


def read_settings(path: Path | None, course: Path | None = None) -> Settings:
    """Its tracks are those of `course` or, by default, of the folder that the file is in."""
    if path is None:
        return Settings()
    text = files.decode(files.read_bytes(path, MOST_BYTES))
    try:
        with using(course or path.parent):
            return _settings(tomllib.loads(text))
    except ValueError as error:
        raise ValueError(f"{path.name}: {error}") from None


def _settings(table: dict[str, Any]) -> Settings:
    table = _known(table, KEYS, "key")
    version = table.get("format", FORMAT)
    if type(version) is not int or version < 1:
        raise ValueError(f"`format` is {version!r}, and this sandlab reads format {FORMAT}.")
    files.require_known_format("file", version, FORMAT)
    offer_answers = table.get("offer_answers", True)
    if not isinstance(offer_answers, bool):
        raise ValueError(
            f"`offer_answers` is true or false, with no quotes, not {offer_answers!r}."
        )
    names = table.get("tracks", [MAIN_TRACK])
    if not isinstance(names, list) or not names or not all(isinstance(n, str) for n in names):
        raise ValueError(f'`tracks` is a list of names, such as ["sand", "snake"], not {names!r}.')
    tracks = list(map(load_track, _known(dict.fromkeys(names), track_names(), "track")))
    points, tasks = _points(table.get("points", {}), tracks), _tasks(table.get("tasks", {}), tracks)
    settings = Settings(tracks, offer_answers, points, tasks)
    if not settings.graded():
        raise ValueError("`tasks` leaves nothing to grade: an optional task needs `points`.")
    return settings


def _tasks(table: Any, tracks: list[Track]) -> dict[str, set[int]]:
    if not isinstance(table, dict):
        raise ValueError('`tasks` is a table: `[tasks]`, and then a line such as `sand = "1-9"`.')
    counts = {track.name: len(track.tasks) for track in tracks}
    chosen: dict[str, set[int]] = {}
    for name, text in _known(table, counts, "track under `tasks`:").items():
        for piece in text.split(",") if isinstance(text, str) else [""]:
            ends = re.fullmatch(r"\s*(\d+)\s*(?:(?:-|\N{EN DASH}|to)\s*(\d+)\s*)?", piece)
            first, last = (int(ends[1]), int(ends[2] or ends[1])) if ends else (0, 0)
            if not 1 <= first <= last <= counts[name]:
                raise ValueError(
                    f'`tasks.{name}` is text such as "1-3" or "1, 3-4", '
                    f"with numbers from 1 to {counts[name]}, not {text!r}."
                )
            chosen.setdefault(name, set()).update(range(first, last + 1))
    return chosen


def _points(table: Any, tracks: list[Track]) -> dict[tuple[str, int], float]:
    if not isinstance(table, dict) or not all(isinstance(one, dict) for one in table.values()):
        raise ValueError("`points` has a table for each track: `[points.sand]`, and then `16 = 3`.")
    points = {}
    for name, by_task in _known(table, track_names(), "track under `points`:").items():
        track = load_track(name)
        if track not in tracks:
            raise ValueError(f"there is a `points.{name}`, but `tracks` does not list {name!r}.")
        for key, worth in by_task.items():
            if not key.isdecimal() or not 1 <= int(key) <= len(track.tasks):
                raise ValueError(
                    f"unknown key `{key}` under `points.{name}`. "
                    f"The keys there are task numbers, from 1 to {len(track.tasks)}."
                )
            if type(worth) not in (int, float) or not 0 <= worth < math.inf:
                raise ValueError(f"`points.{name}.{key}` is a number from 0 up, not {worth!r}.")
            points[name, int(key)] = worth
    return points


def _known(table: dict[str, Any], known: Collection[str], what: str) -> dict[str, Any]:
    """The table, with its keys in small letters."""
    for key in table:
        if key.lower() not in known:
            other = errors.near_miss(key, known)
            advice = f"Did you mean `{other}`?" if other else f"There are: {', '.join(known)}."
            raise ValueError(f"unknown {what} `{key}`. {advice}")
    return {key.lower(): value for key, value in table.items()}
