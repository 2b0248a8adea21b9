"""What `run_autograder` runs on Gradescope: grade one submission, and write results.json."""

import json
import sys
from pathlib import Path
from typing import Any

from sandlab.checker.runners.process import ProcessRunner
from sandlab.checker.verdicts import Verdict
from sandlab.course import scores
from sandlab.course.settings import find_settings, read_settings
from sandlab.grading.reports import Report, report
from sandlab.grading.submissions import read_work
from sandlab.support import files
from sandlab.support.faults import Status


def run(root: Path) -> None:
    settings = read_settings(find_settings(root / "source"))
    work = read_work(root / "submission", settings.tracks)
    verdicts: dict[str, list[Verdict]] = {}

    def save(*more_notes: str) -> None:
        results = _results(report("", work, verdicts, settings), more_notes)
        files.write_text(root / "results" / "results.json", json.dumps(results, indent=1))

    for track, cells in work.cells.items():
        save(f"Grading was cut off during {track.title}. Please tell your teacher.")
        verdicts[track.name] = ProcessRunner().check(track, cells)
    save()


def _results(graded: Report, more_notes: tuple[str, ...]) -> dict[str, Any]:
    lines = [f"Score: {scores.score_text(graded.marks)}.", *graded.notes, *more_notes]
    tests = [
        {
            "name": f"{mark.track.title}, task {mark.task.number}: {mark.task.title}",
            "number": mark.track.label(mark.task.number),
            "score": mark.earned,
            "max_score": mark.worth,
            "status": "passed" if mark.verdict.status == Status.PASSED else "failed",
            "output": mark.verdict.text() if graded.work.cells else " ".join(graded.notes),
            "output_format": "text",
            "visibility": "visible",
        }
        for mark in graded.marks
    ]
    return {"output": "\n".join(lines), "output_format": "text", "tests": tests}


if __name__ == "__main__":
    run(Path(sys.argv[1]))
