"""A fault: one thing that is wrong with a learner's code, in a verdict or on a canvas."""

import textwrap
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import Any, NamedTuple

from sandlab.support.pictures import Figure, Tile, figures_text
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
    calls: Sequence[tuple[str, str]] = ()  # the places and lines that led to `place`, first first
    mend: str = ""  # where an edit that we tried was enough
    number: int | None = None  # of the line that this points at, in the task's cell or the file
    is_fleeting: bool = False  # the machine may be the cause, so it is never cached

    @classmethod
    def from_json(cls, values: list[Any]) -> "Fault":
        fault = cls(*values)
        figures = [Figure(title, _tiles(content), below) for title, content, below in fault.figures]
        calls = tuple((place, line) for place, line in fault.calls)
        return fault._replace(status=Status(fault.status), figures=figures, calls=calls)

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
            self.found,
            "\n".join(f"{at}\n{textwrap.indent(line, '    ')}" for at, line in self.chain()),
            self.where_to_look and f"Where to look: {self.where_to_look}",
        ]
        return "\n\n".join(filter(None, blocks))

    def html(self) -> str:
        return macros("support/fault.html").fault(self)


def _tiles(content: Any) -> Any:
    if isinstance(content, str):
        return content
    return [[Tile(letter, tuple(color), mark) for letter, color, mark in row] for row in content]
