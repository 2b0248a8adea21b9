"""What the notebook magics show: progress, hints and code."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from sandlab.course.tasks import Task, Track
from sandlab.course.verdicts import LOOKS, Status, Verdict, paragraph, tally


@dataclass
class View:
    text: str
    html: str

    def __repr__(self) -> str:
        return self.text

    def _repr_html_(self) -> str:
        return self.html


def message(text: str) -> View:
    return View(text, f'<div class="mathjax_ignore">{paragraph(text)}</div>')


def code(heading: str, source: str) -> View:
    colored = highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))
    # JupyterLab colors Pygments' classes inside .highlight, in either theme.
    block = (
        f'<div class="highlight"><pre style="margin:4px 0;padding:8px 12px">{colored}</pre></div>'
    )
    return View(f"{heading}\n\n{source}", paragraph(heading) + block)


def hints_html(track: Track, task: Task, count: int, offer_answer: bool) -> str:
    """Each hint is folded inside the one before."""
    label = track.label(task.number)
    inside = ""
    if count < len(task.hints):
        inside = paragraph(f"For more, run `%hint {label}` in a new cell.")
    elif offer_answer:
        inside = paragraph(
            f"Still stuck? Run `%answer {label}` in a new cell to see a model answer."
        )
    for number, hint in reversed(list(enumerate(task.hints[:count], start=1))):
        inside = (
            f'<details style="margin:4px 0"><summary style="cursor:pointer">Hint {number} of '
            f"{len(task.hints)}</summary>{paragraph(hint)}{inside}</details>"
        )
    return inside


def hints(track: Track, task: Task, offer_answer: bool) -> View:
    return View("\n".join(task.hints), hints_html(track, task, len(task.hints), offer_answer))


def progress(track: Track, verdicts: Sequence[Verdict]) -> View:
    rows: dict[str, list[str]] = {}
    lines = []
    for task in track.tasks:
        statuses = [verdict.status for verdict in verdicts if verdict.task == task.number]
        wrong = [status for status in statuses if status.is_wrong]
        sign, words, color = LOOKS[[*wrong, *statuses, Status.NOT_STARTED][0]]
        if task.optional and not statuses:
            words = "optional"
        lines.append(f"{task.number:>2} {task.title}: {words}")
        shown = f" ({words})" if wrong or words == "optional" else ""
        rows.setdefault(task.notebook, []).append(
            f'<span title="{words}" style="display:inline-block;margin:2px 4px 2px 0;'
            f'padding:1px 9px;border:1px solid {color};border-radius:11px">'
            f'<b style="color:{color}">{sign}</b> {task.number} {escape(task.title)}{shown}</span>'
        )
    body = "".join(
        f'<div style="display:flex;padding:2px 0"><div style="min-width:150px;padding-top:4px">'
        f"{escape(notebook)}</div><div>{''.join(chips)}</div></div>"
        for notebook, chips in rows.items()
    )
    heading = tally(track, verdicts)
    return View("\n".join([heading, *lines]), f"<div><b>{escape(heading)}</b>{body}</div>")
