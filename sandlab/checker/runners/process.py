"""Checking in a worker process, which is replaced if it hangs or dies."""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import IO, Any

import psutil

from sandlab.checker import limits
from sandlab.checker.explain import our_fault
from sandlab.checker.runners import Cells, Runner
from sandlab.checker.steps import Known, Result
from sandlab.checker.track import Track
from sandlab.checker.verdicts import Verdict
from sandlab.support.errors import crash_fault
from sandlab.support.faults import Fault, Status
from sandlab.support.objects import PACKAGE
from sandlab.support.time_limit import TookTooLong

POLL_SECONDS = 0.02
MOST_RESTARTS = 60
STARTING_SECONDS = 60
START = (
    "import sys; sys.path.append(sys.argv.pop()); "
    "from sandlab.checker.runners.worker import main; main()"
)
# The same order of sets on every run, and no memory spent on NumPy's thread pool.
SETTINGS = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

ENDED = Fault(
    Status.CRASHED,
    found="Your code ended the whole Python process. Does it call `os._exit` or `os.abort`?",
)


class ProcessRunner(Runner):
    def __init__(self) -> None:
        self.stop = threading.Event()  # Another thread can set it: `check` is then interrupted.

    def run(self, track: Track, cells: Cells, last: int | None, known: Known) -> list[Verdict]:
        sent = [[cell.task, cell.text, cell.name] for cell in cells]
        request = {"track": str(track.folder), "cells": sent, "last": last, "known": known}
        trouble = "The checking process kept stopping."
        for _ in range(MOST_RESTARTS):
            step, is_large = None, False
            for kind, *values in _messages(request):
                if self.stop.is_set():
                    raise KeyboardInterrupt
                if kind == "begin":
                    step = values[0]
                elif kind == "large":
                    is_large = True
                elif kind == "end":
                    step, result = values[0], Result.from_json(values[1])
                    known[step] = _with_real_cause(result) if is_large else result
                    if result.fault and result.fault.stops_work:
                        break  # Who knows what state that left the process in.
                elif kind == "verdicts":
                    return [Verdict.from_json(verdict) for verdict in values[0]]
                elif kind == "broke":
                    step, trouble = None, values[0]
                    break
                elif kind == "lost" and step:
                    known[step] = Result(values[0]._replace(stops_work=True))
            if step is None:
                break
        ours = our_fault(trouble)
        return [Verdict(t.number, t.title, ours.status, ours) for t in track.required_up_to(last)]


def _with_real_cause(result: Result) -> Result:
    """On a slow machine, a memory hog runs out of time first."""
    if not result.fault or result.fault.status != Status.TIMED_OUT:
        return result
    hog = crash_fault(MemoryError())
    return result._replace(fault=result.fault._replace(status=hog.status, found=hog.found))


def _messages(request: dict[str, Any]) -> Iterator[list[Any]]:
    """What one worker says. If it never finishes, the last message is ["lost", the fault]."""
    home = str(PACKAGE.parent)
    with (
        tempfile.TemporaryDirectory(prefix="sandlab-", ignore_cleanup_errors=True) as scratch,
        subprocess.Popen(
            [sys.executable, "-P", "-c", START, home],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=scratch,
            env=os.environ | SETTINGS,
            start_new_session=True,
        ) as process,
    ):
        assert process.stdin is not None and process.stdout is not None
        worker = psutil.Process(process.pid)
        lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        stream = os.fdopen(os.dup(process.stdout.fileno()), "rb")
        threading.Thread(target=_read, args=(stream, lines), daemon=True).start()
        try:
            with suppress(OSError), process.stdin:
                process.stdin.write(json.dumps(request).encode())
            yield from _listen(worker, lines)
        finally:
            _kill(worker)


def _read(stream: IO[bytes], lines: "queue.SimpleQueue[bytes]") -> None:
    with stream:
        for line in stream:
            lines.put(line)
    lines.put(b"")


def _listen(worker: psutil.Process, lines: "queue.SimpleQueue[bytes]") -> Iterator[list[Any]]:
    deadline = time.monotonic() + STARTING_SECONDS
    while True:
        try:
            line = lines.get(timeout=POLL_SECONDS)
        except queue.Empty:
            if (memory := _memory(worker)) > limits.SUSPICIOUS_MEMORY:
                yield ["large"]
            if memory > limits.MEMORY:
                yield ["lost", crash_fault(MemoryError())]
                return
            if time.monotonic() > deadline:
                yield ["lost", crash_fault(TookTooLong())]
                return
            continue
        try:
            message = json.loads(line)
        except ValueError:
            yield ["lost", ENDED]
            return
        deadline = time.monotonic() + limits.SILENT_SECONDS
        yield message


def _memory(worker: psutil.Process) -> int:
    with suppress(psutil.Error):
        # On Windows a virtual environment's python.exe starts the real one as its child.
        family = [worker, *worker.children()] if os.name == "nt" else [worker]
        return sum(process.memory_info().rss for process in family)
    return 0


def _kill(worker: psutil.Process) -> None:
    """End the worker and anything that a learner's code started from it."""
    with suppress(psutil.Error, OSError):
        if sys.platform == "win32":
            for process in [*worker.children(recursive=True), worker]:
                process.kill()
        else:
            os.killpg(worker.pid, signal.SIGKILL)
