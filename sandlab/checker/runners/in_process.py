"""Checking in the caller's own process, for where there can be no other, as in a browser.

Time and printing are limited as usual. Memory is not, and `os._exit` ends the caller too.
"""

import sys
import warnings
from collections.abc import Sequence

from sandlab.checker.blame import Examiner
from sandlab.checker.steps import Known, Steps
from sandlab.checker.track import Track
from sandlab.checker.verdicts import Verdict
from sandlab.program.cells import Cell


class InProcessRunner:
    def check(
        self,
        track: Track,
        cells: Sequence[Cell],
        last: int | None = None,
        known: Known | None = None,
    ) -> list[Verdict]:
        # The notebook's own copy of the learner's program has the same module names.
        names = [track.module, track.second_module]
        theirs = {name: sys.modules[name] for name in names if name in sys.modules}
        try:
            with warnings.catch_warnings(action="ignore"):
                return Examiner(track, cells, Steps({} if known is None else known)).verdicts(last)
        finally:
            for name in names:
                sys.modules.pop(name, None)
            sys.modules.update(theirs)
