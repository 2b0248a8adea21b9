"""Optional tasks make a second module on top of the first, so they never fail an earlier task."""

from collections.abc import Sequence

from sandlab.course.assembly import Line, Source, assemble
from sandlab.course.cells import Cell
from sandlab.course.program import Program, Runner
from sandlab.course.tasks import Track


def second_source(track: Track, cells: Sequence[Cell]) -> Source:
    """The track's prelude defines `reopen`, through which a class gains what a cell adds to it."""
    source = assemble(track.optional_cells(cells), track.names)
    opening = [f"from {track.module} import *", "", *track.prelude.splitlines()]
    lines: list[Line] = [source.lines[0], ("", None), *((line, None) for line in opening)]
    for line, origin in source.lines[1:]:
        if line in [f"class {name}:" for name in track.reopened]:
            lines.append(("@reopen", origin))
        lines.append((line, origin))
    source.lines = lines
    return source


def second_program(first: Program) -> Program:
    """The module as its prelude leaves it. That calls the learner's code, so it may raise."""
    track = first.track
    program = Program(track, track.second_module)
    program.space |= {name: value for name, value in first.space.items() if name[:2] != "__"}
    exec(compile(track.prelude, "<sandlab prelude>", "exec"), program.space)
    return program


def load_second(program: Program, cells: Sequence[Cell], run: Runner) -> Source:
    source = second_source(program.track, cells)
    program.load(source, run)
    return source
