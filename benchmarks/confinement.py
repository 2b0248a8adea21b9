"""What confinement costs `sandlab grade`: each way, against the same class under the first.

Usage: python benchmarks/confinement.py [--learners N] [--ways WAY ...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from benchmarks.grading import submission
from sandlab.confinement.choice import VARIABLE, WAYS, grading_runner
from tests.handed_in import rows_of, write_all
from tests.programs import SAND


class Run(NamedTuple):
    seconds: float
    sizes: list[int]  # of the grader and all its processes together, as time went by
    scores: dict[str, str]


def grade(folder: Path, way: str) -> Run:
    command = [sys.executable, "-m", "sandlab", "grade", "class", "-o", f"{way}.csv"]
    if way == "unconfined":
        command.append("--unconfined")
    else:
        os.environ[VARIABLE] = way
        grading_runner([SAND], None, unconfined=False)  # The first fetch is not timed.
    started, sizes = time.perf_counter(), []
    grader = psutil.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while grader.poll() is None:
        with suppress(psutil.Error):
            processes = [grader, *grader.children(recursive=True)]
            sizes.append(sum(process.memory_info().rss for process in processes))
        time.sleep(0.25)
    seconds = time.perf_counter() - started
    scores = {name: row["score"] for name, row in rows_of(folder / f"{way}.csv").items()}
    return Run(seconds, sizes, scores)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--learners", type=int, default=300, metavar="N")
    ways = ["unconfined", *WAYS]
    parser.add_argument("--ways", nargs="+", choices=ways, default=ways)
    arguments = parser.parse_args()
    learners, first = arguments.learners, arguments.ways[0]
    with tempfile.TemporaryDirectory() as scratch:
        handed_in = {f"class/{n}.zip": submission(n) for n in range(learners)}
        folder = write_all(Path(scratch), handed_in)
        runs: dict[str, Run] = {}
        for way in arguments.ways:
            run = runs[way] = grade(folder, way)
            half = len(run.sizes) // 2
            early, late = max(run.sizes[:half]) / 1e6, max(run.sizes[half:]) / 1e6
            ratio = run.seconds / runs[first].seconds
            agreement = "the same" if run.scores == runs[first].scores else "DIFFERENT"
            print(
                f"{way:10} {run.seconds:5.0f} s, {ratio:.2f} times {first}, {agreement} scores. "
                f"Peak memory: {early:.0f} MB in the first half, {late:.0f} MB in the second.",
                flush=True,
            )


if __name__ == "__main__":
    main()
