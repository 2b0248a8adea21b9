"""The Sandbox's tools for a whole world: undo, redo, clear, scenes, save and open."""

from collections.abc import Callable
from pathlib import Path

from ipywidgets import Dropdown

from sandlab.canvas.file_bar import FileBar
from sandlab.canvas.live import Live, styled
from sandlab.sand import scenes, starting_scenes
from sandlab.sand.sandbox.history import History, Snapshot
from sandlab.sand.sandbox.world import MOST_SIDE, World
from sandlab.support.sizes import checked_size

NO_SCENE = "Scenes…"


class SandTools:
    def __init__(
        self, owner: Live, world: World, file_bar: FileBar, replaced: Callable[[], None]
    ) -> None:
        """`replaced` is called when the world has been cleared or loaded."""
        self._owner = owner
        self._world = world
        self._file_bar = file_bar
        self._replaced = replaced
        self._history = History(world)
        self._name = "my_world.scene"
        button = owner._button
        self.undo_button = styled(button("Undo", self.undo, "undo", "Undo (Ctrl+Z)"), "icon")
        self.redo_button = styled(button("Redo", self.redo, "repeat", "Redo (Ctrl+Y)"), "icon")
        self.clear_button = button("Clear", lambda: self._replace(world.clear), "trash")
        self.save_button = button("Save", self._ask_to_save, "save", "Save this world as a scene")
        self.open_button = button("Open", self._ask_to_open, "folder-open", "Open a scene")
        self.menu = owner._watch(Dropdown(options=[NO_SCENE], disabled=True), self._draw_scene)
        self._show_history()

    def offer_scenes(self) -> None:
        names = starting_scenes.available(self._world.simulator) if self._world.can("tick") else []
        self.menu.options = [NO_SCENE, *map(str.capitalize, names)]
        self.menu.disabled = not names
        self._owner._set(self.menu, NO_SCENE)

    def remember(self) -> None:
        self._history.remember()
        self._show_history()

    def undo(self) -> None:
        self._travel(self._history.undo)

    def redo(self) -> None:
        self._travel(self._history.redo)

    def _travel(self, move: Callable[[], None]) -> None:
        move()
        self._show_history()
        self._owner._refresh()

    def _show_history(self) -> None:
        self.undo_button.disabled = not self._history.past
        self.redo_button.disabled = not self._history.future

    def _replace(self, change: Callable[[], None]) -> None:
        before = Snapshot(self._world)
        change()
        self._history.remember(before)
        self._show_history()
        self._replaced()

    def _draw_scene(self, name: str | None) -> None:
        if name and name != NO_SCENE:
            self._owner._set(self.menu, NO_SCENE)
            self._load(starting_scenes.drawn(name.lower(), self._world.simulator))
            self._owner.play()

    def _load(self, scene: scenes.Scene) -> None:
        checked_size("A Sandbox's width", len(scene.rows[0]), MOST_SIDE)
        checked_size("A Sandbox's height", len(scene.rows), MOST_SIDE)
        self._owner._allow_for(len(scene.rows) * len(scene.rows[0]))
        self._replace(lambda: scene.put_into(self._world.simulator))
        self.offer_scenes()

    def _ask_to_open(self) -> None:
        self._file_bar.ask_to_open(scenes.ENDINGS, self._open)

    def _open(self, path: Path) -> None:
        with self._owner._taking_long("Reading the scene."):
            scene = scenes.read_scene(path, self._world.simulator)
        self._load(scene)
        self._owner.pause()
        self._owner._say(f"Opened `{path}`.")

    def _ask_to_save(self) -> None:
        self._owner.pause()
        self._file_bar.ask_to_write("Save", self._name, scenes.require_scene_name, self._save)

    def _save(self, path: Path) -> None:
        scenes.save_scene(self._world.simulator, path)
        self._name = str(path)
        self._owner._say(f"Saved `{path}`.")
