"""The states that have been met, and the decision tables that have been learned."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

import numpy as np

from sandlab.sand.turbo import layout
from sandlab.sand.turbo.layout import CUTS, DICE, FLAVOR, KIND_BITS, ROLL_END, STATE, UNKNOWN, WRITE
from sandlab.sand.turbo.probe import State
from sandlab.sand.turbo.purity import Unfaithful

MOST_CASES = 100_000
MOST_WORDS = 8_000_000


class States:
    """Numbers for flavors and states. Off the grid lies a wall, with a flavor number of its own."""

    def __init__(self, flavors: list[Enum], wall: State) -> None:
        if len(flavors) > layout.MOST_FLAVORS:
            raise Unfaithful(f"it has more than {layout.MOST_FLAVORS} flavors")
        self.flavors = [*flavors, wall[0]]
        self.wall_flavor = len(flavors)
        self.all: list[State] = [wall, wall]  # No cell is 0, which means UNKNOWN.
        self.wall = 1 << layout.FLAVOR_BITS | self.wall_flavor
        self.cells: dict[tuple[Any, ...], int] = {}  # by the flavor's id, as enums hash slowly

    def cell(self, state: State) -> int:
        flavor, lifespan = state[:2]
        if not isinstance(flavor, Enum) or flavor not in self.flavors:
            raise Unfaithful("a particle has something for its flavor that is not a known flavor")
        if type(lifespan) is not int:
            raise Unfaithful("a particle's lifespan is not a whole number")
        # 1, 1.0 and True are equal, but `repr` tells them apart.
        if (key := (id(flavor), lifespan, *map(repr, state[2:]))) not in self.cells:
            if len(self.all) == layout.MOST_STATES:
                what = "different states" if state[2:] else "lifespans"
                raise Unfaithful(f"its particles have over {layout.MOST_STATES - 2:,} {what}")
            self.cells[key] = len(self.all) << layout.FLAVOR_BITS | self.flavors.index(flavor)
            self.all.append(state)
        return self.cells[key]

    def __getitem__(self, cell: int) -> State:
        return self.all[cell >> layout.FLAVOR_BITS]


class Decision(NamedTuple):
    """One thing that a rule asked, and all the answers that would have sent it the same way."""

    question: tuple[Any, ...]  # the node's kind, and its first numbers
    answers: Any  # flavor numbers, one digit, or the two ends of a range of rolls


Write = tuple[int, int, int, int]


@dataclass(slots=True)
class _Node:
    question: tuple[int, ...]
    places: list[int]  # one, except for a roll with many ranges
    links: dict[Any, int] = field(default_factory=dict)


class Tables:
    def __init__(self, flavors: int) -> None:
        self.words = np.zeros(1 << 14, dtype=np.int32)  # It begins with a link for each flavor.
        self._used = self._flavors = flavors
        self._cases = 0
        self._nodes: dict[int, _Node] = {}
        self._answers: dict[tuple[Write, ...], int] = {(): layout.NOTHING}

    def add(self, flavor: int, decisions: Sequence[Decision], writes: tuple[Write, ...]) -> None:
        """Add one way through the rule."""
        self._cases += 1
        if self._cases > MOST_CASES:
            raise Unfaithful(f"its rules have more than {MOST_CASES:,} different cases")
        parent, answers, link = None, None, int(self.words[flavor])
        for decision in decisions:
            if link == UNKNOWN:
                link = self._new_node(decision.question)
                self._link(flavor, parent, answers, link)
            parent, answers = self._nodes.get(link), decision.answers
            if parent is None or parent.question != decision.question:
                raise Unfaithful("a rule does not always do the same in the same situation")
            link = parent.links.get(answers, UNKNOWN)
        if writes not in self._answers:
            numbers = [len(writes), *(number for write in writes for number in write)]
            self._answers[writes] = self._store(numbers, len(numbers)) << KIND_BITS | WRITE
        self._link(flavor, parent, answers, self._answers[writes])

    def _store(self, numbers: Sequence[int], size: int) -> int:
        place = self._used
        self._used += size
        if self._used > MOST_WORDS:
            raise Unfaithful(f"its tables would take more than {4 * MOST_WORDS // 10**6} MB")
        if self._used > len(self.words):
            self.words = np.concatenate([self.words, np.zeros_like(self.words)])
        self.words[place : place + len(numbers)] = numbers
        return place

    def _new_node(self, question: tuple[int, ...]) -> int:
        kind, *numbers = question
        rest = {FLAVOR: self._flavors, DICE: 2 * CUTS + 1, STATE: layout.DIGIT_MASK + 1}[kind]
        place = self._store(numbers, len(numbers) + rest)
        self._nodes[place << KIND_BITS | kind] = _Node(question, [place])
        return place << KIND_BITS | kind

    def _link(self, flavor: int, node: _Node | None, answers: Any, link: int) -> None:
        if node is None:
            self.words[flavor] = link
            return
        node.links[answers] = link
        if node.question[0] == DICE:
            self._lay_out_ranges(node)
        else:
            first = node.places[0] + len(node.question) - 1
            for answer in answers:
                self.words[first + answer] = link

    def _lay_out_ranges(self, node: _Node) -> None:
        """Neighboring ranges that lead to the same place become one."""
        ranges: list[tuple[int, int]] = []  # where each ends, and its link
        for (low, high), link in [*sorted(node.links.items()), ((ROLL_END, ROLL_END), UNKNOWN)]:
            for end, leads_to in ((low, UNKNOWN), (high, link)):
                if ranges and ranges[-1][1] == leads_to:
                    ranges[-1] = end, leads_to
                elif end > (ranges[-1][0] if ranges else 0):
                    ranges.append((end, leads_to))
        for index in range(len(ranges)):
            here, ranges = ranges[: CUTS + 1], ranges[CUTS:]
            if len(ranges) > 1:  # The last link goes on to another node, for the same roll.
                if index + 1 == len(node.places):
                    node.places.append(self._store(node.question[1:], 2 * CUTS + 2))
                here[-1] = ROLL_END, node.places[index + 1] << KIND_BITS | DICE
            ends, links = zip(*here, *[(ROLL_END, UNKNOWN)] * (CUTS + 1 - len(here)), strict=True)
            first = node.places[index] + 1
            self.words[first : first + 2 * CUTS + 1] = ends[:CUTS] + links
            if len(ranges) <= 1:
                return
