"""Checking from the outside: a separate process, which is replaced if it hangs or dies."""

import json
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

import psutil

import sandlab
from sandlab.course.cells import Cell
from sandlab.course.checking import limits
from sandlab.course.checking.steps import Result
from sandlab.course.tasks import Track
from sandlab.course.verdicts import Fault, Status, Verdict, crash_fault, our_fault
from sandlab.guard import TookTooLong

ONLY_LOAD = 0  # as `last`: check no task, only find the statements that are unsafe to run
POLL_SECONDS = 0.02
MOST_RESTARTS = 60
STARTING_SECONDS = 60
START = (
    "import sys; sys.path.append(sys.argv.pop()); "
    "from sandlab.course.checking.worker import main; main()"
)
# The same order of sets on every run, and no memory spent on NumPy's thread pool.
SETTINGS = {"PYTHONHASHSEED": "0", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}

ENDED = Fault(
    Status.CRASHED,
    found="Your code ended the whole Python process. Does it call `os._exit` or `os.abort`?",
)


@dataclass
class Findings:
    """The result of each step of checking. Pass it in again, and unchanged steps are not redone."""

    steps: dict[str, Any] = field(default_factory=dict)


def check(
    track: Track,
    cells: Sequence[Cell],
    last: int | None = None,
    findings: Findings | None = None,
    stop: threading.Event | None = None,
) -> list[Verdict]:
    """A verdict for each task up to `last`, and one for each optional cell.

    Another thread can set `stop`, and this then raises KeyboardInterrupt.
    """
    findings = findings or Findings()
    request = {
        "track": track.name,
        "cells": [[cell.task, cell.text, cell.name] for cell in cells],
        "last": last,
        "steps": findings.steps,
    }
    trouble = "The checking process kept stopping."
    for _ in range(MOST_RESTARTS):
        step = None
        for kind, *values in _messages(request):
            if stop and stop.is_set():
                raise KeyboardInterrupt
            if kind == "begin":
                step = values[0]
            elif kind == "end":
                step, result = values
                findings.steps[step] = result
                fault = Result.from_json(result).fault
                if fault and fault.stops_work:
                    break  # Who knows what state that left the process in.
            elif kind == "verdicts":
                return [Verdict.from_json(verdict) for verdict in values[0]]
            elif kind == "broke":
                step, trouble = None, values[0]
                break
            elif kind == "lost" and step:
                findings.steps[step] = [values[0]._replace(stops_work=True)]
        if step is None:
            break
    ours = our_fault(trouble)
    tasks = [task for task in track.required if last is None or task.number <= last]
    return [Verdict(task.number, task.title, ours.status, ours) for task in tasks]


def _messages(request: dict[str, Any]) -> Iterator[list[Any]]:
    """What one worker says. If it never finishes, the last message is ["lost", the fault]."""
    home = str(Path(sandlab.__file__).parent.parent)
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
            if _memory(worker) > limits.MEMORY:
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
