"""Turning mouse and touch events into the cells to paint."""

import math
from collections.abc import Iterator

Point = tuple[int, int]


def disc(size: int) -> list[Point]:
    """The offsets of a round brush, `size` cells across."""
    middle = (size - 1) / 2
    return [
        (x - size // 2, y - size // 2)
        for x in range(size)
        for y in range(size)
        if math.hypot(x - middle, y - middle) <= size / 2 - 0.1
    ]


def line(start: Point, end: Point) -> Iterator[Point]:
    """Cells from `start` to `end`, each sharing a side with the last, so no water leaks through."""
    x, y = start
    yield x, y
    across, up = end[0] - x, end[1] - y
    steps = abs(across) + abs(up)
    for step in range(1, steps + 1):
        if round(step * abs(across) / steps) > abs(x - start[0]):
            x += 1 if across > 0 else -1
        else:
            y += 1 if up > 0 else -1
        yield x, y


def stroke(start: Point, end: Point, size: int) -> list[Point]:
    """What a brush covers on its way. Near an edge, some of that is off the grid."""
    offsets = disc(size)
    return sorted({(x + dx, y + dy) for x, y in line(start, end) for dx, dy in offsets})
