"""What the browser benchmarks share."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tests.browser.lab import Lab, Widget, chromium, server

# ipycanvas copies its picture to the page once for each message, and a frame is one message.
COUNT_FRAMES = """canvas => {
    const context = canvas.getContext('2d');
    canvas.frames = 0;
    let counted = false;
    context.drawImage = (...values) => {
        if (!counted) canvas.frames++;
        counted = true;
        setTimeout(() => counted = false);
        Object.getPrototypeOf(context).drawImage.apply(context, values);
    };
}"""


@contextmanager
def jupyterlab() -> Iterator[Lab]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "course"
        with server(folder) as address, chromium() as browser:
            yield Lab(browser, address, folder)


def frames_a_second(widget: Widget, seconds: float) -> float:
    """Plays for a while, and counts the frames that the browser really draws."""
    widget.canvas.evaluate(COUNT_FRAMES)
    widget.press("Play")
    read = "canvas => [canvas.frames, performance.now()]"
    time.sleep(1)
    first, started = widget.canvas.evaluate(read)
    time.sleep(seconds)
    last, ended = widget.canvas.evaluate(read)
    widget.press("Pause")
    return 1000 * (last - first) / (ended - started)
