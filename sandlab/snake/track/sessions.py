"""Whole games: steer for the mouse, grow, start again from a copy, and play in a second room."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

from sandlab.checker import Program, Session, Tiles, as_int, by_value, printout

from .cases import InRoom
from .moves import DYING_TASK, EATING_TASK, KEYS
from .pieces import DELAYS
from .states import STEPS, RoomState, read

SIZES = [(6, 5), (20, 20)]  # one for each round
TURNS = 45


class Games(Session):
    rounds = len(SIZES)

    def lines(self, dice: Random) -> Iterator[str]:
        if not self.has("Room.__init__"):
            return
        yield "import copy"
        yield self._new("room", *SIZES[self.round_number])
        yield "start = copy.deepcopy(room)"
        for turn in range(TURNS if self.has("Room.step") else 12):
            if turn == 3:
                yield self._new("other", 4, 3)
            name = "other" if turn > 3 and dice.random() < 0.2 else "room"
            yield from self._turn(name, dice)
            yield f"{name}.delay_ms()"
            if self.has("Room.__str__") and dice.random() < 0.3:
                yield f"str({name})"
            if not self.state[name].is_alive:
                yield from [f"{name}.turn(None)", f"{name} = copy.deepcopy(start)"]

    def _new(self, name: str, width: int, height: int) -> str:
        line = f"{name} = Room({width}, {height}, Snake({width // 2}, {height // 2}))"
        return f"{line}\n{name}.create_mouse()" if self.has("Room.create_mouse") else line

    def _turn(self, name: str, dice: Random) -> Iterator[str]:
        room = self.state[name]
        if not self.has("Room.step"):
            yield f"{name}.create_mouse()"
            return
        ways = [room._replace(direction=way) for way in dice.sample(list(STEPS), 4)]
        safe = [way for way in ways if _is_free(way, way.ahead())]
        way = safe[0] if safe and dice.random() < 0.97 else ways[0]
        if way in safe and self.setting.has_reached(EATING_TASK) and dice.random() < 0.5:
            yield f"{name}.mouse = Mouse{way.ahead()}"
        if self.has("Room.turn"):
            yield f'{name}.turn("Arrow{way.direction.title()}")'
        else:
            yield f"{name}.snake.direction = SnakeDirection.{way.direction}\n{name}.step()"

    def allows(self, line: str) -> bool:
        room = self.state.get(line.partition(".")[0])
        if room is None or line.endswith("delay_ms()"):
            return room is None or len(room.sections) in DELAYS  # Other lengths are theirs to set.
        if place := re.search(r"Mouse\((\d+), (\d+)\)", line):
            return _is_free(room, (int(place[1]), int(place[2])))
        key = re.search(r"Arrow\w+|(?<=SnakeDirection\.)\w+", line)
        if not room.is_alive or not key:
            return ".step" not in line and (not room.is_alive or ".turn" not in line)
        turned = room._replace(direction=KEYS.get(key[0], key[0]))
        if STEPS[turned.direction] == tuple(-n for n in STEPS[room.direction]):
            return ".turn" in line and len(room.sections) > 1  # A lone head may turn back, or not.
        if turned.ahead() == room.mouse:
            is_the_last = len(room.sections) + 1 == room.width * room.height
            return self.setting.has_reached(EATING_TASK) and not is_the_last
        return _is_free(room, turned.ahead()) or self.setting.has_reached(DYING_TASK)

    def look(self, program: Program, thing: Any) -> Any:
        room = read(program, thing, RoomState(as_int(thing.width), as_int(thing.height), ()))
        if not self.has("Room.create_mouse"):  # A room may roll for one at once.
            room = room._replace(mouse=None)
        return room if room.is_alive else room._replace(direction="DOWN")

    def read(self, line: str, result: Any) -> Any:
        if line.startswith("str("):
            return printout(result)
        return by_value(result) if line.endswith("delay_ms()") else None

    def adopt(self, line: str, ours: dict[str, Any], yours: dict[str, Any]) -> bool:
        name = re.split(r"\W", line)[0]
        if (room := yours.get(name)) and room.mouse and _is_free(room, room.mouse):
            ours[name].mouse = ours["Mouse"](*room.mouse)
        return True

    def picture(self, seen: Any) -> Tiles | str | None:
        return seen.tiles()

    def describe(self, before: Any, after: Any) -> str:
        if before is None or before[:2] != after[:2]:
            return f"it is {after.width} wide and {after.height} high"
        return InRoom(before, "step").describe(after)


def _is_free(room: RoomState, cell: tuple[Any, Any]) -> bool:
    x, y = cell
    return x in range(room.width) and y in range(room.height) and cell not in room.sections
