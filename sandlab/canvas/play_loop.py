"""The play loop: when to advance and when to draw, on the kernel's own event loop."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sandlab.canvas.receipts import Receipts
from sandlab.support import browser

# The kernel reads clicks and keys between frames, so even a slow world must rest.
LEAST_REST = 0.002
REST_SHARE = 0.1
CHORE_SECONDS = 0.5


@dataclass
class PlayLoop:
    receipts: Receipts
    attempt: Callable[[Callable[[], None]], None]
    advance: Callable[[], None]
    draw: Callable[[], None]
    interval: Callable[[], float]

    def __post_init__(self) -> None:
        self.is_playing = self.is_stale = False
        self._due = self._wake_at = 0.0
        self._timer: asyncio.TimerHandle | None = None
        self._events: asyncio.AbstractEventLoop | None = None
        with suppress(RuntimeError):  # A script has no event loop.
            self._events = asyncio.get_running_loop()
        self.receipts.on_receipt(lambda: self.between_frames(self._wake))

    def begin(self) -> None:
        self._due = time.monotonic()
        self.between_frames(self._wake)

    def between_frames(self, action: Callable[..., None], *arguments: Any) -> None:
        # Some kernels deliver callbacks on another thread, in the middle of a tick.
        if self._events is None or self._events.is_closed():
            action(*arguments)
        else:
            self._events.call_soon_threadsafe(action, *arguments)

    def repeat(self, chore: Callable[[], bool]) -> None:
        """Do a chore twice a second, playing or paused, for as long as it returns True."""

        def again() -> None:
            if chore():
                self.repeat(chore)

        if self._events and not self._events.is_closed():
            self._events.call_later(CHORE_SECONDS, again)

    def in_background(self, work: Callable[[], Any], then: Callable[[Any], None]) -> None:
        """Play on while `work` waits, and give `then` its result between frames."""
        if self._events is None or self._events.is_closed():
            then(work())
        elif (
            browser.IN_BROWSER
        ):  # It has no threads, so the picture is drawn first, and then waits.
            self._events.call_later(CHORE_SECONDS, lambda: then(work()))
        else:
            done = self._events.run_in_executor(None, work)
            done.add_done_callback(lambda _: self.attempt(lambda: then(done.result())))

    def refresh(self) -> None:
        """Draw again soon. Many changes in a row cost one drawing."""
        self.is_stale = True
        if self._events is None:
            self._draw_if_stale()
        else:
            self._wake()

    def _draw_if_stale(self) -> None:
        if self.is_stale:
            self.is_stale = False
            self.draw()

    def _wake(self, delay: float = LEAST_REST) -> None:
        if self._events is None or self._events.is_closed():
            return
        when = self._events.time() + delay
        if self._timer is None or when < self._wake_at:
            if self._timer:
                self._timer.cancel()
            self._timer, self._wake_at = self._events.call_at(when, self._turn), when

    def _turn(self) -> None:
        self._timer = None
        if self.receipts.are_overdue:
            return  # The next receipt wakes us.
        started = time.monotonic()
        is_due = self.is_playing and started >= self._due
        self.attempt(self._play_one_frame if is_due else self._draw_if_stale)
        if self.is_playing:
            now = time.monotonic()
            self._wake(max(self._due - now, LEAST_REST, REST_SHARE * (now - started)))

    def _play_one_frame(self) -> None:
        started = time.monotonic()
        self.is_stale = False
        self.advance()
        interval = max(self.interval(), self.receipts.least_interval)
        self._due = max(self._due, started - interval / 2) + interval
