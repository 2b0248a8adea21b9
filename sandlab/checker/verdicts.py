"""A verdict: how one task stands, and why."""

import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from sandlab.checker.track import Track
from sandlab.support.faults import Fault, Status
from sandlab.support.templates import macros


class Verdict(NamedTuple):
    task: int
    title: str
    status: Status
    fault: Fault | None = None
    notes: Sequence[str] = ()

    @classmethod
    def from_json(cls, values: list[Any]) -> "Verdict":
        task, title, status, fault, notes = values
        return cls(task, title, Status(status), fault and Fault.from_json(fault), notes)

    @property
    def headline(self) -> str:
        return f"Task {self.task}, {self.title}: {self.status.badge.words}."

    @property
    def cell_name(self) -> str:
        """An optional task's cell may have one, which ends the title."""
        return self.title.partition(" (")[2][:-1]

    @property
    def message(self) -> str:
        """All but the headline, as plain text."""
        return "\n\n".join(filter(None, [self.fault and self.fault.text(), *self.notes]))

    def text(self) -> str:
        return f"{self.headline}\n{textwrap.indent(self.message, '    ')}".rstrip()

    def html(self) -> str:
        return macros("support/fault.html").verdict(self)


def tally(track: Track, verdicts: Sequence[Verdict]) -> str:
    required = [verdict for verdict in verdicts if not track.task(verdict.task).optional]
    passed = sum(verdict.status == Status.PASSED for verdict in required)
    return f"{track.title}: {passed} of {len(required)} tasks passed."
