"""Setting a room up in a learner's classes, so that whatever else they keep stays true."""

from collections.abc import MutableMapping, MutableSequence, MutableSet
from contextlib import ExitStack, suppress
from itertools import pairwise
from typing import Any

from sandlab.checker import Program, do_nothing, own_attributes

from .states import STEPS, Point, RoomState, read

ASKED_FOR = {"sections", "direction", "is_alive", "width", "height", "snake", "mouse"}
HEADINGS = {step: name for name, step in STEPS.items()}


def build(program: Program, state: RoomState) -> Any:
    """A program that keeps more than it is asked to gets there by playing, if it can."""
    with ExitStack() as undo:
        program.put("Room.create_mouse", do_nothing, undo)  # Some rooms roll for one at once.
        room = program["Room"](state.width, state.height, _joined(program, state.sections))
        if (own_attributes(room) | own_attributes(room.snake)) - ASKED_FOR:
            with suppress(Exception):  # A `move` that crashes is shown on a case of one step.
                if program["Snake.move"].__module__.startswith("sandlab"):
                    _catch_up_before_each_mouse(program, room)
                else:
                    room = _played(program, state) or room
    room.snake.direction = program["SnakeDirection"][state.direction]
    room.snake.is_alive = state.is_alive
    room.mouse = state.mouse and program["Mouse"](*state.mouse)
    return room


def _joined(program: Program, cells: tuple[Point, ...]) -> Any:
    """A long snake without `move`: each collection gains what a new snake in that cell has."""
    snake = program["Snake"](*cells[0])
    for name in sorted(own_attributes(snake) - ASKED_FOR):
        kept = getattr(snake, name, None)
        if not isinstance(kept, MutableSequence | MutableSet | MutableMapping):
            continue
        others = [getattr(program["Snake"](*cell), name) for cell in cells[1:]]
        for more in [other for other in others if other != kept]:
            if isinstance(kept, MutableSequence):
                kept.extend(more)
            else:
                kept |= more
    if missing := cells[len(snake.sections) :]:
        snake.sections.extend(program["SnakeSection"](*cell) for cell in missing)
    return snake


def _catch_up_before_each_mouse(program: Program, room: Any) -> None:
    """Our `move` is standing in. It changes only `sections`, and their mouse may need the rest."""

    def create_mouse() -> None:
        fresh = _joined(program, tuple((one.x, one.y) for one in room.snake.sections))
        for name in own_attributes(fresh) - ASKED_FOR:
            setattr(room.snake, name, getattr(fresh, name))
        type(room).create_mouse(room)

    room.create_mouse = create_mouse


def _played(program: Program, state: RoomState) -> Any:
    """Start at the tail, and eat a mouse in each later cell. None if the snake does not follow."""
    room = program["Room"](state.width, state.height, program["Snake"](*state.sections[-1]))
    for length, (old, new) in enumerate(pairwise(reversed(state.sections)), start=2):
        room.snake.direction = program["SnakeDirection"][HEADINGS[new[0] - old[0], new[1] - old[1]]]
        room.mouse = program["Mouse"](*new)
        room.step()
        if len(room.snake.sections) != length:
            return None
    after = read(program, room, state)
    return room if after.sections == state.sections and not after.misfit else None
