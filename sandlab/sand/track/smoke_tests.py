"""The smoke test for task 20. It returns a sentence on what was tried."""

import ast
import random
from enum import Enum
from importlib.resources import files
from itertools import chain
from numbers import Integral
from typing import Any

from sandlab.checker import (
    Cell,
    Complaint,
    Program,
    clipped,
    is_color,
    near_miss,
    one_call,
    own_attributes,
    parts_written,
)
from sandlab.sand import adapter

from . import builds, remarks
from .cases import NAMES
from .remarks import functions_in

TURNS = 600
MOST_TURNS = 6_000  # for a rule that has changed nothing so far
TURNS_A_BOARD = 3  # then, since a board takes longer to lay than a turn to take
TURNS_A_FLAVOR = 15
TICKS = 60
TICKS_ALONE = 300  # enough for a color to run out, at one a tick
A_DIRECTION = (
    "That is a direction, not the particle that lies there, which is `neighbors[direction]`. "
    "For a loop over the particles, there is `neighbors.values()`."
)
IF_IT_SITS_STILL = (
    " If it is meant to sit still, as stone does, make the whole rule one line in quotes, such as "
    '`"It sits still."`'
)
CALLS_ITSELF = "`action` is what calls this rule. To fall, call `self.fall(neighbors)` instead."
KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]


def additions(program: Program, cell: Cell, is_brief: bool) -> str:
    written = parts_written(cell)
    functions = [program.space.get(name) for name in written]
    rules = program["Particle"].RULES
    flavors = [flavor for flavor in rules if any(rules[flavor] is f for f in functions)]
    most = TURNS if is_brief else MOST_TURNS
    with remarks.on_comparisons(program, cell) as noticed:
        tried = [_try_rule(program, cell, flavor, most) for flavor in flavors]
    for flavor in flavors:
        _leave_alone(program, flavor)
        noticed += [builds.remark(program, cell, flavor), *_watched(program, flavor)]
    if written & {"Particle", "ParticleSimulator"}:
        world = _crowded(program, 10)
        for _ in range(TICKS):
            with one_call():
                world.frame()
        _require_sound(world, "your changes")
        tried.append(f"ran a crowded world for {TICKS} ticks")
    remark = "".join(noticed) + remarks.on_the_source(program, cell)
    if "Character" in written:
        _steer(program)
        remark += _harmless(program)
        tried.append("steered your character through a crowded world")
    if tried:
        said = f"There is no right answer here. We {' and '.join(tried)}, and nothing broke."
        return f"{said}\n{remark.strip()}".strip()
    marks = (mark for function in functions_in(cell) for mark in function.decorator_list)
    if any(ast.unparse(mark).startswith("flavor(") for mark in marks):
        return "A later rule for the same flavor replaces this cell's, so we only loaded it."
    raise Complaint(
        "This cell gives no flavor a rule, and adds to no class, so there is nothing to try. "
        'A rule is a function with a line like `@flavor("SAND")` just above it.'
    )


def _try_rule(program: Program, cell: Cell, flavor: Any, most: int) -> str:
    changes = [_take_turn(program, flavor) for _ in range(TURNS)]
    tried = f"gave {flavor.name} {TURNS} turns among all kinds of neighbors"
    if any(changes):
        return tried
    only_ages = flavor.name not in NAMES.values() and flavor in program["LIFESPANS"]
    if only_ages or _is_still_by_design(cell, program["Particle"].RULES[flavor].__name__):
        return f"{tried}, in which it changed nothing"
    # Some rules wait for a rare roll, or for several neighbors of one kind.
    boards = (most - TURNS) // TURNS_A_BOARD
    if any(_take_turn(program, flavor, 2, TURNS_A_BOARD) for _ in range(boards)):
        return tried
    all_new = " Each particle had its state as it starts, so something has to set the rule off."
    general = all_new * bool(program["Particle"].STARTS.get(flavor)) + IF_IT_SITS_STILL
    raise Complaint(
        f"We gave {flavor.name} {most:,} turns among all kinds of neighbors, and its rule never "
        f"changed anything.{builds.remark(program, cell, flavor, has_passed=False) or general}"
    )


def _leave_alone(program: Program, flavor: Any) -> None:
    """With nothing else there to change it, a number can run on to where no color fits."""
    world = program["ParticleSimulator"](2, 2)
    for column in world.particles:
        column[:] = [program["Particle"](flavor) for _ in column]
    for tick in range(1, TICKS_ALONE + 1):
        with one_call():
            world.tick()
        _require_sound(world, f"{tick} ticks of a world that began as all {flavor.name}")


def _watched(program: Program, flavor: Any) -> list[str]:
    others = adapter.flavors_by_name(program["ParticleSimulator"](1, 1)).values()
    edge = (remarks.on_the_edge(program, flavor) for _ in range(TICKS))
    lifespans = (remarks.on_lifespans(program, flavor, one) for one in [*others] * TURNS_A_FLAVOR)
    return [next(filter(None, turns), "") for turns in (edge, lifespans)]


def _is_still_by_design(cell: Cell, rule: str) -> bool:
    """Is this function only a docstring?"""
    return any(
        ast.get_docstring(function) and all(isinstance(n, ast.Pass) for n in function.body[1:])
        for function in functions_in(cell)
        if function.name == rule
    )


def _crowded(program: Program, side: int, kinds: int = 0) -> Any:
    world = program["ParticleSimulator"](side, side)
    flavors = list(adapter.flavors_by_name(world).values())
    flavors += [program["ParticleFlavor"].EMPTY] * (len(flavors) // 2)
    if kinds:
        flavors = random.sample(flavors, kinds)
    make = program["Particle"]
    for column in world.particles:
        column[:] = [make(random.choice(flavors)) for _ in column]
    return world


def _contents(world: Any) -> list[dict[str, Any]]:
    """All that the particles hold, a learner's own attributes included."""
    return [
        {name: getattr(one, name, None) for name in {"flavor", "lifespan", *own_attributes(one)}}
        for column in world.particles
        for one in column
    ]


def _take_turn(program: Program, flavor: Any, kinds: int = 0, turns: int = 1) -> bool:
    """A turn among random neighbors, of this many kinds or of all. Did anything change?"""
    world = _crowded(program, 3, kinds)
    x, y = random.choice([(1, 1), (1, 1), (0, 0), (2, 2)])
    particle = world.particles[x][y] = program["Particle"](flavor)
    particle.lifespan = random.choice([particle.lifespan, min(particle.lifespan, 1)])
    before, rule = _contents(world), program["Particle"].RULES[flavor]
    try:
        with one_call():
            for _ in range(turns):
                if particle.flavor == flavor:
                    particle.action(world.get_neighbors(x, y))
    except Exception as error:
        _require_flavor(program, error)
        for one, held in zip(chain.from_iterable(world.particles), before, strict=False):
            one.flavor = held["flavor"]
        board = " / ".join(adapter.board_text(world).split())
        error.add_note(f"We gave the {flavor.name} at ({x}, {y}) a turn on the board `{board}`.")
        if isinstance(error, AttributeError) and isinstance(error.obj, program["Particle"]):
            _explain_state(error)
        if isinstance(error, AttributeError) and error.obj in list(program.space["Direction"]):
            error.add_note(A_DIRECTION)
        if isinstance(error, RecursionError) and "action" in rule.__code__.co_names:
            error.add_note(CALLS_ITSELF)
        raise
    changed = _contents(world) != before
    if changed or not kinds:
        _require_sound(world, f"a turn of {flavor.name}")
    return changed


def _explain_state(error: AttributeError) -> None:
    if error.name and not near_miss(error.name, dir(error.obj)):
        error.add_note(
            f"If each particle is to keep its own `{error.name}`, give it a value to start with: "
            f'add `state={{"{error.name}": 0}}` to the `@flavor(...)` line.'
        )


def _require_flavor(program: Program, error: Exception) -> None:
    """The board has no part in a missing flavor. A copied example may need another example."""
    if isinstance(error, AttributeError) and error.obj is program.space["ParticleFlavor"]:
        name = error.name or ""
        # Read, not imported: that would run the model, which no check may do.
        examples = files("sandlab.extras").joinpath("examples.py").read_text("utf-8")
        if f'@flavor("{name}"' in examples:
            raise Complaint(
                f"This rule uses `ParticleFlavor.{name}`, which your world does not have yet. "
                "There is an example of it. In a new cell, run "
                "`from sandlab.extras import examples`. In another, run "
                f"`examples.{name.lower()}??`, and copy that into this cell too."
            )
        if not near_miss(name, dir(error.obj)):
            error.add_note(
                f'A flavor exists once a task 20 cell has a rule under `@flavor("{name}", ...)`.'
            )
        raise error


def _require_sound(world: Any, after: str) -> None:
    for particle in (one for column in world.particles for one in column):
        if not isinstance(value := particle.flavor, Enum):
            what, rule = "flavor", "A flavor looks like `ParticleFlavor.WATER`."
        elif not isinstance(value := particle.lifespan, Integral):
            what, rule = "lifespan", "A lifespan is a whole number."
        elif not is_color(value := particle.color()):
            what = "color"
            rule = f"It is {adapter.described(particle)}. A color is three numbers from 0 to 255."
        else:
            continue
        raise Complaint(f"After {after}, a particle has the {what} {clipped(repr(value))}. {rule}")


def _steer(program: Program) -> None:
    # A crowd hurts all the time, and a character who is hurt looks different.
    for world in (program["ParticleSimulator"](20, 20), _crowded(program, 20)):
        character = program.space["Character"]()
        if sentence := character.unknown_flavors(world):
            raise Complaint(clipped(sentence))
        character.enter(world)
        for flavor in adapter.flavors_by_name(world).values():  # Its walk may miss some.
            character.touch([program["Particle"](flavor)])
        for _ in range(TURNS // 2):
            character.press(random.choice(KEYS))
            with one_call():
                character.tick(world)
            if not all(map(is_color, character.draw().values())):
                raise Complaint(
                    "Each of your character's colors must be three numbers from 0 to 255."
                )


def _harmless(program: Program) -> str:
    """A `touch` of one's own takes the place of the one that reads HURT_BY."""
    cls, world = program.space["Character"], _crowded(program, 20)
    if not {"HURT_BY", "touch"} <= vars(cls).keys():
        return ""
    for name, flavor in adapter.flavors_by_name(world).items():
        character, particles = cls(), [program["Particle"](flavor)]
        if character.is_hurt_by(particles):
            character.enter(world)
            before = character.health
            character.touch(particles)
            if character.health >= before:
                return (
                    f" {name} is in `HURT_BY`, but touching it cost no health. To use `HURT_BY`, "
                    "call `super().touch(particles)` in your `touch`."
                )
    return ""
