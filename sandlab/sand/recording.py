"""Recording a world from Python."""

from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from tqdm.auto import trange

from sandlab.canvas import clips
from sandlab.odds.seeding import seeded
from sandlab.sand import adapter
from sandlab.sand.sandbox.world import World, suits_turbo
from sandlab.sand.turbo.fast_simulator import FastSimulator
from sandlab.support.sizes import checked_size

MOST_TICKS = 10_000
LONGEST_SIDE = 4_000  # pixels


def record(
    sim: Any,
    path: str | PathLike[str],
    ticks: int = 200,
    *,
    scale: int | None = None,
    seed: int | None = None,
    turbo: bool | None = None,
) -> clips.Clip:
    """Run a copy of `sim`, and save it as a .gif or an .mp4, or its last frame as a .png.

    A clip has `ticks` + 1 frames, the first of them `sim` as it is now. Each cell is `scale` pixels
    wide. `turbo` is as for Sandbox. An existing file is replaced, once the new one is whole.
    """
    path = Path(path)
    clips.require_clip_name(path)
    adapter.require_simulator(sim)
    checked_size("ticks", ticks, MOST_TICKS, least=0)
    if scale is not None:
        checked_size("scale", scale, max(1, LONGEST_SIDE // max(sim.width, sim.height)))
    if suits_turbo(sim) if turbo is None else turbo:
        world = World(FastSimulator(sim, seed))
    else:
        world = World(adapter.clone(adapter.unwrapped(sim)))
    with (
        nullcontext() if seed is None else seeded(seed),
        clips.writing(path, sim.width, sim.height, scale) as clip,
    ):
        clip.send(world.draw())
        for _ in trange(ticks, desc="Recording", unit="tick", leave=False, delay=0.5):
            clip.send(world.frame())
    return clips.Clip(path)
