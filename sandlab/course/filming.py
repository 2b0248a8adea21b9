"""`sandlab record`: finding the rules that a scene belongs to, and recording it under them."""

from pathlib import Path
from typing import Any

from sandlab import crashes, extras
from sandlab.course.session import Session
from sandlab.course.tasks import MAIN_TRACK, load_track
from sandlab.course.workspace import Workspace
from sandlab.extras.scenes import load_scene, read_scene
from sandlab.simulator import ParticleSimulator
from sandlab.widgets.clips import require_clip_name
from sandlab.widgets.recording import record


def film(scene: Path, output: Path, rules: str | None, **options: Any) -> str:
    """Returns a line on what was done."""
    require_clip_name(output)
    if rules is None and read_scene(scene, extras.world(1, 1)).rules == "own" and _at_home():
        rules = "own"
    classes = {"base": lambda: ParticleSimulator, "extras": _extras, "own": _own}
    try:
        world = load_scene(scene, classes[rules]() if rules else None)
        record(world, output, **options)
    except Exception as error:
        crash = crashes.describe(error)
        if rules == "own" and crash.place.startswith("task"):
            raise ValueError(f"Your code stopped at {crash.place}. {crash.cause}") from None
        raise
    whose = "your own" if rules == "own" else "sandlab's"
    return f"Recorded {output}, under {whose} rules."


def _at_home() -> bool:
    try:
        return bool(Workspace.find(Path.cwd()).cells(load_track(MAIN_TRACK)))
    except ValueError:
        return False


def _extras() -> type:
    return type(extras.world(1, 1))


def _own() -> type:
    """From the workspace that the command is run in, never from one that came with the scene."""
    track = load_track(MAIN_TRACK)
    names: dict[str, Any] = {}
    Session(Workspace.find(Path.cwd()), track, names).load(track.tasks[-1].number)
    return names["ParticleSimulator"]
