"""The Record button: it films what the canvas shows, brush strokes and all."""

from contextlib import ExitStack
from pathlib import Path

from ipywidgets import HTML, IntProgress

from sandlab.canvas.clip_files import FRAMES_A_SECOND, Clip, Writer, require_clip_name, writing
from sandlab.canvas.file_bar import FileBar
from sandlab.canvas.live import Live, styled
from sandlab.canvas.pixels import Pixels

MOST_FRAMES = 60 * FRAMES_A_SECOND


class RecordButton:
    def __init__(self, owner: Live, file_bar: FileBar) -> None:
        self._owner = owner
        self._file_bar = file_bar
        self.button = owner.controls.button("Record", self._pressed, "circle", "Record a clip")
        self.progress = styled(IntProgress(0, 0, MOST_FRAMES, bar_style="danger"), "hidden")
        self.result = styled(HTML(), "clip")
        self.latest: Pixels
        self._writer: Writer | None = None
        self._open = ExitStack()

    def _pressed(self) -> None:
        if self._writer:
            self.finish()
        else:
            self._file_bar.ask_to_write("Record", "my_clip.gif", require_clip_name, self._start)

    def _start(self, path: Path) -> None:
        self._path, self._frames = path, 1
        self._writer = self._open.enter_context(writing(path, self.latest))
        self.result.value = ""
        self.button.description, self.button.icon = "Stop", "stop"
        self.progress.remove_class("sandlab-hidden")
        self.progress.value = self._frames
        if path.suffix.lower() == ".png":
            self.finish()
        else:
            self._owner.play()

    def see(self, pixels: Pixels, is_new_frame: bool) -> None:
        if self._writer and pixels.shape != self.latest.shape:
            self.finish()
        self.latest = pixels
        if self._writer and is_new_frame:
            try:
                self._writer.send(pixels)
            except BaseException as error:  # Such as a full disk.
                self._stop(error)
                raise
            self._frames += 1
            if self._frames % FRAMES_A_SECOND == 1:
                self.progress.value = self._frames
            if self._frames >= MOST_FRAMES:
                self.finish()

    def finish(self) -> None:
        if self._writer:
            with self._owner.guard.taking_long("Saving the recording."):
                self._stop(None)
            self.result.value = Clip(self._path)._repr_html_()

    def _stop(self, error: BaseException | None) -> None:
        self._writer = None
        self.button.description, self.button.icon = "Record", "circle"
        self.progress.add_class("sandlab-hidden")
        self._open.__exit__(type(error) if error else None, error, None)
