"""The `sandlab record` command: it finds the rules that a scene belongs to, and films it."""

from pathlib import Path
from typing import Any

from sandlab import extras
from sandlab.canvas.clips import require_clip_name
from sandlab.checker.runners.process import ProcessRunner
from sandlab.checker.track import MAIN_TRACK
from sandlab.course.installed_tracks import load_track
from sandlab.course.session import Session
from sandlab.course.workspace import Workspace
from sandlab.sand.recording import record
from sandlab.sand.scenes import load_scene, read_scene
from sandlab.simulator import ParticleSimulator
from sandlab.support import errors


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
        crash = errors.crash_fault(error)
        if rules == "own" and crash.place.startswith("task"):
            raise ValueError(f"Your code stopped at {crash.place}. {crash.found}") from None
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
    Session(Workspace.find(Path.cwd()), track, names, ProcessRunner()).load(track.tasks[-1].number)
    return names["ParticleSimulator"]
