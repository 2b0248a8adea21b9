"""One page on the whole class: how far it got, and what it got wrong."""

import re
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from sandlab.checker.track import Track
from sandlab.course import scores
from sandlab.course.settings import Settings
from sandlab.grading.reports import Report
from sandlab.support.faults import Fault, Status
from sandlab.support.templates import render

MOST_SHOWN = 10
MOST_KINDS = 500
LINE_NUMBER = re.compile(r"([Ll]ine) \d+")


class Link(NamedTuple):
    learner: str
    address: str


@dataclass
class Trouble:
    """One way of going wrong, and all who did."""

    mark: scores.Mark
    example: Fault
    links: list[Link] = field(default_factory=list)


class ClassPage:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._scores: list[float] = []
        self._counts: dict[tuple[Track, int], Counter[str]] = defaultdict(Counter)
        self._troubles: dict[tuple[object, ...], Trouble] = {}
        self._noted: list[tuple[Link, str]] = []
        self._ungraded = 0

    def add(self, report: Report, address: str) -> None:
        link = Link(report.learner, address)
        if report.notes:
            self._noted.append((link, " ".join(report.notes)[:500]))
        if not report.cells:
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
        commonest = sorted(self._troubles.values(), key=lambda trouble: -len(trouble.links))
        return render(
            "grading/templates/class.html",
            title="The class",
            summary=self.summary(),
            settings=self._settings,
            counts=self._counts,
            commonest=commonest[:MOST_SHOWN],
            noted=self._noted,
        )


def _cause(fault: Fault) -> str:
    """The same for all who made one mistake, on whatever line."""
    cause = fault.advice or fault.found or f"{fault.code}{fault.figures}"
    return LINE_NUMBER.sub(r"\1", cause)
