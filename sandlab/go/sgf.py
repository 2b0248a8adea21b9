"""Opening and saving SGF records. sgfmill does the parsing, and is loaded on first use."""

import codecs
import math
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from sandlab.go.board import MOST_SIZE
from sandlab.go.game import Game
from sandlab.go.steps import Step
from sandlab.go.stones import BLACK, EMPTY, WHITE, Point
from sandlab.support import files

MOST_BYTES = 2_000_000
MOST_STEPS = 5_000
MOST_SETUP = 10_000
COLORS = {"b": BLACK, "w": WHITE}
SETUP = {"AB": BLACK, "AW": WHITE, "AE": EMPTY}
INFO = ["PB", "PW", "BR", "WR", "RE", "GN", "GC", "EV", "RO", "DT", "PC", "RU", "SO", "AN", "CP"]
# Records that name one of these character sets often use its larger successor.
SUPERSETS = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}


def load_sgf(path: str | os.PathLike[str]) -> Game:
    """The first game in the file, played to the end of its main line."""
    path = Path(path)
    data = files.read_bytes(path, MOST_BYTES)
    try:
        return _replayed(_main_line(_as_utf8(data)))
    except ValueError as error:
        raise ValueError(f"Cannot open {path.name}: {error}") from None


def _as_utf8(data: bytes) -> bytes:
    """Decode before parsing: in Shift JIS, half of a character can look like a `]`."""
    named = re.search(rb"\bCA\s*\[\s*([\w.:-]{1,40})\s*\]", data)
    declared = None
    # Valid UTF-8 is never an accident, whatever an editor has left in CA.
    if named and data.decode(errors="ignore").encode() != data:
        with suppress(LookupError):
            name = codecs.lookup(named[1].decode()).name
            declared = None if name.startswith("utf") else SUPERSETS.get(name, name)
    return files.decode(data, declared).encode(errors="replace")


def _main_line(data: bytes) -> list[Any]:
    from sgfmill import sgf, sgf_grammar

    try:
        tree = sgf_grammar.parse_sgf_game(data)
    except ValueError as error:
        reasons = {
            "no SGF data found": "it is not an SGF record, which begins with `(;`.",
            "unexpected end of SGF data": "it is cut short, or damaged part of the way through.",
        }
        raise ValueError(reasons.get(str(error), f"it is damaged ({error}).")) from None
    root = tree.sequence[0]
    kind, size = (root.get(key, [b""])[0].decode().strip() for key in ("GM", "SZ"))
    if kind not in ("", "1"):
        raise ValueError(f"it is a record of another game (GM[{kind[:20]}]), not of Go.")
    sides = {side.strip() for side in (size or "19").split(":")}
    if len(sides) > 1 or not sides <= set(map(str, range(1, MOST_SIZE + 1))):
        raise ValueError(f"its board size is {size[:20]}. Ours are square, from 1 to {MOST_SIZE}.")
    root["SZ"] = [sides.pop().encode()]
    record = sgf.Sgf_game.from_coarse_game_tree(tree, override_encoding="UTF-8")
    nodes = list(record.main_sequence_iter())
    if len(nodes) > MOST_STEPS:
        raise ValueError(f"its main line is longer than the limit of {MOST_STEPS:,} nodes.")
    if any(node.has_property("") for node in nodes):  # sgfmill drops small letters from a name.
        raise ValueError("a property's name is in small letters. SGF writes `B[dd]`, not `b[dd]`.")
    if sum(len(n.get_raw_property_map().get(key, ())) for n in nodes for key in SETUP) > MOST_SETUP:
        raise ValueError(f"it has more set-up stones than the limit of {MOST_SETUP:,}.")
    return nodes


def _replayed(nodes: list[Any]) -> Game:
    root = nodes[0]
    game = Game(root.get_size(), _komi(root))
    game.info = {key: _text(root, key) for key in INFO if root.has_property(key)}
    for number, node in enumerate(nodes, start=1):
        try:
            for step in _steps(node, is_root=node is root):
                game.replay(step)
        except ValueError:
            raise ValueError(f"node {number} does not name a point on the board.") from None
    return game


def _text(node: Any, key: str) -> str:
    """Empty if it is missing. Some programs write a comment twice, which sgfmill would refuse."""
    from sgfmill.sgf_grammar import text_value

    values = node.get_raw_property_map().get(key, [])
    return "\n".join(text_value(value).decode() for value in values)


def _komi(root: Any) -> float:
    text = _text(root, "KM").strip()
    with suppress(ValueError):
        if math.isfinite(komi := float(text.replace(",", ".") or 0)):
            return komi
    raise ValueError(f"its komi, {text[:20]!r}, is not a number.")


def _steps(node: Any, is_root: bool) -> Iterator[Step]:
    size = node.get_size()
    black, white, empty = node.get_setup_stones()
    stones = dict.fromkeys(empty, EMPTY) | dict.fromkeys(black, BLACK) | dict.fromkeys(white, WHITE)
    setup = tuple(sorted((_flipped(point, size), color) for point, color in stones.items()))
    next_turn = WHITE if is_root and len(black) > 1 and not white else EMPTY  # after a handicap
    next_turn = COLORS.get(_text(node, "PL").strip().lower(), next_turn)
    comment = _text(node, "C")
    movers = [letter for letter in COLORS if node.has_property(letter.upper())]
    if not movers and (setup or comment or next_turn):
        yield Step(setup=setup, comment=comment, next_turn=next_turn)
    for letter in movers:
        point = node.get(letter.upper())
        yield Step(COLORS[letter], point and _flipped(point, size), setup, comment)
        setup, comment = (), ""


def _flipped(point: Point, size: int) -> Point:
    """sgfmill counts rows from the bottom."""
    return size - 1 - point[0], point[1]


def save_sgf(game: Game, path: str | os.PathLike[str]) -> None:
    """Write the game's steps, comments and `info`, as FF[4] in UTF-8."""
    from sgfmill import sgf

    size = game.board.size
    letters = {color: letter for letter, color in COLORS.items()}
    record = sgf.Sgf_game(size)
    node = record.get_root()
    for key, value in {"KM": game.komi, **game.info}.items():
        node.set(key, value)
    for number, step in enumerate(game.steps):
        if number or step.color != EMPTY:
            node = node.new_child()
        for key, color in SETUP.items():
            if points := {_flipped(point, size) for point, held in step.setup if held == color}:
                node.set(key, points)
        if step.color != EMPTY:
            node.set_move(letters[step.color], step.point and _flipped(step.point, size))
        if step.next_turn:
            node.set("PL", letters[step.next_turn])
        if step.comment:
            node.set("C", step.comment)
    with files.replacing(Path(path)) as draft:
        draft.write_bytes(record.serialise())
