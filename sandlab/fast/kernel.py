"""The one compiled loop. It knows no rule: it only follows the tables."""

from typing import Any

import numpy as np
from numba import njit

from sandlab.fast.layout import (
    DICE,
    DIGIT_MASK,
    FLAVOR,
    FLAVOR_BITS,
    FLAVOR_MASK,
    KIND_BITS,
    KIND_MASK,
    NOTHING,
    ROLL_BITS,
    SKIP,
    STATE,
    UNKNOWN,
)

FINISHED, NEEDS_RULE, NEEDS_AGEING = range(3)

# Unsigned indexes spare Numba its test for negative ones.
u64 = np.uint64


@njit("int64(int64, int64)", cache=True, inline="always")
def roll(key: int, salt: int) -> Any:
    """SplitMix64. Having no state, it gives one seed one world, whatever has been learned."""
    z = (u64(key) + (u64(salt) << u64(54))) * u64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return np.int64(z >> u64(64 - ROLL_BITS))


@njit(
    "UniTuple(int64, 2)(int32[::1], int32[::1], int32[::1], int32[::1], int64, int64, int64, "
    "int64, int64, int64)",
    cache=True,
)
def sweep(
    cells: Any,
    table: Any,
    aged: Any,
    spare: Any,
    start: int,
    end: int,
    height: int,
    stride: int,
    key: int,
    idle: int,
) -> tuple[int, int]:
    """Take turns from `start` until a case is not in the tables. Returns why, and where."""
    while start < end:
        top = end - (end - start - 1) // stride * stride
        for here in range(max(start, top - height), top):
            cell = cells[u64(here)]
            if cell == idle:
                continue
            link = table[u64(cell & FLAVOR_MASK)]
            while link > SKIP:
                node = u64(link >> KIND_BITS)
                kind = link & KIND_MASK
                if kind == FLAVOR:
                    flavor = cells[u64(here + table[node])] & FLAVOR_MASK
                    link = table[node + u64(1 + flavor)]
                elif kind == DICE:
                    rolled = roll(key + here, table[node])
                    passed = u64(rolled >= table[node + u64(1)])
                    passed += u64(rolled >= table[node + u64(2)])
                    passed += u64(rolled >= table[node + u64(3)])
                    link = table[node + u64(4) + passed]
                elif kind == STATE:
                    digit = cells[u64(here + table[node])] >> table[node + u64(1)]
                    link = table[node + u64(2 + (digit & DIGIT_MASK))]
                else:
                    # Read all before writing any, or a swap would lose a particle.
                    count = table[node]
                    for n in range(count):
                        at = node + u64(4 * n)
                        source = cells[u64(here + table[at + u64(2)])]
                        spare[u64(n)] = source & table[at + u64(3)] | table[at + u64(4)]
                    for n in range(count):
                        cells[u64(here + table[node + u64(4 * n + 1)])] = spare[u64(n)]
                    cell = cells[u64(here)]
                    link = NOTHING
            if link == NOTHING:
                older = aged[u64(cell >> FLAVOR_BITS)]
                if older == UNKNOWN:
                    return NEEDS_AGEING, here
                cells[u64(here)] = older
            elif link == UNKNOWN:
                return NEEDS_RULE, here
        start = top + stride - height
    return FINISHED, end
