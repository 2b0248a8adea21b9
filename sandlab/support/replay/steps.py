"""A replay as plain data: the steps of one run, and what could be seen after each."""

from enum import StrEnum, auto
from typing import NamedTuple

from sandlab.support.pictures import Tiles


class NoteKind(StrEnum):
    PLAIN = auto()
    ROLL = auto()
    PRINT = auto()
    ERROR = auto()
    SKIP = auto()
    END = auto()


class Note(NamedTuple):
    kind: NoteKind
    text: str


class Listing(NamedTuple):
    """The source of one function."""

    place: str
    lines: list[tuple[int, str]]


class Tag(NamedTuple):
    """A variable that holds one of the board's cells."""

    name: str
    row: int
    column: int


class ReplayStep(NamedTuple):
    """One line, just after it ran. Steps share the replay's listings, variables and boards."""

    listing: int | None
    line: int  # 0: no line is marked
    calls: str  # the functions that led here
    notes: list[Note]
    variables: list[int]
    changed: list[int]
    board: int | None
    tags: list[Tag]


class Turn(NamedTuple):
    title: str
    steps: list[ReplayStep]


class Replay(NamedTuple):
    about: str
    turns: list[Turn]  # a verdict's replay has only one
    listings: list[Listing]
    variables: list[tuple[str, str]]
    boards: list[Tiles]

    def text(self) -> str:
        lines = [self.about] if self.about else []
        for turn in self.turns:
            lines += ["", turn.title] if turn.title else []
            lines += [line for step in turn.steps for line in self._step_text(step)]
        return "\n".join(lines).strip("\n")

    def _step_text(self, step: ReplayStep) -> list[str]:
        before = [f"     ({note.text})" for note in step.notes if note.kind == NoteKind.SKIP]
        facts = []
        for kind, text in step.notes:
            if kind not in (NoteKind.SKIP, NoteKind.PLAIN):
                facts.append(f"It prints: {text}" if kind == NoteKind.PRINT else text)
        facts += [" = ".join(self.variables[number]) for number in step.changed]
        if step.listing is None or (step.notes[-1:] and step.notes[-1].kind == NoteKind.END):
            return before + facts
        source = dict(self.listings[step.listing].lines).get(step.line, "")
        return [*before, f"{step.line:>3}  {source}", *(f"        → {fact}" for fact in facts)]
