"""Recording a sand world with no canvas: `record`, and the `sandlab record` command."""

from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from tqdm.auto import trange

from sandlab import extras
from sandlab.canvas.clip_files import Clip, require_clip_name, writing
from sandlab.odds.seeding import seeded
from sandlab.sand import adapter
from sandlab.sand.own_rules import has_own_rules, load_own_rules
from sandlab.sand.sandbox.simulation import Simulation, suits_turbo
from sandlab.sand.scenes import load_scene, read_scene
from sandlab.sand.turbo.fast_simulator import FastSimulator
from sandlab.simulator import ParticleSimulator
from sandlab.support import errors, saving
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
) -> Clip:
    """Run a copy of `sim` or a Sandbox's world. Save a .gif, an .mp4, or its last frame as .png.

    A clip has `ticks` + 1 frames, the first of them `sim` as it is now. Each cell is `scale` pixels
    wide. `turbo` is as for Sandbox. An earlier clip of that name is kept.
    """
    sim = getattr(sim, "simulator", sim)
    adapter.require_simulator(sim)
    path = Path(path)
    require_clip_name(path)
    checked_size("ticks", ticks, MOST_TICKS, least=0)
    if scale is not None:
        checked_size("scale", scale, max(1, LONGEST_SIDE // max(sim.width, sim.height)))
    if suits_turbo(sim) if turbo is None else turbo:
        world = Simulation(FastSimulator(sim, seed))
    else:
        world = Simulation(adapter.clone(adapter.unwrapped(sim)))
    finished = Clip(path, adapter.on_whose_rules(sim))
    with (
        nullcontext() if seed is None else seeded(seed),
        writing(path, world.draw(), saving.tell, scale) as clip,
    ):
        for _ in trange(ticks, desc="Recording", unit="tick", leave=False, delay=0.5):
            clip.send(world.frame())
    return finished


def film(scene: Path, output: Path, rules: str | None, **options: Any) -> str:
    """Record a scene under the rules that it belongs to. Returns a line on what was done."""
    require_clip_name(output)
    with_extras = extras.world(1, 1)
    if rules is None and read_scene(scene, with_extras).rules == "own" and has_own_rules():
        rules = "own"
    classes = {"base": lambda: ParticleSimulator, "extras": lambda: type(with_extras), "own": _own}
    try:
        world = load_scene(scene, classes[rules]() if rules else None)
        record(world, output, **options)
    except Exception as error:
        crash = errors.crash_fault(error)
        if rules == "own" and crash.place.startswith("task"):
            raise ValueError(f"Your code stopped at {crash.place}. {crash.found}") from None
        raise
    whose = "your own" if rules == "own" else "sandlab's"
    return f"Recorded {output}, under {whose} rules."


def _own() -> type:
    return load_own_rules().names["ParticleSimulator"]
