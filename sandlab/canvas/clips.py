"""Writing frames to a GIF, an MP4 or a PNG as they come, so that one at a time is in memory."""

import base64
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image

from sandlab.canvas.pixels import Pixels, as_image, as_rgb
from sandlab.support import files

FRAMES_A_SECOND = 25  # A GIF counts in hundredths of a second, so 30 is not to be had.
LONGER_SIDE = 600
MOST_SHOWN_BYTES = 12_000_000
UNCHANGED = 255  # a GIF's transparent color

# Is sent each frame, and closed at the end.
Writer = Generator[None, Pixels, None]


def _enlarged(image: Image.Image, scale: int) -> Image.Image:
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


def _png(path: Path, scale: int) -> Writer:
    pixels = yield
    try:
        while True:
            pixels = yield
    finally:
        _enlarged(as_image(pixels), scale).save(path, "PNG")


def _mp4(path: Path, scale: int) -> Writer:
    import imageio_ffmpeg

    pixels = yield
    size = pixels.shape[0] * scale, pixels.shape[1] * scale
    video = imageio_ffmpeg.write_frames(
        str(path.resolve()),
        size,
        fps=FRAMES_A_SECOND,
        quality=None,
        macro_block_size=1,
        # Players need even sides.
        output_params=["-crf", "16", "-preset", "veryfast", "-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2"],
    )
    video.send(None)
    try:
        while True:
            video.send(_enlarged(as_image(pixels), scale).tobytes())
            pixels = yield
    finally:
        video.close()


def _gif(path: Path, scale: int) -> Writer:
    pixels = yield
    changed = np.ones(pixels.shape, dtype=bool)
    with path.open("wb") as file:
        header, _ = GifImagePlugin.getheader(
            _enlarged(_paletted(pixels, changed), scale), info={"loop": 0}
        )
        file.writelines(header)
        try:
            while True:
                frame = GifImagePlugin.getdata(
                    _enlarged(_paletted(pixels, changed), scale),
                    (0, 0),
                    include_color_table=True,
                    duration=1000 // FRAMES_A_SECOND,
                    disposal=1,
                    **({} if changed.all() else {"transparency": UNCHANGED}),
                )
                file.writelines(frame)
                frame.clear()  # Some versions of Pillow hand out the same list every time.
                before, pixels = pixels, (yield)
                changed = pixels != before
        finally:
            file.write(b";")


def _paletted(pixels: Pixels, changed: np.ndarray) -> Image.Image:
    """The changed cells. Their colors are exact, unless there are more than a GIF can hold."""
    colors, numbers = np.unique(pixels[changed], return_inverse=True)
    palette = as_rgb(colors).tobytes()
    if len(colors) > UNCHANGED:
        fewer = Image.frombytes("RGB", (len(colors), 1), palette).quantize(UNCHANGED)
        numbers, palette = np.asarray(fewer)[0][numbers], bytes(fewer.getpalette() or [])
    cells = np.full(pixels.shape, UNCHANGED, dtype=np.uint8)
    cells[changed] = numbers
    image = Image.frombytes("P", pixels.shape, cells.T[::-1].tobytes())
    image.putpalette(palette.ljust(3 * 256, b"\0"))
    return image


WRITERS = {".gif": _gif, ".mp4": _mp4, ".png": _png}


def require_clip_name(path: Path) -> None:
    files.require_output(path, "A recording", list(WRITERS))


@contextmanager
def writing(path: Path, width: int, height: int, scale: int | None = None) -> Iterator[Writer]:
    """Send it each frame. The file appears, whole, when the block finishes."""
    require_clip_name(path)
    scale = scale or max(1, LONGER_SIDE // max(width, height))
    with files.replacing(path) as draft:
        draft.touch()  # A folder that cannot be written to shows now, not at the end.
        writer = WRITERS[path.suffix.lower()](draft, scale)
        next(writer)
        try:
            yield writer
        finally:
            writer.close()


class Clip:
    """A finished recording. As a cell's value, it shows itself."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"<Clip {self.path.name}>"

    def _repr_html_(self) -> str:
        caption = f"<div>Saved as <code>{escape(str(self.path))}</code>.</div>"
        if self.path.stat().st_size > MOST_SHOWN_BYTES:
            return f"{caption}It is too large to show here. Open it from the file browser."
        data = base64.b64encode(self.path.read_bytes()).decode()
        kind = self.path.suffix.lower()[1:]
        style = 'style="max-width:100%;max-height:360px;image-rendering:pixelated"'
        if kind == "mp4":
            source = f'src="data:video/mp4;base64,{data}"'
            return f"{caption}<video controls autoplay loop muted {style} {source}></video>"
        return f'{caption}<img alt="Your recording" {style} src="data:image/{kind};base64,{data}">'
