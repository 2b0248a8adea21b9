"""One learner's grade."""

from typing import NamedTuple

from sandlab.checker.model_guard import BORROWED
from sandlab.checker.track import Track, tasks_text
from sandlab.course import scores
from sandlab.course.settings import Settings
from sandlab.grading.submissions import Work
from sandlab.support.faults import Status


class Report(NamedTuple):
    learner: str
    marks: list[scores.Mark]
    notes: list[str]
    work: Work


def report(learner: str, work: Work, verdicts: scores.Verdicts, settings: Settings) -> Report:
    marks = scores.marks(settings, verdicts)
    notes = [note for track in settings.tracks for note in _remarks(track, marks, settings)]
    return Report(learner, marks, [*work.notes, *notes], work)


def _remarks(track: Track, marks: list[scores.Mark], settings: Settings) -> list[str]:
    """What a teacher should know, beyond that an answer is wrong."""
    tasks: dict[str, list[int]] = {}
    for mark in marks:
        fault = mark.verdict.fault
        if mark.track is not track or fault is None:
            continue
        if fault.found == BORROWED:
            remark = "uses sandlab's model answer, which earns nothing."
        elif fault.status == Status.TIMED_OUT:
            remark = "timed out."
        elif fault.status == Status.BLOCKED:
            remark = "could not be checked, through a fault in sandlab. Please grade by hand."
        elif mark.verdict.status == Status.BLOCKED or fault.stops_work:
            remark = f"{fault.found} ({fault.place})" if fault.place else fault.found
        else:
            continue
        tasks.setdefault(remark, []).append(mark.task.number)
    named = [(tasks_text(numbers), remark) for remark, numbers in tasks.items()]
    if len(settings.tracks) > 1:
        return [f"{track.title}, {which}: {remark}" for which, remark in named]
    return [f"{which.capitalize()}: {remark}" for which, remark in named]
