"""Reading a learner's values by what they are worth, whatever their classes."""

from numbers import Integral
from typing import Any

from sandlab.checker.cases import DEEPEST, LONGEST, plain
from sandlab.odds.lazy_numbers import settled


def as_int(value: Any, depth: int = 0) -> Any:
    """A NumPy integer, an IntEnum's member or the like as an int, in lists and tuples too."""
    value = settled(value)
    if isinstance(value, list | tuple) and depth < DEEPEST:
        items = [as_int(item, depth + 1) for item in value[:LONGEST]]
        return items if isinstance(value, list) else tuple(items)
    return int(value) if isinstance(value, Integral) and not isinstance(value, bool) else value


def by_value(value: Any) -> str:
    """Like `plain`, where numbers are asked for: an IntEnum's member is its number."""
    return plain(as_int(value))


def own_attributes(thing: Any) -> set[str]:
    """The names of what an object itself keeps."""
    return {*getattr(thing, "__dict__", ()), *getattr(type(thing), "__slots__", ())}
