"""Smoke tests for tasks 20 and 21. Each returns a sentence on what was tried."""

import ast
import random
from enum import Enum
from typing import Any

from sandlab.checker import Cell, Complaint, Program, clipped, is_color, parts_written
from sandlab.sand import adapter

TURNS = 600
TICKS = 60
KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]


def additions(program: Program, cell: Cell) -> str:
    written = parts_written(cell)
    functions = [program.space.get(name) for name in written]
    rules = program["Particle"].RULES
    flavors = [flavor for flavor in rules if any(rules[flavor] is f for f in functions)]
    for flavor in flavors:
        _take_turns(program, flavor)
    tried = [f"gave {flavor.name} {TURNS} turns among all kinds of neighbors" for flavor in flavors]
    if written & {"Particle", "ParticleSimulator"}:
        world = _crowded(program, 10)
        for _ in range(TICKS):
            world.frame()
        _require_sound(world, "your changes")
        tried.append(f"ran a crowded world for {TICKS} ticks")
    if "Character" in written:
        _steer(program)
        tried.append("steered your character through a crowded world")
    if not tried:
        return "This cell gives no flavor a rule, so we only loaded it. Is `@flavor` missing?"
    return f"There is no right answer here. We {' and '.join(tried)}, and nothing broke."


def _crowded(program: Program, side: int) -> Any:
    world = program["ParticleSimulator"](side, side)
    flavors = list(adapter.flavors_by_name(world).values())
    flavors += [program["ParticleFlavor"].EMPTY] * (len(flavors) // 2)
    for column in world.particles:
        column[:] = [program["Particle"](random.choice(flavors)) for _ in column]
    return world


def _take_turns(program: Program, flavor: Any) -> None:
    for _ in range(TURNS):
        world = _crowded(program, 3)
        x, y = random.choice([(1, 1), (1, 1), (0, 0), (2, 2)])
        particle = world.particles[x][y] = program["Particle"](flavor)
        particle.lifespan = random.choice([particle.lifespan, min(particle.lifespan, 1)])
        board = " / ".join(adapter.board_text(world).split())
        try:
            particle.action(world.get_neighbors(x, y))
        except Exception as error:
            error.add_note(
                f"We gave the {flavor.name} at ({x}, {y}) a turn on the board `{board}`."
            )
            raise
        _require_sound(world, f"a turn of {flavor.name}")


def _require_sound(world: Any, after: str) -> None:
    for particle in (one for column in world.particles for one in column):
        if not isinstance(particle.flavor, Enum):
            wrong = f"the flavor {particle.flavor!r}. A flavor looks like `ParticleFlavor.WATER`"
        elif not isinstance(particle.lifespan, int):
            wrong = f"the lifespan {particle.lifespan!r}. A lifespan is a whole number"
        elif not is_color(particle.color()):
            wrong = f"the color {particle.color()!r}. A color is three numbers from 0 to 255"
        else:
            continue
        raise Complaint(clipped(f"After {after}, a particle has {wrong}."))


def _steer(program: Program) -> None:
    world, character = _crowded(program, 20), program.space["Character"]()
    character.enter(world)
    for _ in range(TURNS):
        character.press(random.choice(KEYS))
        character.tick(world)
        if not all(map(is_color, character.draw().values())):
            raise Complaint("Each of your character's colors must be three numbers from 0 to 255.")


def video(program: Program, cell: Cell) -> str:
    calls = (node.func for node in ast.walk(cell.tree) if isinstance(node, ast.Call))
    if not any(ast.unparse(call).rpartition(".")[2] == "record" for call in calls):
        raise Complaint("This cell does not call `record` yet.")
    return "We only checked that this cell calls `record`. Whether the clip is good is up to you."
