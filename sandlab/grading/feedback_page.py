"""The page that each learner gets back, with the verdicts that their notebook gave."""

from sandlab.course import scores
from sandlab.grading.reports import Report
from sandlab.program.cells import WHOLE_FILE
from sandlab.support.templates import render

LONGEST_CODE = 50_000


def feedback_page(report: Report) -> str:
    marks = report.marks
    return render(
        "grading/templates/feedback.html",
        title=f"Feedback for {report.learner}",
        report=report,
        tracks={mark.track: [m for m in marks if m.track is mark.track] for mark in marks},
        score_text=scores.score_text,
        numbered=_numbered,
        WHOLE_FILE=WHOLE_FILE,
    )


def _numbered(code: str) -> str:
    lines = enumerate(code[:LONGEST_CODE].split("\n"), start=1)
    return "\n".join(f"{number:>3}  {line}" for number, line in lines)
