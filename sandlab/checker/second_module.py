"""The source of the optional tasks' module. It builds on the first, and so cannot break it."""

from collections.abc import Sequence
from dataclasses import replace

from sandlab.checker.track import Track
from sandlab.program.assembly import Line, Source, assemble
from sandlab.program.cells import Cell
from sandlab.program.outline import Effects


def second_source(track: Track, cells: Sequence[Cell], effects: Effects | None = None) -> Source:
    return with_prelude(track, assemble(track.optional_cells(cells), track.names, effects))


def with_prelude(track: Track, source: Source) -> Source:
    """The track's prelude defines `reopen`, through which a class gains what a cell adds to it."""
    opening = [f"from {track.module} import *", "", *track.prelude.splitlines()]
    lines: list[Line] = [source.lines[0], ("", None), *((line, None) for line in opening)]
    for line, origin in source.lines[1:]:
        if line in [f"class {name}:" for name in track.reopened]:
            lines.append(("@reopen", origin))
        lines.append((line, origin))
    return replace(source, lines=lines)
