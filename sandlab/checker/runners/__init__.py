"""Where checking runs. The checker itself does not know."""

from collections.abc import Sequence
from typing import Protocol

from sandlab.checker.steps import Known
from sandlab.checker.track import Track
from sandlab.checker.verdicts import Verdict
from sandlab.program.cells import Cell

ONLY_LOAD = 0  # as `last`: check no task, only find the statements that are unsafe to run


class Runner(Protocol):
    def check(
        self,
        track: Track,
        cells: Sequence[Cell],
        last: int | None = None,
        known: Known | None = None,
    ) -> list[Verdict]:
        """A verdict for each task up to `last`, and for each optional cell. It adds to `known`."""
