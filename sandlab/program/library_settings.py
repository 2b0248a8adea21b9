"""Settings that Python keeps for a whole process, kept apart for each program that makes them.

Otherwise the model's `getcontext().prec = 50` would do for a learner who had left it out.
"""

import decimal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

Settings = dict[str, Any]

ARITHMETIC = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")


def _arithmetic() -> dict[str, Any]:
    context = decimal.getcontext()
    return {name: getattr(context, name) for name in ARITHMETIC} | {"traps": dict(context.traps)}


def _set_arithmetic(values: dict[str, Any]) -> None:
    for name, value in values.items():
        setattr(decimal.getcontext(), name, value)


# How to read each, and how to set it.
KNOWN: dict[str, tuple[Callable[[], Any], Callable[[Any], None]]] = {
    "decimal": (_arithmetic, _set_arithmetic),
    "recursion": (sys.getrecursionlimit, sys.setrecursionlimit),
    "digits": (sys.get_int_max_str_digits, sys.set_int_max_str_digits),
}

replaced: Settings = {}  # the usual values of those that are in force


def put_in_force(settings: Settings) -> None:
    """These, in place of those of the last program."""
    while replaced:
        name, value = replaced.popitem()
        _, write = KNOWN[name]
        write(value)
    for name, value in settings.items():
        read, write = KNOWN[name]
        replaced[name] = read()
        write(value)


@contextmanager
def noted_in(settings: Settings) -> Iterator[None]:
    """They are in force in the block, and gain whatever it sets."""
    put_in_force(settings)
    before = {name: read() for name, (read, _) in KNOWN.items()}
    try:
        yield
    finally:
        for name, (read, _) in KNOWN.items():
            if (value := read()) != before[name]:
                settings[name] = value
                replaced.setdefault(name, before[name])
