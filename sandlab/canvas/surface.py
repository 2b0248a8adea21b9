"""An ipycanvas canvas that is drawn on in batches."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from ipycanvas import Canvas
from ipycanvas.canvas import _CanvasManager
from ipywidgets import Layout
from numpy.typing import NDArray

from sandlab.canvas.pixels import Pixels, as_rgb
from sandlab.canvas.receipts import Receipts
from sandlab.support.pictures import Color

HIGHEST = 450
WIDEST = 600
SHARPNESS = 2  # canvas pixels to a screen pixel, where there are curves
RARE_COLOR = 300


def css(color: Color) -> str:
    return "#" + bytes(color).hex()


class Surface:
    def __init__(self, width: int, height: int) -> None:
        # A queue of its own, so that nothing done to another canvas can stall this one.
        self._queue = _CanvasManager(caching=True)
        self.canvas = Canvas(width=width, height=height, _canvas_manager=self._queue)
        self.canvas.add_class("sandlab-canvas")
        self.receipts = Receipts()
        self.frames = 0  # drawn so far

    def fit(self, shown_width: float) -> None:
        """Scale with CSS, but never past the screen."""
        ratio = self.canvas.width / self.canvas.height
        widest = f"min(100%, {70 * ratio:.3f}vh)"
        self.canvas.layout = Layout(width=f"{shown_width:g}px", max_width=widest, height="auto")

    def write(self, text: str, x: float, y: float, size: float, color: str) -> None:
        """Text with its middle at (x, y). Call it inside a frame."""
        canvas = self.canvas
        canvas.font, canvas.fill_style = f"{size:.0f}px sans-serif", color
        canvas.text_align, canvas.text_baseline = "center", "middle"
        canvas.fill_text(text, x, y)

    def start_afresh(self) -> None:
        """A browser has just opened the canvas, and knows nothing of earlier frames."""
        self.receipts.forget()

    @contextmanager
    def frame(self, rectangles: int = 0) -> Iterator[Canvas]:
        """All that is drawn in the block goes out as one message."""
        # A reloaded page has forgotten which canvas is current, and would die on the first command.
        self._queue._current_canvas = None
        try:
            yield self.canvas
        finally:
            self._queue.flush()
        self.frames += 1
        self.receipts.count_frame(rectangles)


class PixelSurface(Surface):
    """One canvas pixel a cell.

    It draws with rectangles alone. The browser never frees an image that ipycanvas draws, whether
    that comes as a blob or as a data URL.
    """

    def __init__(self, width: int, height: int) -> None:
        super().__init__(width, height)
        self.canvas.add_class("sandlab-pixels")
        self.resize(width, height)

    def resize(self, width: int, height: int) -> None:
        self.canvas.width, self.canvas.height = width, height
        self._shown: Pixels | None = None
        scale = min(WIDEST / width, HIGHEST / height, 60)
        self.fit(width * (int(scale) if scale >= 2 else max(scale, 1)))

    def start_afresh(self) -> None:
        super().start_afresh()
        self._shown = None

    def show(self, pixels: Pixels) -> None:
        height = pixels.shape[1]
        flat = pixels.ravel()
        # A falling grain changes two cells, so starting again from black can be the smaller job.
        cells = flat != 0
        from_black = True
        if self._shown is not None:
            changed = flat != self._shown
            if np.count_nonzero(changed) <= np.count_nonzero(cells):
                cells, from_black = changed, False
        self._shown = flat.copy()

        # Join cells of one color that stand on top of each other.
        places = np.flatnonzero(cells)
        colors = flat[places]
        starts = places % height == 0
        starts[:1] = True
        starts[1:] |= (np.diff(places) != 1) | (colors[1:] != colors[:-1])
        first = np.flatnonzero(starts)
        lengths = np.diff(first, append=len(places))
        xs, ys = np.divmod(places[first], height)
        rectangles = np.stack([xs, height - ys - lengths, lengths]).astype(np.uint16)

        with self.frame(len(first)) as canvas:
            if from_black:
                canvas.fill_style = "#000000"
                canvas.fill_rect(0, 0, *pixels.shape)
            _fill(canvas, rectangles, colors[first])


def _fill(canvas: Canvas, rectangles: NDArray[np.uint16], colors: Pixels) -> None:
    """One command for each common color, and one for all the rare ones together."""
    kinds, counts = np.unique(colors, return_counts=True)
    rare = np.ones(len(colors), dtype=bool)
    for color in kinds[counts > max(RARE_COLOR, len(colors) // 200)]:
        chosen = colors == color
        rare &= ~chosen
        xs, ys, heights = rectangles[:, chosen]
        canvas.fill_style = f"#{color:06x}"
        canvas.fill_rects(xs, ys, 1, heights)
    if rare.any():
        order = np.flatnonzero(rare)[np.argsort(colors[rare])]
        xs, ys, heights = rectangles[:, order]
        canvas.fill_styled_rects(xs, ys, 1, heights, as_rgb(colors[order]))
