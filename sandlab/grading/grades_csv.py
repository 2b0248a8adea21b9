"""The grades as CSV. The file is replaced only by a whole one."""

import csv
import io
from itertools import count
from pathlib import Path

from sandlab.course import scores
from sandlab.course.settings import Settings
from sandlab.grading.reports import Report
from sandlab.support import files

FORMULA_STARTS = ("=", "+", "-", "@")
LONGEST_NOTES = 2_000


class GradesCsv:
    def __init__(self, path: Path, twin: Path, settings: Settings, for_excel: bool = False) -> None:
        """`twin` gets the same bytes, and shows next time whether anyone has edited `path`."""
        self.path, self._twin = path, twin
        self._encoding = "utf-8-sig" if for_excel else "utf-8"
        tasks = [f"task_{track.label(task.number)}" for track, task in settings.graded()]
        tasks = [task.replace(" ", "_") for task in tasks]
        self._rows = [["learner", "score", "max_score", *tasks, "notes", "id", "late"]]

    def add(self, report: Report, own_id: str = "", is_late: bool = False) -> None:
        marks = report.marks
        points = [scores.score(marks), scores.max_score(marks), *(mark.earned for mark in marks)]
        notes = " ".join(" ".join(report.notes).split())[:LONGEST_NOTES]
        row = [_as_text(report.learner), *map(scores.points_text, points), _as_text(notes)]
        self._rows.append([*row, own_id, "yes" * is_late])

    def save(self) -> Path | None:
        """Returns where an edited file of that name has been kept, if there was one."""
        text = io.StringIO()
        csv.writer(text).writerows(self._rows)
        return save_beside_edits(
            self.path, self._twin, text.getvalue().encode(self._encoding, "replace")
        )


def save_beside_edits(path: Path, twin: Path, data: bytes) -> Path | None:
    kept, before = None, path.read_bytes() if path.exists() else b""
    if before != data and not (twin.read_bytes() if twin.exists() else b"").startswith(before):
        names = (path.with_stem(f"{path.stem}-earlier-{number}") for number in count(1))
        kept = next(name for name in names if not name.exists())
        kept.write_bytes(before)
    for file in (path, twin):
        with files.replacing(file) as draft:
            draft.write_bytes(data)
    return kept


def _as_text(text: str) -> str:
    """A spreadsheet would run `=1+1`, but not `'=1+1`."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
