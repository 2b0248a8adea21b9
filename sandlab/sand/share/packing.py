"""Laying a learned world out as the tables that Turbo's loop reads, and packing it as text."""

import base64
import json
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from itertools import chain
from typing import Any

from sandlab.sand.share.cases import Question
from sandlab.sand.share.learning import LearnedWorld
from sandlab.sand.share.states import WALL
from sandlab.sand.share.tracer import ASK
from sandlab.sand.turbo import layout
from sandlab.sand.turbo.layout import (
    CUTS,
    DICE,
    DIGIT_BITS,
    FLAVOR,
    FLAVOR_BITS,
    FLAVOR_MASK,
    ROLL_END,
    STATE,
    UNKNOWN,
)
from sandlab.sand.turbo.purity import Unfaithful
from sandlab.sand.turbo.tables import MOST_WORDS
from sandlab.support.objects import enum_name
from sandlab.support.pictures import Color

DIGITS = range(1 << DIGIT_BITS)


class PackedTables:
    """Equal nodes are stored once, and a question whose answer makes no difference is left out."""

    def __init__(self, world: LearnedWorld) -> None:
        self._states = states = world.states
        self.words = [layout.SKIP] * len(states.flavors)
        self._links: dict[tuple[int, ...], int] = {}
        for (flavor,), following in world.tree.root.links.items():
            if following is not None:
                self.words[flavor] = self._link(following)

    def _node(self, kind: int, *numbers: int) -> int:
        if (node := (kind, *numbers)) not in self._links:
            self._links[node] = len(self.words) << layout.KIND_BITS | kind
            self.words += numbers
            if len(self.words) > MOST_WORDS:
                raise Unfaithful(f"its tables would take more than {4 * MOST_WORDS // 10**6} MB")
        return self._links[node]

    def _link(self, to: Any) -> int:
        if not isinstance(to, Question):
            return self._node(layout.WRITE, len(to), *chain(*to)) if to else layout.NOTHING
        links = {answer: self._link(following) for answer, following in to.links.items()}
        if only := _only(links.values()):
            return only
        states, (kind, where, *rest) = self._states, to.asked
        if kind == DICE:
            return self._dice(where, links)
        if kind == FLAVOR:
            return self._by_flavor(where, {one: links[some] for some in links for one in some})
        if kind == ASK:
            return self._by_state(where, lambda n: links.get(states.answer(rest[0], n), UNKNOWN))
        name, test, other, others_name = rest

        @cache
        def against(value: Any) -> int:
            return self._by_state(
                where, lambda n: links.get(states.passes(n, name, test, value), UNKNOWN)
            )

        def given(number: int) -> int:
            value = states.value(number, others_name)
            return against(value) if type(value) is int else UNKNOWN

        return self._by_state(other, given)

    def _dice(self, salt: int, links: dict[tuple[int, int], int]) -> int:
        ranges: list[tuple[int, int]] = []  # where each ends, and its link
        for (_, end), link in sorted(links.items()):
            ranges[len(ranges) - (bool(ranges) and ranges[-1][1] == link) :] = [(end, link)]
        while len(ranges) > 1:  # A node holds four ranges, and is then one range of another.
            merged = []
            for at in range(0, len(ranges), CUTS + 1):
                some = ranges[at : at + CUTS + 1]
                ends, leads_to = zip(*some, *[some[-1]] * (CUTS + 1 - len(some)), strict=True)
                cuts = [ROLL_END if end == ends[-1] else end for end in ends[:CUTS]]
                merged.append(
                    (ends[-1], _only(leads_to) or self._node(DICE, salt, *cuts, *leads_to))
                )
            ranges = merged
        return ranges[0][1]

    def _by_flavor(self, offset: int, links: dict[int, int]) -> int:
        each = [links.get(flavor, UNKNOWN) for flavor in range(len(self._states.flavors))]
        return _only(each) or self._node(FLAVOR, offset, *each)

    def _by_state(self, offset: int, link_for: Callable[[int], int]) -> int:
        states = self._states
        links = {n: link for n in range(WALL, len(states.all)) if (link := link_for(n))}
        by_flavor = {states.which_flavor(n): link for n, link in links.items()}
        if all(by_flavor[states.which_flavor(n)] == link for n, link in links.items()):
            return self._by_flavor(offset, by_flavor)

        def digit(shift: int, each: list[int]) -> int:
            return _only(each) or (
                self._node(STATE, offset, shift, *each) if any(each) else UNKNOWN
            )

        lows = [
            digit(FLAVOR_BITS, [links.get(first + low, UNKNOWN) for low in DIGITS])
            for first in range(0, len(states.all), len(DIGITS))
        ]
        return digit(FLAVOR_BITS + DIGIT_BITS, lows + [UNKNOWN] * (len(DIGITS) - len(lows)))


def _only(links: Iterable[int]) -> int:
    """The one link that can be taken, if there is just one; else UNKNOWN."""
    known = set(links) - {UNKNOWN}
    return known.pop() if len(known) == 1 else UNKNOWN


def _hex(color: Color) -> str:
    return "#{:02x}{:02x}{:02x}".format(*color)


def contents(world: LearnedWorld) -> dict[str, Any]:
    """All that the page's script needs. world.js says what each part is."""
    states, grid, words = world.states, world.grid, PackedTables(world).words
    link, older = words[world.empty & FLAVOR_MASK], world.aged[world.empty >> FLAVOR_BITS]
    is_idle = link == layout.SKIP or (link == layout.NOTHING and older == world.empty)
    names = [enum_name(states.flavors[cell & FLAVOR_MASK]) for cell in states.all_cells]
    return {
        "width": grid.width,
        "height": grid.height,
        "margin": world.study.margin,
        "table": words,
        "empty": world.empty,
        "idle": world.empty if is_idle else 0,
        "cells": states.all_cells,
        "aged": world.aged,
        "colors": list(map(_hex, world.colors)),
        "distinctColors": [_hex(world.palette.get(name, (0, 0, 0))) for name in names],
        "reach": world.brushes.reach,
        "dabs": world.dabs,
        "scene": (grid.inside() >> FLAVOR_BITS).ravel().tolist(),
    }


def packed(world: LearnedWorld) -> str:
    text = json.dumps(contents(world), separators=(",", ":"))
    return base64.b64encode(zlib.compress(text.encode())).decode()
