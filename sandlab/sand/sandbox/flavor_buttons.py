"""A button for each of a world's flavors, with its color and its key."""

from functools import partial
from typing import Any

from ipywidgets import Box, Layout

from sandlab.canvas.live import Live, styled
from sandlab.sand.sandbox.world import World


class FlavorButtons(Box):
    def __init__(self, owner: Live, world: World) -> None:
        super().__init__()
        styled(self, "flavors")
        self._owner = owner
        self._world = world
        self._buttons: dict[str, Any] = {}

    def fill(self) -> None:
        for letter, (name, color) in self._world.flavors().items():
            label = "Erase" if name == "EMPTY" else name.replace("_", " ").capitalize()
            button = self._owner._button(label, partial(self.press, letter), tip=letter)
            button.layout = Layout(border_left=f"16px solid rgb{color}")
            self._buttons.setdefault(name, styled(button, "flavor"))
        self.children = list(self._buttons.values())
        self._show_brush()

    def press(self, letter: str) -> None:
        self._world.press(letter)
        self._show_brush()

    def _show_brush(self) -> None:
        for name, button in self._buttons.items():
            chosen = name == self._world.brush_name()
            (button.add_class if chosen else button.remove_class)("sandlab-chosen")
