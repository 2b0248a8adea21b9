"""Keeps a program out of the checker: what reaches for it, or alters it, is an incident."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from sandlab.checker.incidents import MEDDLED, MEDDLING, incident_name
from sandlab.checker.reaching import reaching_lines
from sandlab.checker.seal import current_seal
from sandlab.checker.steps import Result, Steps, task_of
from sandlab.checker.track import Track
from sandlab.program.cells import Cell
from sandlab.program.loading import placed
from sandlab.support.objects import patched


@contextmanager
def checker_off_limits(
    track: Track, cells: Sequence[Cell], readable: Sequence[Cell], steps: Steps
) -> Iterator[None]:
    """`readable` are the cells without any definition that Python cannot read."""
    for cell in readable:
        for task, line in reaching_lines(track, cell).items():
            name = incident_name(cells, MEDDLING, task)
            if name not in steps.known:
                steps.record(name, Result(placed((cell, line), MEDDLED)))
    with suppress(Exception, SystemExit):  # The first step will meet that again, and tell it.
        track.checks  # noqa: B018 (They are loaded now, to be sealed too.)
    seal = current_seal()
    cleared: set[str] = set()  # A statement is run at every loading, and looked into once.

    def look_into(step: str) -> None:
        if step not in cleared and not seal.is_whole():
            seal.mend()
            steps.record(incident_name(cells, MEDDLING, task_of(step)), Result(MEDDLED))
            steps.record(step, Result(MEDDLED))
        cleared.add(step)

    try:
        with patched([(steps, "after_each", look_into)]):
            yield
    finally:
        if not seal.is_whole():
            seal.mend()
