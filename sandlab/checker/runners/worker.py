"""The checking process. It reads a request, and reports each step before it takes it."""

import gc
import json
import os
import sys
import traceback
import warnings
from contextlib import suppress
from pathlib import Path
from typing import Any, TextIO

from sandlab.checker import limits
from sandlab.checker.blame import Examiner
from sandlab.checker.steps import Result, Steps
from sandlab.checker.track import read_track
from sandlab.program.cells import Cell


def main() -> None:
    request = json.loads(sys.stdin.buffer.read())
    channel = _private_channel()

    def send(*message: Any) -> None:
        channel.write(json.dumps(message) + "\n")
        channel.flush()

    warnings.simplefilter("ignore")
    gc.set_threshold(50_000)  # Checks make many small objects, and few cycles.
    _limit_memory()
    try:
        cells = [Cell(*values) for values in request["cells"]]
        known = {name: Result.from_json(values) for name, values in request["known"].items()}
        examiner = Examiner(read_track(Path(request["track"])), cells, Steps(known, send))
        send("verdicts", examiner.verdicts(request["last"]))
    except Exception:
        send("broke", traceback.format_exc(limit=-3))


def _private_channel() -> TextIO:
    """Our own copy of stdout. Nothing that a learner prints can reach it."""
    channel = os.fdopen(os.dup(1), "w", encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    return channel


def _limit_memory() -> None:
    # Where the system ignores this, the runner watches the process's size instead.
    if sys.platform != "win32":
        import resource

        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_DATA, (limits.MEMORY, limits.MEMORY))
