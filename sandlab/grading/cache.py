"""A cache of verdicts on disk, so that a second run checks only what is new."""

import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from sandlab.checker.runners.process import ProcessRunner
from sandlab.checker.track import Track
from sandlab.checker.verdicts import Verdict
from sandlab.program.cells import Cell
from sandlab.support import files
from sandlab.support.faults import Status
from sandlab.support.objects import PACKAGE


@cache
def _checker_version() -> str:
    """Any change to sandlab makes the old verdicts stale, so they never need migrating."""
    paths = sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.toml")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()


class VerdictCache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.runner = ProcessRunner()

    def verdicts(self, owner: str, track: Track, cells: Sequence[Cell]) -> list[Verdict]:
        key = ascii([_checker_version(), owner, track.name, list(cells)])
        path = self.folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"
        with suppress(OSError, ValueError, TypeError):
            return [Verdict.from_json(values) for values in json.loads(path.read_bytes())]
        verdicts = self.runner.check(track, cells)
        faults = [verdict.fault for verdict in verdicts if verdict.fault]
        if not any(fault.is_fleeting or fault.status == Status.BLOCKED for fault in faults):
            files.write_text(path, json.dumps(verdicts))
        return verdicts
