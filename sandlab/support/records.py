"""Named tuples, rebuilt from the lists that JSON makes of them."""

from collections.abc import Sequence
from enum import Enum
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints


def rebuilt(kind: Any, value: Any) -> Any:
    """`value`, with the types that the annotation `kind` gives it."""
    origin, arguments = get_origin(kind), get_args(kind)
    if not isinstance(value, list | tuple):
        return kind(value) if isinstance(kind, type) and issubclass(kind, Enum) else value
    if origin is UnionType:
        return rebuilt(next(one for one in arguments if one not in (str, NoneType)), value)
    if origin is Sequence and not value:
        return ()
    if origin in (list, Sequence):
        return [rebuilt(arguments[0], item) for item in value]
    if origin is tuple:  # All its items are of one kind.
        return tuple(rebuilt(arguments[0], item) for item in value)
    return kind(*map(rebuilt, _field_types(kind), value))


@cache
def _field_types(kind: type) -> list[Any]:
    return list(get_type_hints(kind).values())
