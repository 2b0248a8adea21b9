"""Running a learner's code under limits, and showing its errors and what it prints."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ipywidgets import HTML

from sandlab.canvas.controls import styled
from sandlab.support import errors
from sandlab.support.pictures import prose_html
from sandlab.support.templates import macros
from sandlab.support.time_limit import guarded

CALL_SECONDS = 2.0
SECONDS_A_CELL = 30e-6  # on top of that: about ten times a plain tick of sand


class Guard:
    def __init__(self, on_error: Callable[[], None]) -> None:
        self.seconds = CALL_SECONDS
        self.notice = styled(HTML(), "notice")
        self.error = styled(HTML(), "error")
        self.printed = styled(HTML(), "printed")
        self._on_error = on_error
        self.is_attempting = False
        self.world_is_older = False  # than the code, so an earlier slip may have spoiled it

    def attempt(self, action: Callable[[], Any]) -> None:
        """Errors in callbacks appear nowhere by themselves, and Interrupt does not reach them."""
        if self.is_attempting:
            action()
            return
        self.is_attempting = True
        try:
            with guarded(self.seconds) as self._allowance:
                action()
        except BaseException as error:
            self._on_error()
            fault = None if isinstance(error, errors.Complaint) else errors.crash_fault(error)
            self.error.value = macros("canvas/views.html").stopped(
                error, fault, self.world_is_older
            )
        finally:
            self.is_attempting = False
        if printed := self._allowance.printed:
            self.printed.value = macros("canvas/views.html").printed(printed)

    def allow_for(self, cells: int) -> None:
        """A larger world gets more time, from this call on."""
        self.seconds = max(self.seconds, CALL_SECONDS + SECONDS_A_CELL * cells)
        if self.is_attempting:
            self._allowance.seconds = self.seconds
            self._allowance.renew()

    @contextmanager
    def taking_long(self, notice: str) -> Iterator[None]:
        """For slow work of our own, which the time limit must not stop."""
        before = self.notice.value
        self.say(notice)
        self._allowance.deadline = math.inf
        try:
            yield
        finally:
            self._allowance.renew()
            self.notice.value = before

    def say(self, text: str) -> None:
        self.notice.value = prose_html(text)
