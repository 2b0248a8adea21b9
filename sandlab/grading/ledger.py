"""Verdicts kept on disk, so that a second run checks only what is new."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Event

import sandlab
from sandlab import files
from sandlab.course.cells import Cell
from sandlab.course.checking.runner import check
from sandlab.course.tasks import Track
from sandlab.course.verdicts import Status, Verdict


@cache
def _checker_version() -> str:
    """Any change to sandlab makes the old verdicts stale, so they never need migrating."""
    package = Path(sandlab.__file__).parent
    paths = sorted([*package.rglob("*.py"), *package.glob("course/**/*.toml")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


class Ledger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.stop = Event()

    def verdicts(self, owner: str, track: Track, cells: Sequence[Cell]) -> list[Verdict]:
        key = ascii([_checker_version(), owner, track.name, list(cells)])
        path = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        with suppress(OSError, ValueError, TypeError):
            return [Verdict.from_json(values) for values in json.loads(path.read_bytes())]
        verdicts = check(track, cells, stop=self.stop)
        if all(verdict.status != Status.BLOCKED for verdict in verdicts):
            files.write_text(path, json.dumps(verdicts))
        return verdicts
