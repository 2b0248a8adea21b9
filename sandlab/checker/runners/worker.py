"""The checking process. It never runs a learner's code itself: each check gets a fork of it.

So it stays warm, and nothing that one learner's code changes is there for the next check. Where
there is no `fork`, it runs one check and ends.
"""

import gc
import json
import os
import select
import signal
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import IO, Any

from sandlab.checker import limits
from sandlab.checker.blame import Examiner
from sandlab.checker.later_work import later_parts, sample_of
from sandlab.checker.stand_ins import model_program
from sandlab.checker.steps import Result, Steps
from sandlab.checker.track import Track, read_track
from sandlab.program.cells import WHOLE_FILE, Cell

Send = Callable[..., None]

MANY = 3  # checks of a whole track, after which it pays to work the model's odds out once


def main() -> None:
    requests, channel = _private(0, "r"), _private(1, "w")

    def send(*message: Any) -> None:
        channel.write(json.dumps(message) + "\n")
        channel.flush()

    warnings.simplefilter("ignore")
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for whoever started us.
    gc.set_threshold(50_000)  # Checks make many small objects, and few cycles.
    whole_checks = 0
    for line in requests:
        request = json.loads(line)
        if sys.platform == "win32":
            return _check(request, send)
        whole_checks += request["last"] is None and not request["known"]
        with suppress(Exception):  # The check will meet it again, and tell it.
            _prepare(request, whole_checks >= MANY)
        _check_in_a_fork(request, send, requests)


def _private(number: int, mode: str) -> IO[str]:
    """Our own copy of stdin or stdout, which a learner's code does not meet."""
    stream = os.fdopen(os.dup(number), mode, encoding="ascii")
    os.dup2(os.open(os.devnull, os.O_RDWR), number)
    return stream


def _prepare(request: dict[str, Any], is_one_of_many: bool) -> None:
    """Do here what the check needs of the model, so that later ones find it done."""
    track = read_track(Path(request["track"]))
    written = {task for task, *_ in request["cells"]}
    for task in track.required_up_to(request["last"]):
        if written & {task.number, WHOLE_FILE}:
            _prepare_task(track, task.number)
    if is_one_of_many:
        _check_the_model(track)
    gc.freeze()


@cache
def _prepare_task(track: Track, number: int) -> None:
    model_program(track, number)
    for part in later_parts(track, track.task(number)):
        sample_of(track, part)


@cache
def _check_the_model(track: Track) -> None:
    Examiner(track, track.model_cells(), Steps({})).verdicts(None)


def _check_in_a_fork(request: dict[str, Any], send: Send, requests: IO[str]) -> None:
    lifeline, held = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.setsid()
            _limit_memory()
            _check(request, send)
        finally:
            os._exit(0)
    os.close(held)
    # Until the check ends, or whoever asked for it does: no check outlives its grader.
    select.select([lifeline, requests.fileno()], [], [])
    for kill in (os.kill, os.killpg):
        with suppress(OSError):
            kill(child, signal.SIGKILL)
    os.waitpid(child, 0)
    os.close(lifeline)
    send("spare")  # This one may be lost, on the end of half a line.
    send("ended")


def _check(request: dict[str, Any], send: Send) -> None:
    send("started", os.getpid())
    try:
        os.chdir(request["scratch"])
        cells = [Cell(*values) for values in request["cells"]]
        known = {name: Result.from_json(values) for name, values in request["known"].items()}
        examiner = Examiner(read_track(Path(request["track"])), cells, Steps(known, send))
        send("verdicts", examiner.verdicts(request["last"]))
    except Exception:
        send("broke", traceback.format_exc(limit=-3))


def _limit_memory() -> None:
    # Where the system ignores this, the supervisor watches the process's size instead.
    import resource

    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_DATA, (limits.MEMORY, limits.MEMORY))
