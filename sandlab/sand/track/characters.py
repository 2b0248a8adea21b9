"""The smoke test for a task 20 cell that adds to `Character`."""

import ast
import random
from numbers import Real

from sandlab.checker import (
    Cell,
    Complaint,
    Program,
    clipped,
    is_color,
    near_miss,
    one_call,
    parts_written,
)
from sandlab.sand import adapter

from .crowds import crowded, require_sound

KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]
TICKS = 300
NUMBERS = ("FULL_HEALTH", "JUMP", "STRIDE", "CLIMB")


def steer(program: Program) -> None:
    cls = program.space["Character"]
    for name in NUMBERS:
        if not isinstance(value := getattr(cls, name), Real | property):
            raise Complaint(f"Your character's `{name}` is {clipped(repr(value))}, not a number.")
    # A crowd hurts all the time, and a character who is hurt looks different.
    for world in (program["ParticleSimulator"](20, 20), crowded(program, 20)):
        character = cls()
        if sentence := character.unknown_flavors(world):
            raise Complaint(clipped(sentence))
        character.enter(world)
        for flavor in adapter.flavors_by_name(world).values():  # Its walk may miss some.
            lone = program["ParticleSimulator"](1, 1)
            lone.particles[0][0] = program["Particle"](flavor)
            character.touch(list(lone.particles[0]))
            require_sound(lone, f"your character touched {flavor.name}")
        for _ in range(TICKS):
            character.press(random.choice(KEYS))
            with one_call():
                character.tick(world)
            if not all(map(is_color, character.draw().values())):
                raise Complaint(
                    "Each of your character's colors must be three numbers from 0 to 255."
                )
        require_sound(world, "your character's walk")


def remarks(program: Program, cell: Cell) -> list[str]:
    on_settings = _on_unknown_settings(program, cell)
    return [on_settings, _on_the_picture(program), _on_health(program), _on_harm(program)]


def _on_health(program: Program) -> str:
    cls = program.space["Character"]
    character = cls()
    if "health" not in vars(cls) and vars(character).get("health") in (None, cls.FULL_HEALTH):
        return ""
    return "Each start sets `health` to `FULL_HEALTH`, so that is the one to change."


def _on_the_picture(program: Program) -> str:
    widths = [len(row) for row in program.space["Character"]().PICTURE]
    if len(set(widths)) == 1:
        return ""
    return (
        f"The rows of `PICTURE` have {', '.join(map(str, widths))} letters. If you meant them to "
        "be alike, look for a missing comma, which joins two rows."
    )


def _on_unknown_settings(program: Program, cell: Cell) -> str:
    known = dir(program.space["Character"].__base__)
    read = {getattr(node, "attr", "") for node in ast.walk(cell.tree)}
    for part in sorted(parts_written(cell)):
        owner, _, name = part.partition(".")
        is_idle = owner == "Character" and name and name not in {*known, *read}
        if is_idle and (meant := near_miss(name, known)):
            return f"Our character makes no use of `{name}`. Did you mean `{meant}`?"
    return ""


def _on_harm(program: Program) -> str:
    """A `touch` of one's own takes the place of the one that reads HURT_BY."""
    cls, world = program.space["Character"], crowded(program, 20)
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
                    f"{name} is in `HURT_BY`, but touching it cost no health. To use `HURT_BY`, "
                    "call `super().touch(particles)` in your `touch`."
                )
    return ""
