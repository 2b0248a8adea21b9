"""The smoke test for task 20. It returns a sentence on what was tried, and any remarks."""

import ast
import inspect
import random
from itertools import chain
from typing import Any

from sandlab.checker import (
    Cell,
    Complaint,
    Figure,
    Probes,
    Program,
    annotated,
    near_miss,
    one_call,
    own_attributes,
    parts_written,
)
from sandlab.sand import adapter

from . import builds, characters, crashes, remarks
from .cases import NAMES
from .crowds import crowded, require_sound
from .mix_ups import MixUps
from .remarks import functions_in

TURNS = 600
MOST_TURNS = 6_000  # for a rule that has changed nothing so far
TURNS_A_BOARD = 3  # then, since a board takes longer to lay than a turn to take
TURNS_A_FLAVOR = 15
TICKS = 60
TICKS_ALONE = 300  # enough for a color to run out, at one a tick
MOST_ON_LINES = 3  # remarks
CLASSES = ("Particle", "ParticleSimulator", "Character")
PLACES = {(1, 1): "in the middle", (0, 0): "at the bottom left", (2, 2): "at the top right"}
IF_IT_SITS_STILL = (
    "If it is meant to sit still, as stone does, make the whole rule one line in quotes, such as "
    '`"It sits still."`'
)
ALL_NEW = "Each particle had its state as it starts, so something has to set the rule off. "


class NoChange(Complaint):
    pass


def additions(program: Program, cell: Cell, is_brief: bool) -> str:
    mix_ups = MixUps(program)
    probes = Probes(cell, mix_ups.hear)

    def on_lines() -> list[str]:
        found = [
            crashes.on_replaced_names(program),
            *mix_ups.remarks(),
            *remarks.on_the_source(cell),
        ]
        return [*filter(None, found)][:MOST_ON_LINES] or [remarks.on_what_never_ran(probes)]

    try:
        with probes.put_into(program):
            tried, noticed = _try_all(program, cell, TURNS if is_brief else MOST_TURNS)
    except NoChange as complaint:
        raise annotated(complaint, advice="\n".join(on_lines())) from None
    except Exception as error:
        annotated(error, advice=crashes.advice(program, cell, error))
        raise
    if tried:
        said = f"There is no right answer here. We {' and '.join(tried)}, and nothing broke."
        return "\n".join(filter(None, [said, *on_lines(), *noticed]))
    marks = (mark for function in functions_in(cell) for mark in function.decorator_list)
    if any(ast.unparse(mark).startswith("flavor(") for mark in marks):
        return "A later rule for the same flavor replaces this cell's, so we only loaded it."
    imports = (node for node in ast.walk(cell.tree) if isinstance(node, ast.alias))
    helpers = parts_written(cell) - {one.asname or one.name for one in imports}
    if used := sorted(helpers & _names_used_by_others(program, cell)):
        return f"This cell is loaded, and another task 20 cell uses its `{used[0]}`."
    classes = (node.name for node in cell.tree.body if isinstance(node, ast.ClassDef))
    meant = next(filter(None, (near_miss(name, CLASSES) for name in classes)), None)
    raise annotated(
        Complaint(
            "This cell gives no flavor a rule, and adds to no class, so there is nothing to try. "
            'A rule is a function with a line like `@flavor("SAND")` just above it, `@` and all. '
            "A cell of helpers is saved all the same, and passes once a rule uses one."
        ),
        advice=f"Did you mean `class {meant}:`?" if meant else crashes.on_replaced_names(program),
    )


def _names_used_by_others(program: Program, cell: Cell) -> set[str]:
    """By the rules and methods of the other task 20 cells."""
    members = (member for name in CLASSES for member in vars(program.space[name]).values())
    codes = [inspect.unwrap(member).__code__ for member in members if inspect.isfunction(member)]
    codes = [code for code in codes if code.co_filename != cell.filename]
    for code in codes:  # It grows, by each comprehension and inner function.
        codes += filter(inspect.iscode, code.co_consts)
    return {name for code in codes for name in code.co_names}


def _try_all(program: Program, cell: Cell, most: int) -> tuple[list[str], list[str]]:
    """What was tried, and what was noticed on the way."""
    written = parts_written(cell)
    rules = program["Particle"].RULES
    flavors = [flavor for flavor, rule in rules.items() if _is_from(cell, program, rule)]
    tried = [_try_rule(program, cell, flavor, most) for flavor in flavors]
    noticed = []
    for flavor in flavors:
        _leave_alone(program, flavor)
        noticed += [builds.remark(program, cell, flavor), *_watched(program, flavor)]
    if written & {"Particle", "ParticleSimulator"}:
        world = crowded(program, 10)
        for _ in range(TICKS):
            with one_call():
                world.frame()
        require_sound(world, "your changes")
        tried.append(f"ran a crowded world for {TICKS} ticks")
    if "Character" in written:
        characters.steer(program)
        noticed += characters.remarks(program, cell)
        tried.append("steered your character through a crowded world")
    return tried, noticed


def _is_from(cell: Cell, program: Program, rule: Any) -> bool:
    """Two cells' rules can have one name, so a rule's own code says where it is from."""
    plain = inspect.unwrap(rule)
    if inspect.isfunction(plain) and program.space.get(plain.__name__) is not None:
        return plain.__code__.co_filename == cell.filename
    names = parts_written(cell)
    return any(program.find(name) is rule for name in names)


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
    general = ALL_NEW * bool(program["Particle"].STARTS.get(flavor)) + IF_IT_SITS_STILL
    raise NoChange(
        f"We gave {flavor.name} {most:,} turns among all kinds of neighbors, and its rule never "
        f"changed anything.\n{builds.remark(program, cell, flavor, has_passed=False) or general}"
    )


def _leave_alone(program: Program, flavor: Any) -> None:
    """With nothing else there to change it, a number can run on to where no color fits."""
    world = program["ParticleSimulator"](2, 2)
    for column in world.particles:
        column[:] = [program["Particle"](flavor) for _ in column]
    for tick in range(1, TICKS_ALONE + 1):
        with one_call():
            world.tick()
        require_sound(world, f"{tick} ticks of a world that began as all {flavor.name}")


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


def _contents(world: Any) -> list[dict[str, Any]]:
    """All that the particles hold, a learner's own attributes included."""
    return [
        {name: getattr(one, name, None) for name in {"flavor", "lifespan", *own_attributes(one)}}
        for column in world.particles
        for one in column
    ]


def _take_turn(program: Program, flavor: Any, kinds: int = 0, turns: int = 1) -> bool:
    """A turn among random neighbors, of this many kinds or of all. Did anything change?"""
    world = crowded(program, 3, kinds)
    x, y = random.choice([(1, 1), *PLACES])
    particle = world.particles[x][y] = program["Particle"](flavor)
    particle.lifespan = random.choice([particle.lifespan, min(particle.lifespan, 1)])
    before = _contents(world)
    try:
        with one_call():
            for _ in range(turns):
                if particle.flavor == flavor:
                    particle.action(world.get_neighbors(x, y))
    except Exception as error:
        for one, held in zip(chain.from_iterable(world.particles), before, strict=False):
            one.flavor = held["flavor"]
        annotated(
            error,
            tried=f"We gave a turn to the {flavor.name} {PLACES[x, y]} of this board.",
            figures=[Figure("Before", adapter.board_tiles(world))],
        )
        raise
    changed = _contents(world) != before
    if changed or not kinds:
        require_sound(world, f"a turn of {flavor.name}")
    return changed
