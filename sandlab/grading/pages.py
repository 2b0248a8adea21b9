"""HTML pages that stand alone, and the one that each learner gets."""

from html import escape
from pathlib import Path

from sandlab import files
from sandlab.course import scores
from sandlab.course.cells import WHOLE_FILE
from sandlab.course.verdicts import card, paragraph
from sandlab.grading.reports import Report
from sandlab.pictures import code_html

STYLE = (Path(__file__).parent / "pages.css").read_text(encoding="utf-8")
LONGEST_CODE = 50_000


def page(title: str, body: str) -> str:
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        f"<title>{escape(title)}</title>\n<style>{STYLE}</style></head>\n"
        f"<body><h1>{escape(title)}</h1>\n{body}</body></html>\n"
    )


def write(path: Path, html: str) -> None:
    files.write_text(path, html.encode(errors="replace").decode())


def folded(summary: str, inside: str) -> str:
    return f"<details><summary>{escape(summary)}</summary>{inside}</details>"


def feedback(report: Report) -> str:
    parts = [f'<p class="lead">Score: <b>{scores.score_text(report.marks)}</b></p>']
    if report.notes:
        parts.append(f'<div class="notes">{"".join(map(paragraph, report.notes))}</div>')
    for track in dict.fromkeys(mark.track for mark in report.marks):
        marks = [mark for mark in report.marks if mark.track is track]
        cells = report.work.cells.get(track, [])
        parts.append(f"<h2>{escape(track.title)}: {scores.score_text(marks)}</h2>")
        shown = None
        for mark in marks:
            verdict = mark.verdict
            own = [cell for cell in cells if cell.task == verdict.task and verdict.status.is_wrong]
            html = verdict.html("".join(_code("Your answer", cell.text) for cell in own))
            if verdict.fault and verdict.fault == shown:
                html = card(verdict.status, verdict.headline, paragraph("The cause is the same."))
            shown = verdict.fault
            points = f'<span class="points">{scores.score_text([mark])}</span>'
            parts.append(f'<div class="task">{points}{html}</div>')
        parts += [_code(cell.name, cell.text) for cell in cells if cell.task == WHOLE_FILE]
    return page(f"Feedback for {report.learner}", "\n".join(parts))


def _code(summary: str, text: str) -> str:
    lines = enumerate(text[:LONGEST_CODE].split("\n"), start=1)
    return folded(summary, code_html("\n".join(f"{n:>3}  {line}" for n, line in lines)))
