"""Results for a verdict. Only here is anything cut, and then around the first difference."""

from collections.abc import Sequence
from os.path import commonprefix
from typing import Any

from sandlab.checker.values.forms import Value
from sandlab.checker.values.matching import Difference, first_difference
from sandlab.support import errors

LEAD = 60  # characters shown before a difference, at least
WINDOW = errors.LONGEST - 2 * len("...")


def excerpts(results: Sequence[Any], tolerance: float | None = None) -> list[str]:
    """The last two results are the ones that are set against each other."""
    texts = list(map(str, results))
    places = [0] * len(texts)
    if len(texts) > 1 and max(map(len, texts)) > errors.LONGEST:
        _, *places[-2:] = _difference(results[-2], results[-1], tolerance)
    return [_around(text, place) for text, place in zip(texts, places, strict=True)]


def where_they_differ(expected: Any, yours: Any, tolerance: float | None = None) -> str:
    """A sentence, if they are too long to take in at a glance."""
    if max(len(str(expected)), len(str(yours))) <= LEAD:
        return ""
    path, place, _ = _difference(expected, yours, tolerance)
    if path:
        path = path if len(path) <= LEAD else f"...{path[-LEAD:]}"
        return f"The first difference is at `{errors.clipped(path)}`."
    line = str(expected).count("\n", 0, place) + 1
    return f"The first difference is on line {line}." if "\n" in str(expected) else ""


def _difference(expected: Any, yours: Any, tolerance: float | None) -> Difference:
    are_values = isinstance(expected, Value) and isinstance(yours, Value)
    if are_values and (found := first_difference(expected, yours, tolerance)):
        return found
    shared = len(commonprefix([str(expected), str(yours)]))
    return Difference("", shared, shared)


def _around(text: str, place: int) -> str:
    if len(text) <= errors.LONGEST:
        return errors.clipped(text)
    start = 0 if place < WINDOW - LEAD else place - LEAD
    # Begin with a whole line or item, if one is near.
    breaks = [at + len(mark) for mark in ("\n", ", ") if (at := text.find(mark, start, place)) > 0]
    start = breaks[0] if start and breaks else start
    before = "..." if start else ""
    after = "..." if start + WINDOW < len(text) else ""
    return errors.clipped(before + text[start : start + WINDOW] + after)
