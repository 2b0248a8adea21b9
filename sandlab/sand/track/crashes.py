"""Advice on the crashes that are usual in a task 20 cell."""

import ast
import inspect
import traceback
from importlib.resources import files
from statistics import mode
from types import CodeType

from sandlab.checker import Cell, Program, is_color, near_miss, one_call
from sandlab.enums import ParticleFlavor

from .mix_ups import DIRECTION, FLAVOR, TO_THE_PARTICLE, MixUps

KEYS_ARE_DIRECTIONS = (
    "`neighbors` is a dict whose keys are directions, as in `neighbors[Direction.UP]`. To pick a "
    "neighbor at random, choose from a list of directions first."
)
CALLS_ITSELF = "`action` is what calls this rule. To fall, call `self.fall(neighbors)` instead."


def advice(program: Program, cell: Cell, error: Exception) -> str:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if cause := on_replaced_names(program) or _on_a_flavor_from_task_1(program):
        return cause
    if isinstance(error, AttributeError) and error.name:
        if replaced := _on_a_replaced_init(cell, error.obj, error.name):
            return replaced
        if isinstance(error.obj, program["Particle"]) and _is_called(cell, error.name):
            return _on_a_missing_method(cell, error.name)
        return _on_a_missing_name(program, error.obj, error.name)
    if isinstance(error, KeyError) and frames[-1].f_code.co_name == "__missing__":
        return KEYS_ARE_DIRECTIONS
    theirs = [frame.f_code for frame in frames if frame.f_code.co_filename == cell.filename]
    return _on_a_recursion(program, theirs) if isinstance(error, RecursionError) and theirs else ""


def on_replaced_names(program: Program) -> str:
    """In tasks 1 to 19 a learner adds members to an enum, so it is natural to try that here."""
    for name in ("ParticleFlavor", "Direction"):
        if program.space[name] is not getattr(program.space["kit"], name):
            return (
                f"A task 20 cell defines or imports `{name}`, which hides the one that your world "
                "uses. Take that out: `@flavor(...)` is all that a new flavor needs."
            )
    return ""


def _on_a_flavor_from_task_1(program: Program) -> str:
    """One that was only added to the enum has no color, which spoils any world that has it."""
    flavors = program["ParticleFlavor"].__members__
    known = {*ParticleFlavor.__members__, *(flavor.name for flavor in program["Particle"].RULES)}
    if flavors.keys() <= known:
        return ""
    colorless = [name for name, flavor in flavors.items() if not _has_a_color(program, flavor)]
    if not colorless or known.intersection(colorless):
        return ""
    return (
        f"{colorless[0]}, which you added to `ParticleFlavor` in task 1, has no color. Take it out "
        f'there: in task 20, `@flavor("{colorless[0]}", ...)` makes a flavor, color and all.'
    )


def _has_a_color(program: Program, flavor: object) -> bool:
    try:
        with one_call():
            return is_color(program["Particle"](flavor).color())
    except Exception:
        return False


def _on_a_replaced_init(cell: Cell, owner: object, name: str) -> str:
    """If the `__init__` that this cell's hides is what mentions the missing name."""
    own, *earlier = [vars(cls).get("__init__") for cls in type(owner).__mro__]
    if not inspect.isfunction(own) or own.__code__.co_filename != cell.filename:
        return ""
    is_set_there = any(name in one.__code__.co_names for one in filter(inspect.isfunction, earlier))
    if "__init__" in own.__code__.co_names or not is_set_there:
        return ""
    return (
        f"The `__init__` on line {own.__code__.co_firstlineno} replaces the one that sets "
        f"`{name}`. Start yours with `super().__init__(...)`, and hand on its arguments."
    )


def _is_called(cell: Cell, method: str) -> bool:
    calls = (node for node in ast.walk(cell.tree) if isinstance(node, ast.Call))
    return any(getattr(call.func, "attr", "") == method for call in calls)


def _on_a_missing_method(cell: Cell, name: str) -> str:
    classes = [node for node in cell.tree.body if isinstance(node, ast.ClassDef)]
    outside = (n for top in cell.tree.body if top not in classes for n in ast.walk(top))
    if not any(isinstance(node, ast.FunctionDef) and node.name == name for node in outside):
        return ""
    return (
        f"Your `def {name}` is not a method. To make it one, put it just under a "
        "`class Particle:` line, indented once."
    )


def _on_a_recursion(program: Program, calls: list[CodeType]) -> str:
    name, uses = (code := mode(calls)).co_name, code.co_names
    if name in uses and any(hasattr(base, name) for base in program["Particle"].__bases__):
        return f"`self.{name}` is this very method. The one that it replaced is `super().{name}`."
    return CALLS_ITSELF if "action" in uses else ""


def _on_a_missing_name(program: Program, owner: object, name: str) -> str:
    kind = MixUps(program).kind(owner)
    if kind == DIRECTION:
        return f"That is a direction, not a particle. {TO_THE_PARTICLE}"
    if kind == FLAVOR:
        return "That is only a flavor. The particle itself is what has it: leave `.flavor` off."
    if owner is program.space["ParticleFlavor"] and (example := _on_an_example(name)):
        return example
    if near_miss(name, (other for other in dir(owner) if other[:2] != "__")):
        return ""
    if owner is program.space["ParticleFlavor"]:
        return f'A flavor exists once a task 20 cell has a rule under `@flavor("{name}", ...)`.'
    if owner is program.space["Direction"]:
        return f"The directions are {', '.join(dir(owner))}."
    if isinstance(owner, program.space["Character"] | program.space["ParticleSimulator"]):
        return (
            f"If `{name}` is something new to keep, give it a value to start with, as in "
            f"`{name} = 0`, just under `class {type(owner).__name__}:`."
        )
    if not isinstance(owner, program["Particle"]):
        return ""
    if name == "state":
        return 'Each name in `state={"heat": 0}` is an attribute of its own, as in `self.heat`.'
    return (
        f"If each particle is to keep its own `{name}`, give it a value to start with in the "
        f'`@flavor(...)` line, as in `state={{"{name}": 0}}`.'
    )


def _on_an_example(name: str) -> str:
    """A copied example may need another."""
    # Read, not imported: that would run the model, which no check may do.
    examples = files("sandlab.extras").joinpath("examples.py").read_text("utf-8")
    if f'@flavor("{name}"' not in examples:
        return ""
    return (
        f"Your world has no {name} now. If you have renamed that flavor, use its new name here. "
        "If you have yet to make it, there is an example. In a new cell, run "
        "`from sandlab.extras import examples`. In another, run "
        f"`examples.{name.lower()}??`, and copy that into a task 20 cell."
    )
