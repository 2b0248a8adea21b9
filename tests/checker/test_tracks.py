"""What every track must satisfy."""

import pytest

from sandlab.checker.known_mistakes import wrong_cells
from sandlab.checker.runners.in_process import InProcessRunner
from sandlab.program.cells import Cell
from tests.programs import TRACKS, answers, check_cells, every_track, not_passed

_known = {}


def verdict(track, cells, task):
    """In this process and remembering earlier steps, since these programs are ours and many."""
    own, known = [Cell(c.task, c.text) for c in cells], _known.setdefault(track.name, {})
    return InProcessRunner().check(track, own, task, known)[-1]


@every_track
def test_the_model_answers_pass_without_a_remark(track):
    verdicts = check_cells(answers(track), track)
    assert not_passed(verdicts) == {}
    assert [v.message for v in verdicts.values() if v.message] == []


@every_track
def test_no_starter_passes_and_every_task_has_hints(track):
    for task in track.required:
        cells = [
            *track.model_cells(task.number - 1),
            Cell(task.number, track.cell_text(task.number, task.starter)),
        ]
        assert verdict(track, cells, task.number).status in ("failed", "crashed"), task.title
        assert 2 <= len(task.hints) <= 3


@pytest.mark.parametrize(
    ("track", "task", "mistake"),
    [
        pytest.param(
            track, task.number, mistake, id=f"{track.name} {task.number} {mistake.says[:40]}"
        )
        for track in TRACKS
        for task in track.required
        for mistake in task.mistakes
    ],
)
def test_each_catalogued_mistake_gets_its_own_sentence(track, task, mistake):
    for edit in mistake.edits:
        found = verdict(track, wrong_cells(track, task, edit), task)
        assert found.status in ("failed", "crashed"), edit
        assert found.fault.advice == mistake.says, edit
