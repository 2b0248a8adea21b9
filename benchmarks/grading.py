"""The time and memory of `sandlab grade`, for a class and for one ten times as large.

Usage: python -m benchmarks.grading [LEARNERS]
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from tests.handed_in import answer_files, rows_of, write_all, zipped
from tests.programs import SAND, answers

MISTAKES = [(t.number, edit) for t in SAND.required for m in t.mistakes for edit in m.edits]
ENDLESS = (3, ["return", "while True: pass\n        return"])


def submission(number: int) -> bytes:
    """Of 30 learners, 14 are right, 12 make a known mistake, 3 stop halfway and 1 loops forever."""
    place = number % 30
    wrong = [random.Random(number).choice(MISTAKES)] if place < 12 else [ENDLESS] * (place == 12)
    cells = answers(edits=dict(wrong))[: 10 if place > 26 else None]
    # No two are alike, so that nothing found for one could serve another.
    return zipped(answer_files([replace(c, text=f"{c.text}\n# {number}") for c in cells]))


def measure(count: int) -> tuple[float, float, float]:
    """Seconds, and the most megabytes of the grader alone and with its checking processes."""
    with tempfile.TemporaryDirectory() as scratch:
        write_all(Path(scratch), {f"class/{n}.zip": submission(n) for n in range(count)})
        started = time.perf_counter()
        command = [sys.executable, "-m", "sandlab", "grade", "class"]
        grader = psutil.Popen(
            command, cwd=scratch, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        alone = together = 0
        while grader.poll() is None:
            with suppress(psutil.Error):
                own = grader.memory_info().rss
                alone = max(alone, own)
                together = max(together, own + sum(p.memory_info().rss for p in grader.children()))
            time.sleep(0.25)
        seconds = time.perf_counter() - started
        assert len(rows_of(Path(scratch, "grades.csv"))) == count
    print(
        f"{count} learners: {seconds:.0f} s, {alone / 1e6:.0f} MB, {together / 1e6:.0f} MB in all"
    )
    return seconds, alone, together


if __name__ == "__main__":
    learners = int(sys.argv[1]) if sys.argv[1:] else 300
    small, large = measure(learners // 10), measure(learners)
    ratios = [f"{after / before:.2f}" for before, after in zip(small, large, strict=True)]
    print("Ratios: time {}, the grader's memory {}, all memory {}".format(*ratios))
