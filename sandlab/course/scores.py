"""From verdicts to points. The notebook, the grader and the autograder all count with this."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sandlab.checker.track import Task, Track
from sandlab.checker.verdicts import Verdict
from sandlab.course.settings import Settings
from sandlab.support.faults import Status

Verdicts = Mapping[str, Sequence[Verdict]]  # by the track's name


class Mark(NamedTuple):
    track: Track
    task: Task
    verdict: Verdict
    worth: float

    @property
    def earned(self) -> float:
        return self.worth if self.verdict.status == Status.PASSED else 0


def marks(settings: Settings, verdicts: Verdicts) -> list[Mark]:
    return [
        Mark(track, task, _best(task, verdicts.get(track.name, [])), settings.worth(track, task))
        for track, task in settings.graded()
    ]


def _best(task: Task, verdicts: Sequence[Verdict]) -> Verdict:
    """An optional task can have many cells, and one that passes is enough."""
    own = [verdict for verdict in verdicts if verdict.task == task.number]
    passed = [verdict for verdict in own if verdict.status == Status.PASSED]
    return [*passed, *own, Verdict(task.number, task.title, Status.NOT_STARTED)][0]


def score(marks: Sequence[Mark]) -> float:
    return math.fsum(mark.earned for mark in marks)


def max_score(marks: Sequence[Mark]) -> float:
    return math.fsum(mark.worth for mark in marks)


def points_text(points: float) -> str:
    return f"{points:.10g}"


def score_text(marks: Sequence[Mark]) -> str:
    return f"{points_text(score(marks))} of {points_text(max_score(marks))}"
