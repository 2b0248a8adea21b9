"""Work that a worker does ahead of a check, so that this check and later ones find it cached.

None of it runs a learner's code.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache

from sandlab.checker.blame import SESSIONS, exam_conditions
from sandlab.checker.cases import Case
from sandlab.checker.later_work import later_parts, sample_of
from sandlab.checker.seal import seal_ahead
from sandlab.checker.sessions.rounds import rounds
from sandlab.checker.stand_ins import model_program, model_to_compare_with
from sandlab.checker.track import Track
from sandlab.checker.trial import ONE_POINT, Setting, Trial, do_nothing
from sandlab.program.assembly import assemble
from sandlab.program.cells import WHOLE_FILE, Cell


def prepare(track: Track, cells: Sequence[Cell], last: int | None) -> None:
    written = {cell.task for cell in cells}
    for task in track.required_up_to(last):
        if written & {task.number, WHOLE_FILE}:
            prepare_task(track, task.number)
    if last is not None:  # A notebook sends the same cells again and again.
        assemble(track.required_cells(cells), track.names)
    seal_ahead()


class ModelTrial(Trial):
    """Goes through a part's check only to work out the model's odds."""

    def compare(self, cases: Iterable[Case], slack: Fraction = ONE_POINT, new: str = "") -> None:
        for case in cases:
            self.comparison(case, slack)


@cache
def prepare_task(track: Track, number: int) -> None:
    task = track.task(number)
    with exam_conditions(track):
        for part in task.parts:
            with suppress(Exception, SystemExit):  # A check that is broken says so when it is run.
                yours, model = model_program(track, number), model_to_compare_with(track, number)
                ModelTrial(Setting(track, number, part), yours, model, lambda: None).run()
        for part in later_parts(track, task):
            sample_of(track, part)
        with suppress(Exception):
            rounds(Setting(track, number, SESSIONS), track.written_in(task), do_nothing)
