"""The model's parts, standing in for those of a learner's that are wrong or missing."""

import ast
import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cache
from typing import Any

from sandlab.checker.observer import our_source
from sandlab.checker.track import Track
from sandlab.program.assembly import Source
from sandlab.program.cells import Cell, Statement
from sandlab.program.loading import Execute, Program, run_ours
from sandlab.program.statements import Function

MODEL_MODULE = "sandlab_model"

Wrap = Callable[[str, Any], Any]


@cache
def model_source(track: Track, version: int | None) -> Source:
    """The model answer as it stands after task `version`, or at the end."""
    return model_assembly(track, track.model_cells(version))


def model_assembly(track: Track, cells: list[Cell]) -> Source:
    """Its helper methods get names of their own, since a learner's may be called the same."""
    source = our_source(track, cells)
    lines = source.lines
    classes = [node for cell in cells for node in cell.tree.body if isinstance(node, ast.ClassDef)]
    for owner, member in ((cls.name, node) for cls in classes for node in cls.body):
        name = member.name if isinstance(member, Function) else "__"
        if not name.startswith("__") and not {owner, f"{owner}.{name}"} & track.introduced.keys():
            used = re.compile(rf"(?:(?<=def )|(?<=self\.)){name}\b")
            lines = [(used.sub(f"model_{name}", line), at) for line, at in lines]
    return replace(source, lines=lines)


def our_program(track: Track, source: Source) -> Program:
    program = Program(MODEL_MODULE, track.names)
    program.load(source, run_ours)
    return program


def model_program(track: Track, version: int | None) -> Program:
    return our_program(track, model_source(track, version))


def load_with_stand_ins(
    track: Track,
    program: Program,
    source: Source,
    run: Execute,
    parts: Collection[str],
    version: int | None,
    wrap: Wrap | None = None,
) -> None:
    """Load `source`. The parts stand in from the start, since loading may already use them."""
    enums: dict[str, type] = {}

    def mend(bound: set[str] | None = None) -> None:
        if parts and (bound is None or bound & track.names or "*" in bound):
            stand_in(track, program, parts, version, wrap, enums)

    mend()
    program.load(source, run, after=mend)
    if parts:
        stand_in(track, program, parts, version, wrap, enums, with_helpers=True)


def stand_in(
    track: Track,
    program: Program,
    parts: Collection[str],
    version: int | None,
    wrap: Wrap | None = None,
    classes: dict[str, type] | None = None,
    with_helpers: bool = False,
) -> None:
    """Put the model's `parts` into `program`, working on the program's own enums and classes."""
    model = Program(MODEL_MODULE, track.names)
    classes = {} if classes is None else classes

    def exchange(bound: set[str]) -> None:
        for name in bound & track.names:
            ours = model[name]
            if name in parts:
                # A class is made once: members of two copies of an enum are not identical.
                once = isinstance(ours, type)
                program.put(name, classes.setdefault(name, ours) if once else ours)
            members = {part for part in parts if part.startswith(f"{name}.")}
            if members:
                _put_members(track, program, ours, members, wrap, with_helpers)
            if isinstance(ours, type) and program.has(name):
                model.space[name] = program[name]

    source = model_source(track, version)
    standing_in = {task.number for task in track.required if set(task.parts) & set(parts)}
    own_tables: set[str] = set()  # which a task that stands in has added to

    def run(statement: Statement, execute: Callable[[], None]) -> None:
        altered = source.altered_by(statement) & track.names
        if statement.cell.task in standing_in:
            own_tables.update(altered)
        elif any(isinstance(model.find(name), type) and name not in parts for name in altered):
            return  # The learner's own cell has to do that to their class.
        execute()

    model.load(source, run, after=exchange)
    # Only now, or the model's `SCORES.sort()` would sort the learner's list.
    for name in track.names & model.space.keys():
        if name in parts and not isinstance(model.space[name], type):
            program.put(name, model.space[name])
        elif program.has(name) and name not in own_tables:
            model.space[name] = program[name]


def _put_members(
    track: Track,
    program: Program,
    ours: type,
    parts: set[str],
    wrap: Wrap | None,
    with_helpers: bool,
) -> None:
    name = ours.__name__
    if not isinstance(program.find(name), type):
        program.put(name, type(name, (), {"__module__": program.module.__name__}))
    for member, value in vars(ours).items():
        part = f"{name}.{member}"
        if part in parts:
            program.put(part, wrap(part, value) if wrap else value)
        is_helper = not member.startswith("__") and part not in track.introduced
        if with_helpers and is_helper and not program.has(part):
            program.put(part, value)
