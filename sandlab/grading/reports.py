"""One learner's grade."""

from collections.abc import Mapping
from typing import NamedTuple

from sandlab.checker.doubts import LEFT_OUT
from sandlab.checker.incidents import MEDDLED, REFUSED
from sandlab.checker.model_guard import BORROWED
from sandlab.checker.track import Track, tasks_text
from sandlab.course import scores
from sandlab.course.settings import Settings
from sandlab.grading.attempts import Attempt, best
from sandlab.grading.submissions import Work
from sandlab.program.cells import Cell
from sandlab.support.faults import Status


class Report(NamedTuple):
    learner: str
    marks: list[scores.Mark]
    notes: list[str]
    cells: dict[Track, list[Cell]]  # what was graded


def report(
    learner: str, work: Work, tried: Mapping[Track, list[Attempt]], settings: Settings
) -> Report:
    graded = {
        track: best(own, lambda number, t=track: settings.worth(t, t.task(number)))  # type: ignore[misc]
        for track, own in tried.items()
    }
    marks = scores.marks(settings, {track.name: one.verdicts for track, one in graded.items()})
    notes = [*work.notes, *(note for attempt in graded.values() for note in attempt.notes)]
    notes += [note for track in settings.tracks for note in _remarks(track, marks, settings)]
    notes += [n for one in graded.values() for v in one.verdicts for n in v.notes if LEFT_OUT in n]
    if graded and work.unread and scores.score(marks) < scores.max_score(marks):
        notes.append(f"Not read, and it may hold more work: {', '.join(work.unread)}.")
    return Report(learner, marks, notes, {track: one.cells for track, one in graded.items()})


def _remarks(track: Track, marks: list[scores.Mark], settings: Settings) -> list[str]:
    """What a teacher should know, beyond that an answer is wrong."""
    tasks: dict[str, list[int]] = {}
    for mark in marks:
        fault = mark.verdict.fault
        for note in mark.verdict.notes:
            if mark.track is track and note.startswith(REFUSED):
                tasks.setdefault(note, []).append(mark.task.number)
        if mark.track is not track or fault is None:
            continue
        if fault.found == BORROWED:
            remark = "uses sandlab's model answer, which earns nothing."
        elif fault.found == MEDDLED.found:
            remark = "reaches into sandlab's checker, which earns nothing."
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
