"""One page on the whole class: how far it got, and what it got wrong."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from html import escape
from urllib.parse import quote

from sandlab.course import scores
from sandlab.course.settings import Settings
from sandlab.course.tasks import Task, Track
from sandlab.course.verdicts import LOOKS, Fault, Status, fault_html, paragraph
from sandlab.grading.pages import folded, page
from sandlab.grading.reports import Report
from sandlab.pictures import prose_html

MOST_SHOWN = 10
MOST_KINDS = 500
LINE_NUMBER = re.compile(r"([Ll]ine) \d+")
BARS = {"passed": "✓ passed", "wrong": "✗ wrong", "blank": "○ not started"}


@dataclass
class Trouble:
    """One way of going wrong, and all who did."""

    mark: scores.Mark
    example: Fault
    links: list[str] = field(default_factory=list)


class ClassPage:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._scores: list[float] = []
        self._counts: dict[tuple[Track, int], Counter[str]] = defaultdict(Counter)
        self._troubles: dict[tuple[object, ...], Trouble] = {}
        self._noted: list[str] = []
        self._ungraded = 0

    def add(self, report: Report, address: str) -> None:
        link = f'<a href="{quote(address)}">{escape(report.learner)}</a>'
        if report.notes:
            notes = prose_html(" ".join(report.notes)[:500])
            self._noted.append(f"<tr><td>{link}</td><td>{notes}</td></tr>")
        if not report.work.cells:
            self._ungraded += 1
            return
        self._scores.append(scores.score(report.marks))
        said = set()
        for mark in report.marks:
            status, fault = mark.verdict.status, mark.verdict.fault
            bar = "wrong" if status.is_wrong else "passed" if status == Status.PASSED else "blank"
            self._counts[mark.track, mark.task.number][bar] += 1
            # One cause, such as a syntax error, can cost several tasks. It counts once.
            if fault and status != Status.BLOCKED and _cause(fault) not in said:
                said.add(_cause(fault))
                key = (mark.track, mark.task.number, _cause(fault))
                if key in self._troubles or len(self._troubles) < MOST_KINDS:
                    self._troubles.setdefault(key, Trouble(mark, fault)).links.append(link)

    def summary(self) -> str:
        most = sum(self._settings.worth(*graded) for graded in self._settings.graded())
        text = (
            f"{len(self._scores)} of {len(self._scores) + self._ungraded} submissions were graded."
        )
        if self._scores:
            median = scores.points_text(statistics.median(self._scores))
            text += f" The median score is {median} of {scores.points_text(most)}."
        return text + f" {len(self._noted)} with notes." * bool(self._noted)

    def html(self) -> str:
        parts = [f'<p class="lead">{self.summary()}</p>', "<h2>How far the class got</h2>"]
        key = "".join(f'<span class="{bar}">{words}</span>' for bar, words in BARS.items())
        parts.append(f'<p class="key">{key}</p>')
        for track in self._settings.tracks:
            rows = [self._bar(track, task) for t, task in self._settings.graded() if t is track]
            caption = f"<caption>{escape(track.title)}</caption>"
            parts.append(f'<table class="chart">{caption}{"".join(rows)}</table>')
        commonest = sorted(self._troubles.values(), key=lambda trouble: -len(trouble.links))
        parts.append("<h2>The commonest mistakes</h2>")
        parts += map(_trouble_html, commonest[:MOST_SHOWN])
        parts += ["<p>There were none.</p>"] * (not commonest)
        if self._noted:
            table = f'<table class="noted">{"".join(self._noted)}</table>'
            parts += ["<h2>Submissions with notes</h2>", folded(f"Show {len(self._noted)}", table)]
        return page("The class", "\n".join(parts))

    def _bar(self, track: Track, task: Task) -> str:
        counts = self._counts[track, task.number]
        pieces = "".join(
            f'<span class="{bar}" style="flex-grow:{counts[bar]}">{words[0]} {counts[bar]}</span>'
            for bar, words in BARS.items()
            if counts[bar]
        )
        name = f"<th>{task.number}</th><th>{escape(task.title)}</th>"
        return f'<tr>{name}<td><div class="bar">{pieces}</div></td></tr>'


def _cause(fault: Fault) -> str:
    """The same for all who made one mistake, on whatever line."""
    cause = fault.advice or fault.found or f"{fault.code}{fault.figures}"
    return LINE_NUMBER.sub(r"\1", cause)


def _trouble_html(trouble: Trouble) -> str:
    mark, example, count = trouble.mark, trouble.example, len(trouble.links)
    heading = f"{mark.track.title}, task {mark.task.number}: {mark.task.title}"
    gist = example.advice or f"{LOOKS[example.status].words.capitalize()}, as in this example."
    return (
        f'<div class="trouble"><h3><span class="count">{count} learner{"s" * (count > 1)}</span>'
        f"{escape(heading)}</h3>{paragraph(gist)}"
        f'<div class="example">{fault_html(example._replace(advice=""))}</div>'
        f"{folded('Who', ', '.join(trouble.links))}</div>"
    )
