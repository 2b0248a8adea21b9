"""Checks on moving, eating, dying and steering: tasks 9 to 12."""

from collections.abc import Hashable
from functools import cache
from typing import Any

from sandlab.course.checking.trial import Trial
from sandlab.course.program import Program
from sandlab.course.tracks.snake.scenes import STEPS, InRoom, Scene, build, read, snakes, winding

EATING_TASK, DYING_TASK = 10, 11
KEYS = {f"Arrow{name.title()}": name for name in STEPS}


@cache
def _every_move() -> list[Scene]:
    """Snakes in rooms that are not square, each facing every way but back into its neck."""
    laid = [Scene(4, 3, ((1, 1),)), Scene(4, 3, ((1, 1), (1, 0), (0, 0)))]
    laid += [s for size in [(3, 2), (2, 3)] for n in range(1, 6) for s in snakes(*size, n)]
    laid += [winding(4, 3, 8), winding(22, 2, 22), winding(2, 22, 43)]
    facing = (scene._replace(direction=direction) for scene in laid for direction in STEPS)
    return [scene for scene in dict.fromkeys(facing) if scene.ahead() not in scene.sections[1:2]]


def _with_mouse_elsewhere(scenes: list[Scene], every_place: int = 12) -> list[Scene]:
    """The first few get the mouse in each free cell in turn."""
    placed = []
    for number, scene in enumerate(scenes):
        places = [cell for cell in reversed(scene.free()) if cell != scene.ahead()]
        placed += [scene._replace(mouse=c) for c in places[: 1 if number > every_place else None]]
    return placed


def step(trial: Trial) -> None:
    setting = trial.setting
    if setting.whole and "Snake.move" in setting.stand_ins:
        return  # A file's `step` may call a `move` with other parameters than the model's.
    open_ways = [scene for scene in _every_move() if scene.ahead() in scene.free()]
    plain = _with_mouse_elsewhere(open_ways)
    if setting.inherited:
        # Where plain moving is wrong already, that is an earlier task's fault.
        wrong = {s.direction for s in plain[::5] if not trial.agrees(InRoom(s, "step"))}
        open_ways = [scene for scene in open_ways if scene.direction not in wrong] or open_ways
    else:
        trial.compare(InRoom(scene, "step") for scene in plain)
    if setting.has_reached(EATING_TASK) and not (setting.inherited and setting.task > EATING_TASK):
        meals = [scene._replace(mouse=scene.ahead()) for scene in open_ways]
        # In a room with one cell to spare, the result does not depend on chance.
        sure = [scene for scene in meals if len(scene.free()) == 2]
        roomy = [scene for scene in meals if len(scene.free()) > 2]
        trial.compare(InRoom(scene, "step") for scene in [*sure[:16], *roomy[:4], *roomy[4::9]])
        if "Room.create_mouse" not in setting.stand_ins:  # Theirs may be what knows a full room.
            trial.compare(InRoom(scene, "step") for scene in meals if len(scene.free()) == 1)
    if setting.has_reached(DYING_TASK):
        ways = {scene.direction for scene in open_ways}
        blocked = [s for s in _every_move() if s.ahead() not in s.free() and s.direction in ways]
        trial.compare(InRoom(scene, "step") for scene in _with_mouse_elsewhere(blocked, 0))


class Turning(InRoom):
    def __init__(self, scene: Scene, key: str | None) -> None:
        super().__init__(scene, "turn", key)

    def seen(self, after: Scene) -> Scene:
        return after if after.is_alive else after._replace(direction=self.scene.direction)


class Quitting(Turning):
    """A file that was written without the notebooks may show in any way that the game is over."""

    def seen(self, after: Scene) -> Scene:
        return super().seen(after._replace(is_alive=False))


class TwoTurns(Turning):
    def __init__(self, scene: Scene, first: str, second: str | None) -> None:
        super().__init__(scene, first)
        self.keys = first, second
        self.tried = self.tried.replace(" on this", f", then `room.turn({second!r})`, on this")

    def run(self, program: Program) -> Hashable:
        room = build(program, self.scene)
        for key in self.keys:
            room.turn(key)
        return self.seen(read(room, self.scene))


def _step_for_the_models_move(room: Any) -> None:
    """Their own `step` may not fit it, and their own `move` may have held a dead snake still."""
    if room.snake.is_alive:
        room.snake.move(room)


def turn(trial: Trial) -> None:
    if "Snake.move" in trial.setting.stand_ins:
        trial.yours.put("Room.step", _step_for_the_models_move)
    middle = Scene(5, 5, ((2, 2),), mouse=(4, 4))
    alone = [middle._replace(direction=direction) for direction in STEPS]
    long = [s._replace(sections=((2, 2), *(_behind(s, n) for n in (1, 2)))) for s in alone]
    short = [scene._replace(sections=scene.sections[:2]) for scene in long]
    keys: list[Any] = [None, *KEYS, "x", "Shift"]
    trial.compare(Turning(scene, key) for scene in [*long, *short] for key in keys)
    # With no neck to turn into, a lone head may or may not be let turn straight back.
    trial.compare(
        Turning(scene, key)
        for scene in alone
        for key in keys
        if key not in KEYS or scene._replace(direction=KEYS[key]).ahead() != _behind(scene, 1)
    )
    trial.compare(TwoTurns(s, first, second) for s in long[:2] for first in KEYS for second in keys)
    trial.compare(Turning(scene._replace(is_alive=False), key) for scene in long for key in keys)
    quitting = Quitting if trial.setting.whole else Turning
    trial.compare(quitting(scene, "q") for scene in long)
    # Steering into the body or a wall is allowed, and fatal.
    curled = Scene(3, 2, ((1, 1), (2, 1), (2, 0), (1, 0), (0, 0)), "LEFT", (0, 1))
    trial.compare(Turning(curled, key) for key in ["ArrowUp", "ArrowDown"])


def _behind(scene: Scene, cells: int) -> tuple[int, int]:
    (x, y), (dx, dy) = scene.sections[0], STEPS[scene.direction]
    return x - cells * dx, y - cells * dy
