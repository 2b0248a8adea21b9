"""What the checker found, and how it reads as text and as HTML."""

import textwrap
from collections.abc import Sequence
from enum import StrEnum, auto
from html import escape
from typing import Any, NamedTuple

from sandlab import crashes
from sandlab.course.cells import Cell
from sandlab.course.tasks import Track
from sandlab.guard import TookTooLong
from sandlab.pictures import Figure, Tile, code_html, figures_html, figures_text, prose_html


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


class Look(NamedTuple):
    sign: str
    words: str
    color: str


LOOKS = {
    Status.PASSED: Look("✓", "passed", "#2e9e4f"),
    Status.FAILED: Look("✗", "not yet", "#e07b00"),
    Status.CRASHED: Look("✗", "crashed", "#d93f3f"),
    Status.TIMED_OUT: Look("✗", "timed out", "#d93f3f"),
    Status.NOT_STARTED: Look("○", "not started", "#8a8a8a"),
    Status.BLOCKED: Look("!", "could not be checked", "#8d5fd3"),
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


def _tiles(content: Any) -> Any:
    if isinstance(content, str):
        return content
    return [[Tile(letter, tuple(color), mark) for letter, color, mark in row] for row in content]


def crash_fault(error: BaseException) -> Fault:
    crash = crashes.describe(error)
    status = Status.TIMED_OUT if isinstance(error, TookTooLong) else Status.CRASHED
    return Fault(status, found=crash.cause, place=crash.place, line=crash.line)


def our_fault(detail: str) -> Fault:
    found = "This is a fault in sandlab, not in your code. Please show it to your teacher."
    return Fault(Status.BLOCKED, tried=found, code=detail)


def syntax_fault(cell: Cell, error: SyntaxError) -> Fault:
    number = min(max(error.lineno or 1, 1), len(cell.lines))
    line = cell.lines[number - 1].rstrip()
    pointer = " " * (min(error.offset or 1, len(line) + 1) - 1) + "^"
    return Fault(
        Status.CRASHED,
        found=f"Python cannot read this. {type(error).__name__}: {error.msg}",
        place=f"{cell.label}, line {number}",
        line=f"{crashes.clipped(line)}\n{pointer[: crashes.LONGEST]}",
    )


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
        return f"Task {self.task}, {self.title}: {LOOKS[self.status].words}."

    @property
    def message(self) -> str:
        """All but the headline, as plain text."""
        return "\n\n".join([*(fault_text(self.fault) if self.fault else []), *self.notes])

    def text(self) -> str:
        return f"{self.headline}\n{textwrap.indent(self.message, '    ')}".rstrip()

    def html(self, extra: str = "") -> str:
        body = fault_html(self.fault) if self.fault else ""
        notes = "".join(paragraph(note) for note in self.notes)
        return card(self.status, self.headline, body + notes + extra)


def tally(track: Track, verdicts: Sequence[Verdict]) -> str:
    required = [verdict for verdict in verdicts if not track.task(verdict.task).optional]
    passed = sum(verdict.status == Status.PASSED for verdict in required)
    return f"{track.title}: {passed} of {len(required)} tasks passed."


def fault_text(fault: Fault) -> list[str]:
    blocks = [
        fault.tried,
        textwrap.indent(fault.code, "    "),
        figures_text(fault.figures),
        fault.found,
        fault.place and f"At {fault.place}:\n{textwrap.indent(fault.line, '    ')}",
        fault.advice and f"Where to look: {fault.advice}",
    ]
    return [block for block in blocks if block]


def fault_html(fault: Fault) -> str:
    blocks = [
        fault.tried and paragraph(fault.tried),
        fault.code and code_html(fault.code),
        figures_html(fault.figures) if fault.figures else "",
        fault.found and paragraph(fault.found),
        fault.place and paragraph(f"At {fault.place}:") + code_html(fault.line),
        fault.advice and paragraph(fault.advice, lead="Where to look:"),
    ]
    return "".join(blocks)


def paragraph(text: str, lead: str = "") -> str:
    start = f"<b>{escape(lead)}</b> " if lead else ""
    return f'<div style="margin:6px 0;white-space:pre-line">{start}{prose_html(text)}</div>'


def card(status: Status, headline: str, body: str) -> str:
    sign, _, color = LOOKS[status]
    return (
        f'<div class="sandlab-verdict tex2jax_ignore mathjax_ignore" style="max-width:760px;'
        f'padding:8px 14px;border-left:5px solid {color};background-color:rgba(128,128,128,0.07)">'
        f'<div style="font-weight:600;font-size:1.1em"><span style="color:{color}">{sign}</span> '
        f"{escape(headline)}</div>{body}</div>"
    )
