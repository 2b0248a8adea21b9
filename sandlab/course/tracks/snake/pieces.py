"""Checks on all that comes before moving: tasks 1 to 8."""

from collections.abc import Hashable
from typing import Any

from sandlab import crashes
from sandlab.course.checking.cases import Case, Snippet, plain, same_truth
from sandlab.course.checking.common import printout
from sandlab.course.checking.trial import Trial
from sandlab.course.program import Program
from sandlab.course.tracks.snake.scenes import InRoom, Scene, build, snakes, winding
from sandlab.pictures import Tiles

PLACES = [(3, 5), (0, 0), (12, 7)]
DELAYS = {1: 500, 11: 300, 15: 200}


def _x_and_y(trial: Trial, name: str) -> None:
    for axis in "xy":
        trial.compare(Snippet(f"{name}({x}, {y}).{axis}") for x, y in PLACES)
    trial.compare([Snippet(f"first = {name}(1, 2)\nsecond = {name}(3, 4)\n(first.x, first.y)")])


def mouse(trial: Trial) -> None:
    _x_and_y(trial, "Mouse")


def section(trial: Trial) -> None:
    _x_and_y(trial, "SnakeSection")
    others = [(3, 5), (3, 6), (4, 5), (5, 3), (4, 4), (0, 0), (2, 5), (3, 4)]
    questions = [f"SnakeSection(3, 5) {s} SnakeSection{o}" for s in ("==", "!=") for o in others]
    questions += ["SnakeSection(300 + 1, 5) == SnakeSection(int('301'), 5)"]
    trial.compare(Snippet(question, accepts=same_truth) for question in questions)


def new_snake(trial: Trial) -> None:
    cells = "[(section.x, section.y) for section in snake.sections]"
    for question in [cells, "isinstance(snake.sections[0], SnakeSection)", "snake.direction"]:
        trial.compare(Snippet(f"snake = Snake({x}, {y})\n{question}") for x, y in PLACES)
    trial.compare([Snippet("Snake(3, 5).is_alive")])
    trial.compare([Snippet(f"snake = Snake(3, 5)\nanother = Snake(1, 1)\n{cells}")])


def new_room(trial: Trial) -> None:
    new = "snake = Snake(1, 2)\nroom = Room(6, 4, snake)\n"
    questions = ["(room.width, room.height)", "room.snake is snake"]
    questions += ["another = Room(3, 3, Snake(0, 0))\n(room.width, room.snake is snake)"]
    for question in [*questions, "room.mouse is None or isinstance(room.mouse, Mouse)"]:
        case = Snippet(new + question)
        # A room may roll for its first mouse at once, and that is not this task's business.
        if trial.observe(case) != case.run(trial.model):
            trial.compare([case])


def create_mouse(trial: Trial) -> None:
    scenes = [
        Scene(3, 1, ((0, 0),), "RIGHT"),
        Scene(3, 2, ((1, 0), (0, 0)), "RIGHT"),
        Scene(2, 3, ((1, 1), (1, 2), (0, 2)), "UP"),
        Scene(1, 3, ((0, 1),)),
        winding(2, 2, 3),
        winding(4, 3, 11),
    ]
    just_eaten = [scene._replace(mouse=scene.sections[0]) for scene in scenes[:3]]
    larger = [Scene(4, 3, ((2, 1), (1, 1)), "RIGHT"), winding(22, 1, 19), winding(1, 22, 19)]
    for some in (scenes[:3], scenes[3:], just_eaten, larger):
        trial.compare(InRoom(scene, "create_mouse") for scene in some)


class Delay(Case):
    def __init__(self, length: int) -> None:
        self.length = length
        self.tried = f"We asked for the delay of a room whose snake has length {length}."
        self.code = "room.delay_ms()"

    def run(self, program: Program) -> Hashable:
        delay = build(program, winding(20, 20, self.length)).delay_ms()
        return plain(delay)


def delay(trial: Trial) -> None:
    trial.compare(Delay(length) for length in DELAYS)
    before = float(DELAYS[1])
    for length in [*range(2, 60), 100, 200, 399]:
        case = Delay(length)
        text = trial.observe(case)
        try:
            now = float(text)
        except ValueError:
            trial.fail(f"That should be a number. Yours is {text}.", tried=case.tried)
        if now > before:
            trial.fail(
                f"Yours is {text}, which is more than the {before:g} of a shorter snake.",
                "The game should only ever get faster: the delay may stay level, but never rise.",
                tried=case.tried,
            )
        before = now


class Printing(InRoom):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene, "__str__")
        self.tried = "We called `str(room)` on this room."

    def run(self, program: Program) -> Hashable:
        room = build(program, self.scene)
        str(room)  # Printing must leave no trace.
        return printout(str(room))

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [r.tiles() if isinstance(r, Scene) else crashes.clipped(r) for r in results]

    def describe(self, result: Any) -> str:
        return ""


def as_text(trial: Trial) -> None:
    scenes = [Scene(4, 3, ((2, 1), (1, 1), (1, 0)), "RIGHT", (3, 2))]
    for size in [(3, 2), (2, 3)]:
        laid = [scene for length in (1, 2, 4) for scene in snakes(*size, length)]
        scenes += [s._replace(mouse=s.free()[n % len(s.free())]) for n, s in enumerate(laid)]
    scenes.append(winding(12, 11, 30)._replace(mouse=(11, 10)))
    trial.compare(map(Printing, scenes))
    if trial.observe(Snippet("Room(3, 2, Snake(0, 0)).mouse")) == "None":
        trial.compare([Printing(Scene(3, 2, ((1, 0),)))])
    trial.compare([InRoom(scenes[0], "__str__")])
