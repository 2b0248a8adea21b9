"""Reading which globals, names and numbers a function uses. Only this file knows bytecode."""

import dis
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType
from typing import Any

KNOWN_PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
PYTHON = "{}.{}".format(*sys.version_info)

# Instructions that only compute, branch, call, or read and write what `Usage` lists.
ALLOWED = re.compile(
    r"(BINARY|UNARY|BUILD|LIST|SET|DICT|MAP|UNPACK|JUMP|POP|PUSH|MATCH|FORMAT|CALL|RETURN)(_\w+)?"
    r"|LOAD_(CONST|SMALL_INT|COMMON_CONSTANT|ASSERTION_ERROR|GLOBAL|ATTR|METHOD|SUPER_ATTR|CLOSURE)"
    r"|(LOAD|STORE|DELETE)_(FAST\w*|DEREF|SUBSCR|SLICE|ATTR)|(COMPARE|CONTAINS|IS)_OP|TO_BOOL"
    r"|GET_(ITER|LEN|YIELD_FROM_ITER)|FOR_ITER|END_(FOR|SEND)|YIELD_VALUE|SEND|CLEANUP_THROW"
    r"|MAKE_(CELL|FUNCTION)|COPY(_FREE_VARS)?|SWAP|IMPORT_(NAME|FROM)|CONVERT_VALUE|PRECALL"
    r"|RAISE_VARARGS|RERAISE|CHECK_EXC_MATCH|KW_NAMES|RESUME|NOP|NOT_TAKEN|EXTENDED_ARG"
    r"|BEFORE_WITH|LOAD_SPECIAL|WITH_EXCEPT_START"
)


@dataclass
class Usage:
    """What some code does, its nested functions included."""

    names: set[str] = field(default_factory=set)  # of attributes, globals and modules
    numbers: set[float] = field(default_factory=set)
    imports: list[str] = field(default_factory=list)
    globals_read: list[str] = field(default_factory=list)
    # What stands right of each `is`: ("constant", 0), ("attribute", "SAND"), ("global", "WALL")...
    compared_by_identity: list[tuple[str, Any]] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)
    sets_attributes: bool = False
    catches_errors: bool = False
    formats: bool = False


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
            usage.refusals.append(f"it changes the global variable `{step.argval}`")
        case "STORE_ATTR" | "DELETE_ATTR":
            usage.sets_attributes = True
        case "PUSH_EXC_INFO":
            usage.catches_errors = True
        case "FORMAT_VALUE" | "FORMAT_SIMPLE" | "FORMAT_WITH_SPEC":
            usage.formats = True
        # From Python 3.14, a call of `any` or `all` begins with an `is` of its own.
        case "IS_OP" if before.opname != "LOAD_COMMON_CONSTANT":
            usage.compared_by_identity.append(("", "") if step.is_jump_target else _loaded(before))
        case other if not ALLOWED.fullmatch(other):
            usage.refusals.append(f"it uses a feature of Python that Turbo does not know ({other})")


def _loaded(step: dis.Instruction) -> tuple[str, Any]:
    if "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
        return "local", step.argval[-1] if isinstance(step.argval, tuple) else step.argval
    kinds = {"CONST": "constant", "SMALL_INT": "constant", "ATTR": "attribute", "GLOBAL": "global"}
    return kinds.get(step.opname.removeprefix("LOAD_"), ""), step.argval


def _constants(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        yield value
        if isinstance(value, slice):
            yield from (value.start, value.stop, value.step)
        elif isinstance(value, CodeType | tuple | frozenset):
            yield from _constants(value.co_consts if isinstance(value, CodeType) else value)
