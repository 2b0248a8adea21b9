"""Checks and readings that any track can use."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from enum import EnumType

from sandlab.checker import limits
from sandlab.checker.cases import Snippet
from sandlab.checker.trial import Trial
from sandlab.support import errors
from sandlab.support.step_limit import StepLimit, is_counting
from sandlab.support.time_limit import guarded


def enum_members(trial: Trial) -> None:
    name = trial.setting.part
    yours, wanted = trial.yours[name], trial.model[name].__members__
    if not isinstance(yours, EnumType):
        trial.fail(
            f"`{name}` is not an enum.", f"Its first line should be `class {name}(StrEnum):`."
        )
    for member in wanted:
        if member not in yours.__members__:
            other = errors.near_miss(member, yours.__members__.keys() - wanted.keys())
            advice = f"You wrote `{other}`. Did you mean `{member}`?" if other else ""
            trial.fail(f"`{name}` has no member `{member}` yet.", advice)
    trial.compare(Snippet(f"{name}.{member}") for member in wanted)


@contextmanager
def one_call() -> Iterator[None]:
    """For a smoke test: an endless loop meets the limits of one call, and not of the whole test."""
    steps = StepLimit(limits.CALL_STEPS) if is_counting() else nullcontext()
    with guarded(limits.CALL_SECONDS), steps:
        yield


def printout(text: str) -> str:
    """Text whose last newline is optional. Blank lines, and spaces at the ends, are shown."""
    lines = text.removesuffix("\n").split("\n")
    return "\n".join(repr(line) if line != line.strip() or not line else line for line in lines)
