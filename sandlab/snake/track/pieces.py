"""Checks on all that comes before moving: tasks 1 to 8."""

from collections.abc import Hashable, MutableSequence
from typing import Any

from sandlab.checker import (
    Case,
    Program,
    Snippet,
    Tiles,
    Trial,
    by_value,
    clipped,
    printout,
    same_truth,
)

from .cases import InRoom
from .layout import build
from .states import RoomState, read, snakes, winding

PLACES = [(3, 5), (0, 0), (12, 7)]
DELAYS = {1: 500, 11: 300, 15: 200}


def _coordinate(value: Any) -> str:
    return str(value) if isinstance(value, float) else by_value(value)  # 3.0 is no index.


def _x_and_y(trial: Trial, name: str) -> None:
    for axis in "xy":
        trial.compare(Snippet(f"{name}({x}, {y}).{axis}", _coordinate) for x, y in PLACES)
    trial.compare([Snippet(f"first = {name}(1, 2)\nsecond = {name}(3, 4)\n(first.x, first.y)")])


def mouse(trial: Trial) -> None:
    _x_and_y(trial, "Mouse")


def section(trial: Trial) -> None:
    _x_and_y(trial, "SnakeSection")
    others = [(3, 5), (3, 6), (4, 5), (5, 3), (4, 4), (0, 0), (2, 5), (3, 4)]
    questions = [f"SnakeSection(3, 5) {s} SnakeSection{o}" for s in ("==", "!=") for o in others]
    questions += ["SnakeSection(300 + 1, 5) == SnakeSection(int('301'), 5)"]
    trial.compare(Snippet(question, accepts=_same_answer) for question in questions)


def _same_answer(expected: str, yours: str) -> bool:
    return yours != "None" and same_truth(expected, yours)


def _kind(sections: Any) -> str:
    """Whatever can grow and shrink as a list does, such as a deque, is as good as one."""
    return "a list" if isinstance(sections, MutableSequence) else f"a {type(sections).__name__}"


def new_snake(trial: Trial) -> None:
    trial.compare([Snippet("Snake(3, 5).sections", _kind)])
    shared = Snippet("Snake(3, 5).sections is Snake(1, 1).sections")
    if trial.observe(shared) == "True":
        trial.fail(
            "That is True: all snakes share one list.",
            "Each new snake needs a new list of its own.",
            tried=shared.tried,
            code=shared.code,
        )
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
    states = [
        RoomState(3, 1, ((0, 0),), "RIGHT"),
        RoomState(3, 2, ((1, 0), (0, 0)), "RIGHT"),
        RoomState(2, 3, ((1, 1), (1, 2), (0, 2)), "UP"),
        RoomState(1, 3, ((0, 1),)),
        winding(2, 2, 3),
        winding(4, 3, 11),
    ]
    just_eaten = [state._replace(mouse=state.sections[0]) for state in states[:3]]
    larger = [RoomState(4, 3, ((2, 1), (1, 1)), "RIGHT"), winding(17, 1, 14), winding(1, 17, 14)]
    for some in (states[:3], states[3:], just_eaten, larger):
        trial.compare(InRoom(state, "create_mouse") for state in some)


class Delay(Case):
    def __init__(self, length: int) -> None:
        self.length = length
        self.tried = f"We asked for the delay of a room whose snake has length {length}."
        self.code = "room.delay_ms()"

    def run(self, program: Program) -> Hashable:
        delay = build(program, winding(20, 20, self.length)).delay_ms()
        return by_value(delay)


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
        if not now > 0:
            trial.fail(
                f"Yours is {text}.",
                "The delay is a time to wait, so it stays above 0 however long the snake is.",
                tried=case.tried,
            )
        if now > before:
            trial.fail(
                f"Yours is {text}, which is more than the {before:g} of a shorter snake.",
                "The game should only ever get faster: the delay may stay level, but never rise.",
                tried=case.tried,
            )
        before = now


class Printing(InRoom):
    def __init__(self, state: RoomState) -> None:
        super().__init__(state, "__str__")
        self.tried = "We called `str(room)` on this room."

    def run(self, program: Program) -> Hashable:
        room = build(program, self.state)
        str(room)  # Printing must leave no trace.
        self.set_up_is_over(lambda: read(program, room, self.state).tiles())
        return printout(str(room))

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [r.tiles() if isinstance(r, RoomState) else clipped(r) for r in results]

    def describe(self, result: Any) -> str:
        return ""


def as_text(trial: Trial) -> None:
    states = [RoomState(4, 3, ((2, 1), (1, 1), (1, 0)), "RIGHT", (3, 2))]
    for size in [(3, 2), (2, 3)]:
        laid = [state for length in (1, 2, 4) for state in snakes(*size, length)]
        states += [s._replace(mouse=s.free()[n % len(s.free())]) for n, s in enumerate(laid)]
    states.append(winding(12, 11, 30)._replace(mouse=(11, 10)))
    trial.compare(map(Printing, states))
    if trial.observe(Snippet("Room(3, 2, Snake(0, 0)).mouse")) == "None":
        trial.compare([Printing(RoomState(3, 2, ((1, 0),)))])
    trial.compare([InRoom(states[0], "__str__")])
