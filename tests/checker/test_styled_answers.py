"""Whole tracks, answered as a beginner, a middling learner and an expert would, pass."""

import pytest

from tests.programs import check_cells, every_track
from tests.styles import STYLES, styled_answers


@every_track
@pytest.mark.parametrize("style", STYLES)
def test_every_task_passes(track, style):
    verdicts = check_cells(styled_answers(track)[style], track)
    assert len(verdicts) == len(track.required)
    assert [v.text() for v in verdicts.values() if v.status != "passed"] == []
