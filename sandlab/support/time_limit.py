"""Limits on a learner's code: its time, what it prints, and no `input`."""

import builtins
import ctypes
import io
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# A bare `except:` can swallow the alarm, so it keeps ringing.
RING_AGAIN = 0.05
MOST_PRINTED = 2_000_000
KEPT_PRINTS = 2_000


class Stopped(BaseException):
    """We stopped the code. Not an Exception, so `except Exception` lets it through."""


class TookTooLong(Stopped):
    pass


class PrintedTooMuch(Stopped):
    pass


class AskedForInput(Stopped):
    pass


class Allowance(io.TextIOBase):
    """The time and printing that some code has left. It stands in for stdout."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.printed = ""  # only the end is kept
        self.renew()

    def renew(self) -> None:
        """Start the allowance afresh, for the next call."""
        self.deadline = time.monotonic() + self.seconds
        self.room = MOST_PRINTED

    def is_late(self) -> bool:
        return time.monotonic() >= self.deadline

    def write(self, text: str) -> int:
        self.room -= len(text)
        if self.room < 0:
            raise PrintedTooMuch
        self.printed = (self.printed + text)[-KEPT_PRINTS:]
        return len(text)


@contextmanager
def guarded(seconds: float) -> Iterator[Allowance]:
    """A block with a time limit, in which `print` is caught and `input` is refused."""
    allowance = Allowance(seconds)
    has_alarm = hasattr(signal, "setitimer")
    on_main_thread = threading.current_thread() is threading.main_thread()
    timer = _alarm if has_alarm and on_main_thread else _watchdog
    before = sys.stdout, sys.stderr, builtins.input
    sys.stdout = sys.stderr = allowance
    builtins.input = _no_input
    try:
        with timer(allowance):
            yield allowance
    finally:
        sys.stdout, sys.stderr, builtins.input = before


def _no_input(prompt: object = "") -> str:
    raise AskedForInput


@contextmanager
def _alarm(allowance: Allowance) -> Iterator[None]:
    def ring(number: int, frame: Any) -> None:
        tidying_up = frame.f_code.co_name in ("_alarm", "guarded", "__exit__")
        if allowance.is_late() and not tidying_up:
            raise TookTooLong

    handler = signal.signal(signal.SIGALRM, ring)
    outer = signal.setitimer(signal.ITIMER_REAL, allowance.seconds, RING_AGAIN)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *outer)
        signal.signal(signal.SIGALRM, handler)


@contextmanager
def _watchdog(allowance: Allowance) -> Iterator[None]:
    """For Windows and for threads, which get no alarm signal."""
    watched = ctypes.c_ulong(threading.get_ident())
    done = threading.Event()

    def keep_watch() -> None:
        while not done.wait(RING_AGAIN):
            if allowance.is_late():
                ctypes.pythonapi.PyThreadState_SetAsyncExc(watched, ctypes.py_object(TookTooLong))

    threading.Thread(target=keep_watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
