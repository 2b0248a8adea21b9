"""What a canvas does to a world, call after call: paint, tick, draw, clear, and make another."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from sandlab.checker import Program, Session, Tiles, as_int, enum_name, plain

from . import cases
from .cases import FULL, NAMES, Grid

GRID = "ParticleSimulator.__init__"
SAFE_PAINT_TASK, GROWING_TASK, AGEING_TASK = 9, 17, 18
LETTERS = {1: "ssn.", 15: "b", 16: "ww", 17: "pr", 19: "ff"}  # by the task that gives their rule
ROLLING = ("WATER", "PLANT", "FLOWER")
CLEARING = """\
for x in range({0}.width):
    for y in range({0}.height):
        {0}.particles[x][y] = Particle(ParticleFlavor.EMPTY)"""
LARGE_CALLS = {
    "__init__": "",
    "paint": "for n in range(60):\n    sim.paint(79 - n, 59 - n)\n    sim.paint(79, n)",
    "draw": "sim.draw()",
    "get_neighbors": "sim.get_neighbors(78, 59)",
    "tick": "sim.tick()",
    "__str__": "str(sim)",
    "from_board_string": 'sim = ParticleSimulator.from_board_string(("s." * 40 + "\\n") * 60)',
    "frame": "sim.frame()",
}
MOST_ROLLING = 2
MOST_DRAWN = 12  # cells a side


class WorldState(NamedTuple):
    size: tuple[Any, Any]
    brush: str
    grid: Grid


class TwoParticles(Session):
    """Until there is a grid."""

    rounds = 1

    def lines(self, dice: Random) -> Iterator[str]:
        if self.has(GRID) or GRID in self.written:
            return
        yield "first = Particle(ParticleFlavor.SAND)"
        yield "second = Particle(ParticleFlavor.EMPTY)"
        for _ in range(12):
            one, other = dice.sample(["first", "second"], 2)
            flavor = dice.choice(["SAND", "WATER", "BARRIER", "FOUNTAIN"])
            yield from [f"{one}.color()", f"{one}.flavor = ParticleFlavor.{flavor}"]
            yield from [f"{one}.color()", f"{one}.move_into({other})"]

    def look(self, program: Program, thing: Any) -> Any:
        return cases.state_of(thing)

    def read(self, line: str, result: Any) -> Any:
        return plain(as_int(result)) if ".color" in line else None

    def describe(self, before: Any, after: Any) -> str:
        return f"it is {cases.words(after)}"


class Worlds(Session):
    """How worlds are looked at, and what may be asked of them."""

    def letters(self, may_roll: bool) -> str:
        reached = [
            one for task, one in LETTERS.items() if task == 1 or self.setting.has_reached(task)
        ]
        return "".join(one for one in "".join(reached) if may_roll or NAMES[one] not in ROLLING)

    def choosing(self, name: str, letter: str) -> str:
        if self.has("ParticleSimulator.press"):
            return f'{name}.press("{letter}")'
        return f"{name}.brush = ParticleFlavor.{NAMES[letter]}"

    def allows(self, line: str) -> bool:
        if not (call := re.search(r"(\w+)\.(\w+)\((?:(-?\d+), (-?\d+))?", line)):
            return True
        name, method, x, y = call.groups()
        if (world := self.state.get(name)) is None:
            return True
        if x and method != "valid_index":
            is_inside = 0 <= int(x) < world.size[0] and 0 <= int(y) < world.size[1]
            return is_inside or (method == "paint" and self.setting.has_reached(SAFE_PAINT_TASK))
        if method not in ("tick", "frame", "draw"):
            return True
        flavors = [flavor for flavor, _ in chain.from_iterable(world.grid)]
        if method != "tick" and not self._ages() and any(one in FULL for one in flavors):
            return False  # A program that has got further lets these fade.
        rolling = sum(map(flavors.count, ROLLING))
        if rolling and "FIRE" in flavors:
            rolling += flavors.count("FIRE")
        return method == "draw" or rolling <= (0 if line.startswith("for") else MOST_ROLLING)

    def _ages(self) -> bool:
        return self.setting.has_reached(AGEING_TASK)

    def look(self, program: Program, thing: Any) -> Any:
        if isinstance(thing, int):  # A loop's variable.
            return None
        grid = cases.grid_of(thing)
        if self.setting.has_reached(GROWING_TASK) and not self._ages():
            grid = tuple(tuple(cases.fresh(name) for name, _ in row) for row in grid)
        brush = enum_name(thing.brush, plain) if self.has("ParticleSimulator.paint") else ""
        return WorldState(as_int((thing.width, thing.height)), brush, grid)

    def read(self, line: str, result: Any) -> Any:
        if line.endswith((".draw()", ".frame()")):
            return [[tuple(color) for color in column] for column in result]
        if ".get_neighbors" in line and isinstance(result, Mapping):
            found = {enum_name(way): cases.state_of(one)[0] for way, one in result.items()}
            return {way: found.get(way) for way in ("UP", "DOWN", "LEFT", "RIGHT")}
        if ".valid_index" in line:
            return bool(result)
        return result if line.startswith("str(") else None

    def accepts(self, expected: Any, yours: Any) -> bool:
        """A faded color may be one off, as it may in task 18."""
        if not (self._ages() and isinstance(expected, list)):
            return False
        ours, theirs = (list(chain(*chain(*colors))) for colors in (expected, yours))
        return list(map(len, expected)) == list(map(len, yours)) and (
            len(ours) == len(theirs)
            and all(b in (a - 1, a, a + 1) for a, b in zip(ours, theirs, strict=True))
        )

    def picture(self, seen: Any) -> Tiles | str | None:
        is_small = seen.grid and max(len(seen.grid), len(seen.grid[0])) <= MOST_DRAWN
        return cases.tiles_of(seen.grid) if is_small else None

    def describe(self, before: Any, after: Any) -> str:
        if before is None or before.size != after.size:
            return f"its width is {after.size[0]}, and its height is {after.size[1]}"
        words = cases.grid_changes(before.grid, after.grid)
        if before.brush == after.brush:
            return words
        brush = f"its brush becomes {after.brush}"
        return brush if before.grid == after.grid else f"{words}, and {brush}"


class SmallWorlds(Worlds):
    """The first round has no dice in it, and so can be long."""

    rounds = 2

    def lines(self, dice: Random) -> Iterator[str]:
        letters = self.letters(may_roll=self.round_number > 0)
        if not self.has(GRID) or (self.round_number and letters == self.letters(may_roll=False)):
            return
        yield "sim = ParticleSimulator(3, 4)"
        for count in range(6 if self.round_number else 10):
            if count == 2:
                yield "other = ParticleSimulator(4, 2)"
            name = "other" if count > 1 and dice.random() < 0.3 else "sim"
            yield from self._visit(name, letters[-6:] if self.round_number else letters, dice)

        if not self.round_number and self.has("ParticleSimulator.tick"):
            yield from self._pile()

    def _pile(self) -> Iterator[str]:
        """A held button pours a pile. It comes to rest, and then loses what it stands on."""
        yield "sim = ParticleSimulator(1, 4)"
        if "ParticleSimulator.tick" in self.written:  # Some seconds of play.
            yield "for _ in range(300):\n    sim.tick()"
        yield self.choosing("sim", "s")
        yield "for _ in range(3):\n    sim.paint(0, 3)\n    sim.tick()"
        yield from ["for _ in range(12):\n    sim.tick()", self.choosing("sim", ".")]
        yield from ["sim.paint(0, 0)", "sim.tick()", "sim.draw()"]

    def _visit(self, name: str, letters: str, dice: Random) -> Iterator[str]:
        """Look, change something, let it run, and look again."""
        width, height = self.state[name].size
        x, y = dice.randrange(width), max(dice.randrange(height), dice.randrange(height))
        looks = [f"{name}.draw()", f"{name}.get_neighbors({x}, {max(0, y - 1)})"]
        looks += [f"{name}.valid_index({dice.randrange(5)}, {dice.randrange(5)})"]
        if self.has("ParticleSimulator.__str__"):
            looks.append(f"str({name})")
        look, letter = dice.choice(looks), dice.choice(letters)
        yield look
        if not self.has("ParticleSimulator.paint"):
            yield f"{name}.particles[0][1].flavor = ParticleFlavor.{NAMES[letter]}"
        else:
            yield self.choosing(name, letter)
        yield f"{name}.paint({x}, {y})"
        rest = f"for _ in range(12):\n    {name}.tick()"
        yield from dice.choices([f"{name}.tick()", f"{name}.frame()", rest], [3, 3, 2], k=2)
        yield look
        if dice.random() < 0.3:
            yield dice.choice(
                [
                    CLEARING.format(name),
                    f"{name} = ParticleSimulator({dice.randint(2, 4)}, {dice.randint(2, 4)})",
                    f'{name} = ParticleSimulator.from_board_string("s.\\n..\\nn.")',
                    f"{name}.paint({width}, {y})",
                ]
            )


class LargeWorld(Worlds):
    """At the size of the notebooks' canvases."""

    rounds = 1

    def lines(self, dice: Random) -> Iterator[str]:
        """Each call is slow, so a task makes only those that it has written."""
        parts = {f"ParticleSimulator.{method}": call for method, call in LARGE_CALLS.items()}
        calls = [call for part, call in parts.items() if part in self.written and self.has(part)]
        if calls:
            yield "sim = ParticleSimulator(80, 60)"
            yield from dict.fromkeys(call for call in [LARGE_CALLS["paint"], *calls] if call)
