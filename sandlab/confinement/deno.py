"""Confining anywhere: the site's Python, under Deno with no permissions.

Each check has a process of its own, which starts from an image of a Python that is warm already.
"""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil

from sandlab.checker import limits
from sandlab.checker.runners.process import ProcessRunner
from sandlab.checker.runners.supervisor import Supervisor
from sandlab.checker.track import Track
from sandlab.confinement import deno_cache
from sandlab.confinement.deno_worker import SLOWER

NEEDED_TO_START = ["SYSTEMROOT"]  # on Windows
# Deno keeps `localStorage` and its caches in these, with no permission asked.
STORES = ["DENO_DIR", "TMPDIR", "TEMP", "TMP"]
# In a process that lives for seconds, inlining takes longer than it saves.
OPTIONS = ["--deny-import", "--v8-flags=--no-wasm-inlining"]


class DenoSupervisor(Supervisor):
    most_memory = 2 * limits.MEMORY  # Python's own limit comes first, and names the line.
    silent_seconds = SLOWER * limits.SILENT_SECONDS

    def __init__(self, deno: str) -> None:
        self._deno = deno
        super().__init__()

    def command(self, *latest: str) -> list[str]:
        """The script gives up its one permission once it has loaded Python."""
        reading = "--allow-read=" + str(deno_cache.folder()).replace(",", ",,")
        script = deno_cache.SCRIPTS / "check.js"
        return [self._deno, "run", *deno_cache.OFFLINE, *OPTIONS, reading, str(script)]

    def environment(self) -> dict[str, str]:
        needed = {name: os.environ[name] for name in NEEDED_TO_START if name in os.environ}
        nowhere = os.path.join(self._deno, "nowhere")  # Inside a file, so it can never be made.
        return needed | dict.fromkeys(STORES, nowhere) | deno_cache.QUIET

    def process_of_the_check(self, pid: int) -> psutil.Process:
        return psutil.Process(self._worker.pid)  # Pyodide makes its own number up.


class DenoRunner(ProcessRunner):
    confinement = "Deno, with no permissions"

    def __init__(self, tracks: Sequence[Track], course: Path | None) -> None:
        super().__init__()
        self._deno = _find_deno()
        self._runtime = deno_cache.runtime(self._deno, course)
        self._images = {t.folder: deno_cache.image(self._deno, self._runtime, t) for t in tracks}

    def new_supervisor(self) -> Supervisor:
        return DenoSupervisor(self._deno)

    def request_about(self, track: Track) -> dict[str, Any]:
        places = {"runtime": str(self._runtime), "image": str(self._images[track.folder])}
        return super().request_about(track) | places


def _find_deno() -> str:
    try:
        from deno import find_deno_bin
    except ImportError:
        command = f'"{sys.executable}" -m pip install "deno>=2.9,<3"'
        raise FileNotFoundError(f"it is not installed. Run:\n\n    {command}") from None
    return find_deno_bin()
