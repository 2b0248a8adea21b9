"""The tracks that are inside the package, by name."""

from functools import cache
from pathlib import Path

from sandlab.checker.track import MAIN_TRACK, Track, read_track
from sandlab.support.objects import PACKAGE


@cache
def _folders() -> dict[str, Path]:
    worlds = {path.parents[1].name: path.parent for path in PACKAGE.glob("*/track/track.toml")}
    # Release 0.1 had teachers put theirs here.
    added = {path.parent.name: path.parent for path in PACKAGE.glob("course/tracks/*/track.toml")}
    return added | worlds


def track_names() -> list[str]:
    return sorted(_folders(), key=lambda name: (name != MAIN_TRACK, name))


def load_track(name: str) -> Track:
    if name not in _folders():
        raise ValueError(f"There is no track {name!r}. The tracks are {', '.join(track_names())}.")
    return read_track(_folders()[name])
