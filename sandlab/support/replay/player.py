"""A replay as HTML that needs no script.

Each step is a radio button. Each piece of the picture is written once, with the names of the
steps that show it or light it up, and the style sheet does the rest.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from itertools import zip_longest

from sandlab.support.pictures import Tiles
from sandlab.support.replay.steps import Listing, NoteKind, Replay, ReplayStep
from sandlab.support.templates import render

COLORED_TOKENS = {
    "Keyword": "k",
    "Operator.Word": "k",
    "String": "s",
    "Number": "n",
    "Comment": "c",
}


class Pieces:
    """Which steps show each piece, and which light it up."""

    def __init__(self) -> None:
        self._classes: dict[str, dict[Hashable, list[str]]] = defaultdict(dict)

    def add(self, kind: str, keys: Iterable[Hashable], name: str) -> None:
        for key in keys:
            self._classes[kind].setdefault(key, []).append(name)

    def of(self, kind: str) -> dict[Hashable, str]:
        return {key: " ".join(names) for key, names in self._classes[kind].items()}


def replay_html(replay: Replay) -> str:
    pieces = Pieces()
    board = None
    for name, step in _named_steps(replay):
        shown, lit = f"s{name}", f"l{name}"
        pieces.add("listing", [step.listing], shown)
        pieces.add("calls", [step.calls], shown)
        pieces.add("line", [(step.listing, step.line)], lit)
        pieces.add("notes", [tuple(step.notes)], shown)
        pieces.add("variable", [(step.listing, number) for number in step.variables], shown)
        pieces.add("variable", [(step.listing, number) for number in step.changed], lit)
        pieces.add("board", [step.board], shown)
        pieces.add("tags", [_tags(step)], shown)
        for kind in [n.kind for n in step.notes if n.kind in (NoteKind.ROLL, NoteKind.ERROR)][-1:]:
            pieces.add("mark", [name], kind)
        if board is not None and step.board not in (None, board):
            pieces.add("change", _changes(replay.boards[board], replay.boards[step.board]), shown)
            pieces.add("busy", [name], "busy")
        board = step.board
    return render(
        "support/replay/player.html",
        replay=replay,
        pieces=pieces,
        variables=_variables_in_order(replay),
        tallest=max(_rows(replay, step) for _, step in _named_steps(replay)),
        colored=_colored,
    )


def _named_steps(replay: Replay) -> Iterator[tuple[str, ReplayStep]]:
    for turn_number, turn in enumerate(replay.turns):
        for number, step in enumerate(turn.steps):
            yield f"{turn_number}-{number}", step


def _rows(replay: Replay, step: ReplayStep) -> int:
    lines = [] if step.listing is None else replay.listings[step.listing].lines
    return len(lines) + len(step.variables)


def _tags(step: ReplayStep) -> tuple[tuple[str, int, int], ...]:
    """One for each cell, whatever number of names it has."""
    names = {(row, column): name for name, row, column in reversed(step.tags)}
    return tuple((name, *cell) for cell, name in names.items())


def _changes(before: Tiles, after: Tiles) -> Iterator[tuple[int, int]]:
    for row, (old, new) in enumerate(zip(before, after, strict=False)):
        yield from ((row, n) for n, (a, b) in enumerate(zip_longest(old, new)) if b and a != b)


def _variables_in_order(replay: Replay) -> list[tuple[int | None, int]]:
    """Each listing's variables, sorted so that a name keeps its row as its value changes."""
    used = [(step.listing, n) for _, step in _named_steps(replay) for n in step.variables]
    rows: dict[tuple[int | None, str], int] = {}
    for listing, number in used:
        rows.setdefault((listing, replay.variables[number][0]), len(rows))
    return sorted(dict.fromkeys(used), key=lambda v: rows[v[0], replay.variables[v[1]][0]])


def _colored(listing: Listing) -> Iterator[tuple[int, int, list[tuple[str, str]]]]:
    """Each line's number, its indent, and its tokens with their classes."""
    from pygments.lexers.python import PythonLexer  # Only now: checking shows nothing.

    tokens = PythonLexer(stripnl=False).get_tokens(
        "\n".join(text.lstrip() for _, text in listing.lines)
    )
    lines: list[list[tuple[str, str]]] = [[]]
    for token, text in tokens:
        color = next((c for kind, c in COLORED_TOKENS.items() if kind in str(token)), "")
        first, *more = text.split("\n")
        lines[-1].append((color, first))
        lines += [[(color, part)] for part in more]
    for (number, text), colored in zip(listing.lines, lines, strict=False):
        yield number, len(text) - len(text.lstrip()), colored
