"""Particles, flavors, directions and text, taken for one another. Python lets most of it pass."""

import ast
from collections.abc import Collection
from enum import Enum
from typing import Any

from sandlab.checker import Program, clipped

PARTICLE, FLAVOR, DIRECTION, TEXT = "a whole particle", "a flavor", "a direction", "text"
TO_THE_PARTICLE = (
    "The particle that lies there is `neighbors[direction]`, and `neighbors.values()` gives all "
    "four."
)
WHOLE_PARTICLE = "A particle has a flavor: compare that."
EQUALITIES = ast.Eq | ast.NotEq | ast.Is | ast.IsNot
MOST_MEMBERS = 20  # of a list that is searched


def never_equal(line: int, one: str, other: str, cure: str) -> str:
    return f"Line {line} compares {one} with {other}, and those are never equal. {cure}".strip()


class MixUps:
    """Hears a cell's comparisons, and keeps those whose two sides were never of one kind."""

    def __init__(self, program: Program) -> None:
        self._particle = program["Particle"]
        self._enums = {FLAVOR: "ParticleFlavor", DIRECTION: "Direction"}
        self._members = {
            kind: program.space[name].__members__ for kind, name in self._enums.items()
        }
        self._said: dict[ast.Compare, str] = {}  # Empty once it has been seen to make sense.

    def remarks(self) -> list[str]:
        in_order = sorted(self._said, key=lambda node: node.lineno)
        return [*dict.fromkeys(filter(None, map(self._said.get, in_order)))]

    def hear(self, node: ast.Compare, left: Any, right: Any) -> None:
        if self._said.get(node) == "":
            return
        is_search = isinstance(node.ops[0], ast.In | ast.NotIn) and not isinstance(right, str)
        if is_search and isinstance(right, Collection) and len(right) <= MOST_MEMBERS:
            others = list(right)
        else:
            others = [right] if isinstance(node.ops[0], EQUALITIES) else [None]
        if others:
            sentences = [self._sentence(node.lineno, left, other) for other in others]
            self._said[node] = sentences[0] if all(sentences) else ""

    def kind(self, value: Any) -> str:
        if isinstance(value, self._particle):
            return PARTICLE
        if isinstance(value, Enum | str):  # The member of a StrEnum is equal to some text.
            kinds = (kind for kind, members in self._members.items() if value in members.values())
            return next(kinds, "" if isinstance(value, Enum) else TEXT)
        return ""

    def _sentence(self, line: int, left: Any, right: Any) -> str:
        sides = {self.kind(one): one for one in (left, right)}
        if len(sides) == 1 or "" in sides or type(left) is type(right) is str or left == right:
            return ""
        one, other = (kind for kind in (PARTICLE, DIRECTION, FLAVOR, TEXT) if kind in sides)
        cure = WHOLE_PARTICLE if one == PARTICLE else TO_THE_PARTICLE * (one == DIRECTION)
        if other == DIRECTION:
            cure = TO_THE_PARTICLE
        if other == TEXT:
            other, name = f"the text `{clipped(repr(sides[TEXT]))}`", sides[TEXT].upper()
            if name in self._members.get(one, ()):
                cure = f"Write `{self._enums[one]}.{name}`."
        return never_equal(line, one, other, cure)
