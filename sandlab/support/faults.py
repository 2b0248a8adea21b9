"""A fault: one thing that is wrong with a learner's code, in a verdict or on a canvas."""

import textwrap
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple

from sandlab.support.pictures import Figure, figures_text
from sandlab.support.records import rebuilt
from sandlab.support.replay.chances import Fork, OutcomeRow, outcomes_text, tree_text
from sandlab.support.replay.player import replay_html
from sandlab.support.replay.steps import Replay
from sandlab.support.templates import macros


class Status(StrEnum):
    PASSED = auto()
    FAILED = auto()
    CRASHED = auto()
    TIMED_OUT = auto()
    NOT_STARTED = auto()
    BLOCKED = auto()

    @property
    def is_wrong(self) -> bool:
        return self not in (Status.PASSED, Status.NOT_STARTED)

    @property
    def badge(self) -> "Badge":
        return BADGES[self]


class Badge(NamedTuple):
    sign: str
    words: str
    color: str


BADGES = {
    Status.PASSED: Badge("✓", "passed", "#2e9e4f"),
    Status.FAILED: Badge("✗", "not yet", "#e07b00"),
    Status.CRASHED: Badge("✗", "crashed", "#d93f3f"),
    Status.TIMED_OUT: Badge("✗", "timed out", "#d93f3f"),
    Status.NOT_STARTED: Badge("○", "not started", "#8a8a8a"),
    Status.BLOCKED: Badge("!", "could not be checked", "#8d5fd3"),
}


class Fault(NamedTuple):
    """One thing that is wrong."""

    status: Status
    tried: str = ""
    code: str = ""
    figures: Sequence[Figure] = ()
    found: str = ""
    place: str = ""
    line: str = ""
    advice: str = ""
    stops_work: bool = False  # a hang or the like, which later checks must not meet again
    calls: tuple[tuple[str, str], ...] = ()  # the places and lines that led to `place`, in order
    mend: str = ""  # where an edit that we tried was enough
    number: int | None = None  # of the line that this points at, in the task's cell or the file
    is_fleeting: bool = False  # the machine may be the cause, so it is never cached
    outcomes: Sequence[OutcomeRow] = ()  # where only the odds are off
    rolls: Fork | None = None
    printed: str = ""  # by the failing case
    replay: Replay | None = None

    @classmethod
    def from_json(cls, values: list[Any]) -> "Fault":
        return rebuilt(cls, values)

    def impersonal(self) -> "Fault":
        """Without what only its author needs, to stand as an example for others."""
        return self._replace(rolls=None, printed="", replay=None)

    @property
    def where_to_look(self) -> str:
        return "\n".join(filter(None, [self.advice, self.mend]))

    def chain(self) -> list[tuple[str, str]]:
        """A heading and a line of code for each call, down to the one that went wrong."""
        calls = enumerate([*self.calls, (self.place, self.line)] if self.place else [])
        return [(f"{'which led to' if n else 'At'} {at}:", line) for n, (at, line) in calls]

    def text(self) -> str:
        blocks = [
            self.tried,
            textwrap.indent(self.code, "    "),
            figures_text(self.figures),
            outcomes_text(self.outcomes),
            self.rolls and tree_text(self.rolls),
            self.found,
            "\n".join(f"{at}\n{textwrap.indent(line, '    ')}" for at, line in self.chain()),
            self.printed and f"Your code printed:\n{textwrap.indent(self.printed, '    ')}",
            self.where_to_look and f"Where to look: {self.where_to_look}",
        ]
        return "\n\n".join(filter(None, blocks))

    def replay_html(self) -> str:
        return replay_html(self.replay) if self.replay else ""

    def html(self) -> str:
        return macros("support/fault.html").fault(self)
