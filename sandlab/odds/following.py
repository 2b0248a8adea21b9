"""Who answers the questions of chance at this moment, if anyone does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

# Decides a question whose answer is yes in `part` cases out of `whole`.
Decide = Callable[[int, int], bool]


class UnseenDice(BaseException):
    """The code uses chance in a way that cannot be followed branch by branch."""


class RefusedDice(UnseenDice):
    """A roll that was seen, but cannot be followed. Runs that do not make it still can be."""


@dataclass
class Follower:
    """One stretch of code whose dice are followed."""

    decide: Decide
    seeded: set[Any] = field(default_factory=set)  # generators that it set to a known state
    refusal: UnseenDice | None = None
    settle: Callable[[Any], Any] | None = None  # if set, whole rolls go through it at once
    showed_a_guess: bool = False


# A roll or a stand-in may be kept for later. With no follower, it behaves as a real one.
current: Follower | None = None


@contextmanager
def followed(decide: Decide) -> Iterator[Follower]:
    global current
    outer, follower = current, Follower(decide)
    current = follower
    try:
        yield follower
    except Exception:
        if follower.refusal is None:
            raise
    finally:
        current = outer
    if follower.refusal:  # A bare `except:` swallowed it.
        raise follower.refusal


@contextmanager
def unfollowed() -> Iterator[None]:
    """Real dice again. Working out odds is no matter of chance to whoever follows the caller."""
    global current
    outer, current = current, None
    try:
        yield
    finally:
        current = outer


def ask(part: int, whole: int) -> bool:
    global current
    follower = current
    assert follower
    current = None  # `decide` may roll real dice for its answer.
    try:
        return follower.decide(part, whole)
    finally:
        current = follower


def refuse(reason: str) -> NoReturn:
    assert current
    current.refusal = RefusedDice(reason)
    raise current.refusal
