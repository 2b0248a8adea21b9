"""Reading which globals, names and numbers a function uses. Only this file knows bytecode."""

import dis
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType
from typing import Any

KNOWN_PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PYTHON = "{}.{}".format(*sys.version_info)


@dataclass
class Usage:
    """What some code does, its nested functions included."""

    names: set[str] = field(default_factory=set)  # of attributes, globals and modules
    numbers: set[float] = field(default_factory=set)
    imports: list[str] = field(default_factory=list)
    globals_read: list[str] = field(default_factory=list)
    globals_changed: list[str] = field(default_factory=list)
    sets_attributes: bool = False
    uses_is: bool = False
    uses_is_on_a_number: bool = False


def usage_of(code: CodeType) -> Usage:
    usage = Usage()
    for constant in _constants([code]):
        if type(constant) in (int, float):
            usage.numbers.add(constant)
        elif isinstance(constant, CodeType):
            usage.names.update(constant.co_names)
            for before, step in pairwise(dis.get_instructions(constant)):
                _note(usage, before, step)
    return usage


def _note(usage: Usage, before: dis.Instruction, step: dis.Instruction) -> None:
    match step.opname:
        case "LOAD_SMALL_INT":
            usage.numbers.add(step.argval)
        case "IMPORT_NAME":
            usage.imports.append(step.argval)
        case "LOAD_GLOBAL":
            usage.globals_read.append(step.argval)
        case "STORE_GLOBAL" | "DELETE_GLOBAL":
            usage.globals_changed.append(step.argval)
        case "STORE_ATTR":
            usage.sets_attributes = True
        # From Python 3.14, a call of `any` or `all` begins with an `is` of its own.
        case "IS_OP" if before.opname != "LOAD_COMMON_CONSTANT":
            usage.uses_is = True
            usage.uses_is_on_a_number |= type(before.argval) in (int, float)


def _constants(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield value
        if isinstance(value, slice):
            yield from (value.start, value.stop, value.step)
        elif isinstance(value, CodeType | tuple | frozenset):
            yield from _constants(value.co_consts if isinstance(value, CodeType) else value)
