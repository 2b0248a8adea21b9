"""The live canvas for a sand world, ours or a learner's."""

import math
from functools import partial
from typing import Any

from ipywidgets import HTML, Box, Checkbox, IntSlider, Layout, SelectionSlider

from sandlab import anyone
from sandlab.boards import checked_size
from sandlab.fast.engine import load_kernel
from sandlab.fast.simulator import FastSimulator
from sandlab.simulator import ParticleSimulator
from sandlab.widgets import brush
from sandlab.widgets.live import CALL_SECONDS, Live, row, styled
from sandlab.widgets.surface import PixelSurface
from sandlab.widgets.world import World

DEFAULT_SIDE = 150
MOST_SIDE = 600
WIDEST_BRUSH = 25
SPEEDS = [1, 2, 5, 10, 20, 30, 60]
TURBO_IS_ON = (
    "Turbo runs your `Particle` class, compiled, in place of your `tick`, `draw` and `frame`."
)
SECONDS_A_CELL = 30e-6  # on top of the usual time limit: about ten times a plain tick


class Sandbox(Live):
    """Paint on a simulator and watch it run. It starts paused.

    `turbo` is on by default for sandlab's own simulator, and off for a learner's.
    """

    def __init__(self, simulator: Any = None, *, turbo: bool | None = None) -> None:
        if simulator is None:
            simulator = ParticleSimulator(DEFAULT_SIDE, DEFAULT_SIDE)
        anyone.require_simulator(simulator)
        width = checked_size("A Sandbox's width", simulator.width, MOST_SIDE)
        height = checked_size("A Sandbox's height", simulator.height, MOST_SIDE)
        self._screen = PixelSurface(width, height)
        super().__init__(self._screen, "letters pick a flavor, Space plays")
        self._call_seconds = CALL_SECONDS + SECONDS_A_CELL * width * height
        self._world = World(simulator)
        self._ticks = 0
        self._held: brush.Point | None = None

        self._flavors = styled(Box(), "flavors")
        self._flavor_names: list[str] = []
        size = max(1, min(width, height) // 25)
        self._size = IntSlider(size, 1, WIDEST_BRUSH, description="Brush")
        self._speed = SelectionSlider(options=SPEEDS, value=SPEEDS[-1 if height > 60 else -2])
        self._speed.description = "Speed"
        self._turbo_switch = Checkbox(
            False, description="Turbo", indent=False, tooltip=TURBO_IS_ON.replace("`", "")
        )
        self._watch(self._turbo_switch, self._switch_turbo)
        self._count = styled(HTML("Tick 0"), "status")
        step = self._button("Step", self.step, "step-forward")
        clear = self._button("Clear", self._clear, "trash")
        self._arrange(
            [
                row(self._play_button, step, clear),
                self._flavors,
                self._size,
                self._speed,
                row(self._turbo_switch, self._count),
            ]
        )
        self._listen_to_the_pointer()
        self._say(self._world.waiting_for())
        if turbo is None:
            turbo = isinstance(simulator, FastSimulator) or type(simulator) is ParticleSimulator
        self.turbo = turbo
        self._attempt(self._draw)
        self._attempt(self._show_flavors)

    @property
    def simulator(self) -> Any:
        return self._world.simulator

    @property
    def turbo(self) -> bool:
        return self._world.turbo is not None

    @turbo.setter
    def turbo(self, on: bool) -> None:
        self._attempt(lambda: self._switch_turbo(on))

    def _switch_turbo(self, on: bool) -> None:
        if on != self.turbo:
            (self._world.start_turbo if on else self._world.stop_turbo)()
            self._say(TURBO_IS_ON if on else self._world.waiting_for())
            self._refresh()
        self._show_turbo()

    def _show_turbo(self) -> None:
        if self._world.turbo and self._world.turbo.reason:
            self._say(f"Turbo is off. {self._world.turbo.reason}")
            self._world.stop_turbo()
        self._set(self._turbo_switch, self.turbo)

    def _show_flavors(self) -> None:
        buttons: dict[str, Any] = {}
        for letter, (name, color) in self._world.flavors().items():
            label = "Erase" if name == "EMPTY" else name.replace("_", " ").capitalize()
            button = self._button(label, partial(self._press, letter), tip=letter)
            button.layout = Layout(border_left=f"16px solid rgb{color}")
            buttons.setdefault(name, styled(button, "flavor"))
        self._flavor_names = list(buttons)
        self._flavors.children = list(buttons.values())
        self._show_brush()

    def _show_brush(self) -> None:
        for name, button in zip(self._flavor_names, self._flavors.children, strict=True):
            chosen = name == self._world.brush_name()
            (button.add_class if chosen else button.remove_class)("sandlab-chosen")

    def _press(self, letter: str) -> None:
        self._world.press(letter)
        self._show_brush()

    def _key(self, key: str, shift: bool, command: bool) -> None:
        if len(key) == 1 and not command:
            self._press(key.lower())

    def _listen_to_the_pointer(self) -> None:
        canvas = self._screen.canvas
        canvas.on_mouse_down(self._handler(self._pointer_down))
        canvas.on_mouse_move(self._handler(self._pointer_move))
        canvas.on_touch_start(self._handler(lambda touches: self._pointer_down(*touches[0])))
        canvas.on_touch_move(self._handler(lambda touches: self._pointer_move(*touches[0])))
        # A button let go outside the canvas is never reported, so leaving ends the stroke.
        for listen in (canvas.on_mouse_up, canvas.on_mouse_out):
            listen(self._handler(self._pointer_up))
        for listen in (canvas.on_touch_end, canvas.on_touch_cancel):
            listen(self._handler(lambda touches: self._let_go()))

    def _cell_at(self, left: float, top: float) -> brush.Point:
        width, height = self.simulator.width, self.simulator.height
        x, y = math.floor(left), height - 1 - math.floor(top)
        return min(max(x, 0), width - 1), min(max(y, 0), height - 1)

    def _pointer_down(self, left: float, top: float) -> None:
        self._error.value = ""
        self._held = self._cell_at(left, top)
        self._paint_to(self._held)

    def _pointer_move(self, left: float, top: float) -> None:
        cell = self._cell_at(left, top)
        if self._held not in (None, cell):
            self._paint_to(cell)

    def _pointer_up(self, left: float, top: float) -> None:
        self._pointer_move(left, top)
        self._let_go()

    def _let_go(self) -> None:
        self._held = None

    def _paint_to(self, cell: brush.Point) -> None:
        start, self._held = self._held or cell, cell
        try:
            self._world.paint(brush.stroke(start, cell, self._size.value))
        finally:
            self._refresh()

    def _clear(self) -> None:
        self._world.clear()
        self._count_ticks(0)
        self._refresh()

    def _count_ticks(self, ticks: int) -> None:
        self._ticks = ticks
        # Each change is a message to the browser, so at full speed most are left out.
        if not self._playing or ticks % max(1, self._speed.value // 6) == 0:
            self._count.value = f"Tick {ticks:,}"

    def pause(self) -> None:
        super().pause()
        self._count_ticks(self._ticks)

    def _advance(self) -> None:
        if self._held:
            self._world.paint(brush.stroke(self._held, self._held, self._size.value))
        if self.turbo and not load_kernel.cache_info().currsize:
            with self._taking_long(
                "Warming Turbo up. The very first time, this takes a few seconds."
            ):
                load_kernel()
        self._screen.show(self._world.frame())
        if self._world.turbo and self._world.turbo.reason:
            self._show_turbo()
        self._count_ticks(self._ticks + 1)

    def _draw(self) -> None:
        self._screen.show(self._world.draw())

    def _interval(self) -> float:
        return 1 / self._speed.value
