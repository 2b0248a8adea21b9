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
    """One thing that is wrong. The fields are shown in this order."""

    status: Status
    tried: str = ""
    code: str = ""
    figures: Sequence[Figure] = ()
    found: str = ""
    place: str = ""
    line: str = ""
    advice: str = ""  # the catalogue's sentence
    stops_work: bool = False  # a hang or the like, which later checks must not meet again

    @classmethod
    def from_json(cls, values: list[Any]) -> "Fault":
        fault = cls(*values)
        figures = [Figure(title, _tiles(content), below) for title, content, below in fault.figures]
        return fault._replace(status=Status(fault.status), figures=figures)

    def text(self) -> str:
        blocks = [
            self.tried,
            textwrap.indent(self.code, "    "),
            figures_text(self.figures),
            self.found,
            self.place and f"At {self.place}:\n{textwrap.indent(self.line, '    ')}",
            self.advice and f"Where to look: {self.advice}",
        ]
        return "\n\n".join(filter(None, blocks))

    def html(self) -> str:
        return macros("support/fault.html").fault(self)


def _tiles(content: Any) -> Any:
    if isinstance(content, str):
        return content
    return [[Tile(letter, tuple(color), mark) for letter, color, mark in row] for row in content]
