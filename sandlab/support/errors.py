"""An exception in a learner's code, told in their terms: their line, and the cause."""

import difflib
import dis
import inspect
import linecache
import re
import traceback
from collections import Counter
from collections.abc import Iterable
from enum import EnumType
from pathlib import Path
from types import FrameType
from typing import Any

from sandlab.support.faults import Fault, Status
from sandlab.support.objects import is_learners
from sandlab.support.step_limit import TooManySteps, only_while
from sandlab.support.time_limit import (
    AskedForDebugger,
    AskedForInput,
    PrintedTooMuch,
    SleptTooLong,
    Stopped,
    TookTooLong,
    WaitedTooLong,
)

LONGEST = 300

MOST_CALLS = 6

CAUSES: dict[type[BaseException], str] = {
    SleptTooLong: "Your code slept for too long and was stopped. Take the `sleep` out.",
    WaitedTooLong: "Your code waited for too long and was stopped. If nothing in it waits, the "
    "computer was busy: run it again.",
    TookTooLong: "Your code ran for too long and was stopped. Is there an endless loop?",
    PrintedTooMuch: "Your code printed too much and was stopped. Is `print` in an endless loop?",
    AskedForInput: "Your code called `input()`, but nobody is there to type. Take it out.",
    AskedForDebugger: "Your code called `breakpoint()`, but no debugger is there. Take it out.",
    SystemExit: "Your code called `exit()`, which ends the program. Leave a method with `return`.",
    RecursionError: "Too deep a recursion (RecursionError): calls keep leading to more calls.",
    KeyboardInterrupt: "It was interrupted.",
    MemoryError: "Your code used too much memory. Does a list keep growing?",
}
LOOP_WENT_ON = "This loop ran for too long and was stopped. Is it an endless loop?"
# What Java and JavaScript call things.
NAMES_FROM_ELSEWHERE = {"this": "self", "null": "None"}
METHODS_FROM_ELSEWHERE = {"push": "append", "add": "append"}


class Complaint(ValueError):
    """Something to tell the learner that is no crash."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows. Our own lines would only be in the way."""
        return str(self).splitlines()


class Explained(Complaint):
    """A complaint that comes with its own fault to show."""

    fault: Fault


def annotated(error: BaseException, **fields: Any) -> BaseException:
    """The same error. Its fault will have these fields, such as `tried` and `advice`."""
    vars(error).setdefault("fault_fields", {}).update(fields)
    return error


def annotations_of(error: BaseException) -> dict[str, Any]:
    return vars(error).get("fault_fields", {})


def crash_fault(error: BaseException, home: str = "", guess: bool = True) -> Fault:
    """`home` is the file whose line to point at. With `guess`, it may offer a likelier name."""
    if isinstance(error, Explained):
        return error.fault
    frames = their_frames(error)
    found = _cause(error)
    if guess and (name := suggestion(error)):
        found += f". Did you mean `{name}`?"
    loop = None
    if isinstance(error, TooManySteps) and error.loop:
        loop, found = error.loop, LOOP_WENT_ON
    elif type(error) is TookTooLong:
        loop = only_while(frames)
    if loop:
        frames = [*frames[: [frame for frame, _ in frames].index(loop[0])], loop]
    if isinstance(error, RecursionError) and frames:  # Where it ran out of room is an accident.
        met = Counter((frame.f_code, number) for frame, number in frames)
        while len(frames) > 1 and met[frames[-1][0].f_code, frames[-1][1]] == 1 < max(met.values()):
            frames.pop()
    # A recursion is shown once round, and a comprehension as the line that it is on.
    calls: dict[tuple[str, int], tuple[str, str]] = {}
    for frame, number in frames:
        calls.setdefault((frame.f_code.co_filename, number), _call(frame, number))
    *outer, (place, line) = calls.values() or [("", "")]
    return Fault(
        Status.TIMED_OUT if isinstance(error, TookTooLong) else Status.CRASHED,
        found=found,
        place=place,
        line=line,
        calls=tuple(outer[: MOST_CALLS - 1]),
        number=next((n for file, n in reversed(calls) if home in ("", file)), None),
        is_fleeting=isinstance(error, WaitedTooLong | KeyboardInterrupt),
    )


def _call(frame: FrameType, number: int) -> tuple[str, str]:
    code = frame.f_code
    inside = "" if code.co_name.startswith("<") else f", in {code.co_name}"
    line = clipped(linecache.getline(code.co_filename, number).strip())
    return f"{file_label(code.co_filename)}, line {number}{inside}", line


def is_dangerous(error: BaseException) -> bool:
    """Is the code that raised this better not run again?"""
    return isinstance(error, Stopped | MemoryError | SystemExit | KeyboardInterrupt)


def their_frames(error: BaseException) -> list[tuple[FrameType, int]]:
    frames = list(traceback.walk_tb(error.__traceback__))
    if isinstance(error, UnboundLocalError) and frames:
        # Python 3.11 joins two instructions, and can then blame the line of the first.
        frame, number = frames[-1]
        later = (i for i in dis.get_instructions(frame.f_code) if i.offset >= frame.f_lasti)
        read = next(
            (i for i in later if "LOAD" in i.opname and f"'{i.argval}'" in str(error)), None
        )
        frames[-1] = frame, (read and read.positions and read.positions.lineno) or number
    return [
        (frame, number or frame.f_code.co_firstlineno)  # A loop's jump back can have no line.
        for frame, number in frames
        if is_learners(frame.f_code.co_filename)
    ]


def file_label(filename: str) -> str:
    if "ipykernel_" in filename or filename.startswith("<ipython"):
        return "your cell"
    return filename.strip("<>") if filename.startswith("<") else Path(filename).name


def _cause(error: BaseException) -> str:
    for kind, cause in CAUSES.items():
        if isinstance(error, kind):
            return cause
    try:
        detail = clipped(str(error))
    except Exception:
        detail = ""
    return f"{type(error).__name__}: {detail}" if detail else type(error).__name__


def suggestion(error: BaseException) -> str | None:
    """What might have been meant by a name that the learner's own line did not find."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    frame = next((f for f in reversed(frames) if is_learners(f.f_code.co_filename)), None)
    if frame is None:
        return None
    if isinstance(error, AttributeError) and error.obj is not None:
        wanted = error.name or str(error)
        if METHODS_FROM_ELSEWHERE.get(wanted) in dir(error.obj):
            return METHODS_FROM_ELSEWHERE[wanted]
        return near_miss(wanted, (n for n in dir(error.obj) if n[:2] != "__" or wanted[0] == "_"))
    if isinstance(error, AttributeError) and str(error).isidentifier():
        # Python 3.11 says nothing but the name when an enum lacks a member.
        return near_miss(str(error), _enum_members(frame))
    if isinstance(error, UnboundLocalError):
        names = re.findall(r"'(\w+)'", str(error))
        return next((f"self.{n}" for n in names if hasattr(frame.f_locals.get("self"), n)), None)
    if isinstance(error, NameError) and error.name:
        line = linecache.getline(frame.f_code.co_filename, frame.f_lineno or 0)
        if file := re.search(rf"(?<![\w\"']){error.name}\.(scene|gif|mp4|png|html)\b", line):
            return f'"{file[0]}"'
        if hasattr(frame.f_locals.get("self"), error.name):
            return f"self.{error.name}"
        for name, value in frame.f_globals.items():
            if error.name in _members(value):
                return f"{name}.{error.name}"
        if error.name in NAMES_FROM_ELSEWHERE:
            return NAMES_FROM_ELSEWHERE[error.name]
        if error.name in ("random", "math"):
            return f"import {error.name}"
        return near_miss(error.name, [*frame.f_locals, *frame.f_globals, "True", "False", "None"])
    return None


def _enum_members(frame: FrameType) -> list[str]:
    return [name for value in frame.f_globals.values() for name in _members(value)]


def _members(value: Any) -> Iterable[str]:
    """Of an enum, or of what stands in for one. No code of a learner's is run to find out."""
    if isinstance(value, EnumType):
        return value.__members__
    members = inspect.getattr_static(value, "__members__", None)
    return members if isinstance(members, dict) else ()


def near_miss(wanted: str, names: Iterable[str], likeness: float = 0.75) -> str | None:
    """The name most like `wanted`, whatever its capitals and underscores."""

    def bare(name: str) -> str:
        return name.replace("_", "").lower()

    others = {bare(name): name for name in names if name != wanted}
    matches = difflib.get_close_matches(bare(wanted), others, n=1, cutoff=likeness)
    return others[matches[0]] if matches else None


def clipped(text: str) -> str:
    """Short, printable, and the same on every run."""
    text = text if len(text) <= LONGEST else text[:LONGEST] + "..."
    text = re.sub(r" at 0x[0-9a-fA-F]+", "", text)
    return "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text)
