"""What the notebook magics show: progress, hints and code."""

from collections.abc import Sequence
from dataclasses import dataclass

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from sandlab.checker.track import Task, Track
from sandlab.checker.verdicts import Verdict, tally
from sandlab.support.faults import Fault, Status
from sandlab.support.templates import macros

TEMPLATE, FAULTS = "course/views.html", "support/fault.html"


@dataclass
class View:
    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return str(self.html)


def message(text: str) -> View:
    return View(text, macros(TEMPLATE).message(text))


def code(heading: str, source: str) -> View:
    colored = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    return View(f"{heading}\n\n{source}", macros(TEMPLATE).code(heading, colored))


def stopped(headline: str, fault: Fault) -> View:
    return View(f"{headline}\n{fault.text()}", macros(FAULTS).stopped(headline, fault))


def hints(track: Track, task: Task, offer_answer: bool, count: int | None = None) -> View:
    shown, label = task.hints[:count], track.label(task.number)
    closing = (
        f"Still stuck? Run `%answer {label}` in a new cell to see a model answer." * offer_answer
    )
    if shown != task.hints:
        closing = f"For more, run `%hint {label}` in a new cell."
    return View("\n".join(shown), macros(TEMPLATE).hints(shown, len(task.hints), closing))


def verdict(track: Track, verdict: Verdict, offer_answer: bool) -> View:
    count = {Status.PASSED: 0, Status.NOT_STARTED: 1}.get(verdict.status)
    folded = hints(track, track.task(verdict.task), offer_answer, count).html
    return View(verdict.text(), macros(FAULTS).verdict(verdict, folded))


def progress(track: Track, verdicts: Sequence[Verdict], to_root: str) -> View:
    """`to_root` leads from the notebook that shows this to the workspace's top folder."""
    rows: dict[str, list[tuple[Task, Status, str]]] = {}
    lines, upcoming = [tally(track, verdicts)], None
    for task in track.tasks:
        statuses = [verdict.status for verdict in verdicts if verdict.task == task.number]
        status = max(statuses, key=lambda one: one.is_wrong, default=Status.NOT_STARTED)
        words = "optional" if task.optional and not statuses else status.badge.words
        if names := [v.cell_name for v in verdicts if v.task == task.number and v.fault]:
            words += f": {', '.join(filter(None, names))}" * any(names)
        if upcoming is None and status != Status.PASSED and not task.optional:
            upcoming = task
        lines.append(f"{task.number:>2} {task.title}: {words}")
        rows.setdefault(task.notebook, []).append((task, status, words))
    lines += (
        [f"Go on with task {upcoming.number}, in {upcoming.notebook}.ipynb."] if upcoming else []
    )
    closing = (
        "That is how things stood when this cell was run. "
        "To hand your work in, at any time, run `%submit` in a new cell."
    )
    html = macros(TEMPLATE).progress(lines[0], rows, upcoming, to_root, closing)
    return View("\n".join([*lines, closing]), html)
