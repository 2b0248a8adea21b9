"""The grades as CSV, written a row at a time."""

import csv
import io
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from sandlab.course import scores
from sandlab.course.settings import Settings
from sandlab.grading.reports import Report

FORMULA_STARTS = ("=", "+", "-", "@")
LONGEST_NOTES = 2_000


class GradesCsv:
    def __init__(self, path: Path, twin: Path, settings: Settings) -> None:
        """`twin` gets the same rows, and shows next time whether anyone has edited `path`."""
        self._paths = twin, path
        self.moved_to: Path | None = None
        ours = twin.read_bytes() if twin.exists() else b""
        if path.exists() and not ours.startswith(path.read_bytes()):
            names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
            self.moved_to = path.rename(next(name for name in names if not name.exists()))
        for file in reversed(self._paths):
            file.write_bytes(b"")
        tasks = [f"task {track.label(task.number)}" for track, task in settings.graded()]
        self._write(
            ["learner", "score", "max_score", *(t.replace(" ", "_") for t in tasks), "notes"]
        )

    def add(self, report: Report) -> None:
        marks = report.marks
        points = [scores.score(marks), scores.max_score(marks), *(mark.earned for mark in marks)]
        notes = " ".join(" ".join(report.notes).split())[:LONGEST_NOTES]
        self._write([_as_text(report.learner), *map(scores.points_text, points), _as_text(notes)])

    def _write(self, row: Iterable[str]) -> None:
        line = io.StringIO()
        csv.writer(line).writerow(row)
        for path in self._paths:
            with path.open("ab") as file:
                file.write(line.getvalue().encode(errors="replace"))


def _as_text(text: str) -> str:
    """A spreadsheet would run `=1+1`, but not `'=1+1`."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
