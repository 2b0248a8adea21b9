"""The smoke test for task 21: run the cell in a folder of its own, and see something made."""

import ast
from contextlib import ExitStack, chdir
from enum import Enum
from functools import cached_property
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

from sandlab.checker import Cell, Complaint, Program, annotated, clipped, do_nothing
from sandlab.sand import adapter

from .stand_ins import Unseen, run_alone

STAND_IN_SIDE = 150  # so that a cell which paints on its scene finds the canvas's cells
TICKED_CELLS = 20_000  # past this many in all, the cell's own ticks are skipped
MOST_TICKS = 100_000
REHEARSED = ("record", "share", "load_scene", "save_scene")
ON_ITS_OWN = "We ran this cell on its own, as a rehearsal."


class Rehearsal:
    """The notebook's tools, made quick, and writing only to `folder`."""

    def __init__(self, program: Program, folder: Path) -> None:
        self.made: list[str] = []  # each completes "and it ..."
        self.unseen_scenes: list[str] = []
        self._simulator = program["ParticleSimulator"]
        self._real_tick = self._simulator.tick
        self._folder = folder
        self._ticks = self._ticked_cells = 0

    @cached_property
    def _recording(self) -> Any:
        return resolve_name("sandlab.sand.recording")  # Only now: it loads NumPy.

    def record(self, sim: Any, path: Any, ticks: Any = 200, **options: Any) -> Any:
        if isinstance(sim, Unseen):
            sim = self._simulator(1, 1)
        _require_world(sim)
        shown = "a clip" if isinstance(path, Unseen) else f"`{Path(path).name}`"
        clip = self._folder / ("clip.gif" if isinstance(path, Unseen) else Path(path).name)
        options = {name: one for name, one in options.items() if not isinstance(one, Unseen)}
        if clip.suffix.lower() == ".mp4":  # That would start a second program.
            clip = clip.with_suffix(".gif")
        is_fit = type(ticks) is int and 0 < ticks <= self._recording.MOST_TICKS
        if is_fit or isinstance(ticks, Unseen):
            ticks = 1
        self._ticked_cells = 0
        made = self._recording.record(sim, clip, ticks, **options | {"turbo": False})
        self.made.append(f"recorded the start of {shown}")
        return made

    def share(self, sim: Any, path: Any, title: Any = None, **options: Any) -> Any:
        """Learning every case would take too long, so only the arguments are tried."""
        pages = resolve_name("sandlab.sand.share.page")
        if not isinstance(sim, Unseen):
            _require_world(sim)
            pages.checked_world(sim)
        options |= {"title": title}
        options = {name: one for name, one in options.items() if not isinstance(one, Unseen)}
        name = "page.html" if isinstance(path, Unseen) else Path(path).name
        page, *_ = pages.checked_options(self._folder / name, **options)
        shown = "a page" if isinstance(path, Unseen) else f"`{page.name}`"
        self.made.append(f"asked `share` for {shown}")
        return pages.SharedPage(page, [], "")

    def save_scene(self, sim: Any, path: Any) -> None:
        resolve_name("sandlab.sand.scenes:save_scene")(sim, self._folder / Path(path).name)

    def load_scene(self, path: Any, simulator: Any = None) -> Any:
        resolve_name("sandlab.sand.scenes:require_class")(simulator)
        world = (simulator or self._simulator)(STAND_IN_SIDE, STAND_IN_SIDE)
        if (saved := self._folder / Path(path).name).is_file():
            resolve_name("sandlab.sand.scenes:read_scene")(saved, world).put_into(world)
        else:
            self.unseen_scenes.append(saved.name)
        return world

    def any_world(self, *arguments: Any, **options: Any) -> Any:
        return self._simulator(STAND_IN_SIDE, STAND_IN_SIDE)

    def tick(self, world: Any) -> None:
        self._ticks += 1
        if self._ticks > MOST_TICKS:
            raise Complaint(f"This cell calls `tick` over {MOST_TICKS:,} times, so we stopped.")
        if self._ticked_cells < TICKED_CELLS:
            self._ticked_cells += world.width * world.height
            self._real_tick(world)


def _require_world(sim: Any) -> None:
    """A brush of the wrong kind paints without complaint, and would crash the learner's `color`."""
    adapter.require_simulator(sim := adapter.unwrapped(getattr(sim, "simulator", sim)))
    for particle in chain.from_iterable(sim.particles):
        if not isinstance(particle.flavor, Enum):
            raise Complaint(
                f"This world has a particle whose flavor is {clipped(repr(particle.flavor))}. "
                "A flavor, and so a brush, looks like `ParticleFlavor.WATER`."
            )


class Uncompiled:
    """In place of FastSimulator, which takes seconds to compile."""

    fallback_reason = None

    def __init__(self, sim: Any, seed: int | None = None) -> None:
        self.__wrapped__ = sim

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def tick(self, n: int = 1) -> None:
        self.__wrapped__.tick()


def shows_a_world(program: Program, cell: Cell, is_brief: bool) -> str:
    from unittest.mock import patch  # Only now: it is slow to load.

    with TemporaryDirectory() as folder, chdir(folder), ExitStack() as undo:
        rehearsal = Rehearsal(program, Path(folder))
        tools = {name: getattr(rehearsal, name) for name in REHEARSED}
        tools["FastSimulator"] = Uncompiled
        undo.enter_context(patch.dict(vars(resolve_name("sandlab")), tools))
        # The finished world runs the model, which no check may do.
        undo.enter_context(patch("sandlab.extras.world", rehearsal.any_world))
        program.put("ParticleSimulator.tick", lambda world: rehearsal.tick(world), undo)
        named = {node.id for node in ast.walk(cell.tree) if isinstance(node, ast.Name)}
        tools |= {name: resolve_name(f"sandlab:{name}") for name in named & {"Sandbox", "outcomes"}}
        try:
            names = {"display": do_nothing} | program.space | tools
            unseen = run_alone(cell, names, takes_unseen=[rehearsal.record, rehearsal.share])
        except Exception as error:
            annotated(error, tried=ON_ITS_OWN)
            raise
    stood_in = ""
    if unseen:
        listed = ", ".join(f"`{name}`" for name in unseen)
        stood_in = f" A check cannot see other cells, so it used a stand-in for {listed}."
    if not rehearsal.made:
        raise Complaint(
            "We ran this cell, and it made no clip and no page: "
            f"it does not call `record` or `share` yet.{stood_in}"
        )
    said = f"We ran this cell, cut short, and it {rehearsal.made[0]}.{stood_in}"
    if rehearsal.unseen_scenes:
        scene = rehearsal.unseen_scenes[0]
        said += f" A check cannot see your files, so an empty world stood in for `{scene}`."
    return f"{said} Whether it is good is up to you."
