"""All that could be graded for one track: versions of each task, and whole programs."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from sandlab.checker.track import Track
from sandlab.program import modules
from sandlab.program.cells import WHOLE_FILE, Cell, room_to_recurse

MOST_MODULES = 30  # in one folder


class Kind(IntEnum):
    """Where an answer was found. Of those that do equally well, the highest is graded."""

    STRAY_CELL = 0
    TASK_CELL = 1
    SAVED = 2


class Version(NamedTuple):
    cell: Cell
    source: str  # the file or folder that it is from
    kind: Kind


@dataclass
class Candidates:
    versions: list[Version] = field(default_factory=list)
    programs: list[list[Cell]] = field(default_factory=list)

    def by_task(self) -> list[list[Version]]:
        """The versions of each task's cell that really differ, the likeliest first."""
        saved = {version.cell.task for version in self.versions if version.kind == Kind.SAVED}
        groups: dict[tuple[int, str], dict[str, Version]] = defaultdict(dict)
        for version in sorted(self.versions, key=lambda version: version.kind)[::-1]:
            key = version.cell.task, version.cell.name
            # A named cell that is not among the saved ones has been set aside.
            if version.kind == Kind.SAVED or key in groups or key[0] not in saved:
                groups[key].setdefault(_meaning(version.cell), version)
        return sorted((list(g.values()) for g in groups.values()), key=lambda g: g[0].cell.position)

    def likeliest(self) -> list[Cell]:
        return [group[0].cell for group in self.by_task()] or next(iter(self.programs), [])


@room_to_recurse()
def _meaning(cell: Cell) -> str:
    return cell.text if cell.syntax_fault() else ast.dump(cell.tree)


def names_defined(text: str, track: Track) -> frozenset[str]:
    """Without parsing, so that a file with a syntax error is still found."""
    defined = re.findall(r"^(?:(?:class|def)[ \t]+(\w+)|(\w+)[ \t]*[:=,])", text, re.MULTILINE)
    return track.names.intersection(map("".join, defined))


@room_to_recurse()
def programs(texts: dict[PurePosixPath, str], track: Track) -> list[list[Cell]]:
    """Each file, with those beside it that it imports. The fullest comes first."""
    found = [
        p for folder in {path.parent for path in texts} for p in _in_folder(folder, texts, track)
    ]

    def size(cells: list[Cell]) -> tuple[int, int, str]:
        text = "\n".join(cell.text for cell in cells)
        return len(names_defined(text, track)), text.count("def "), cells[-1].name

    return sorted(found, key=size, reverse=True)


def _in_folder(
    folder: PurePosixPath, texts: dict[PurePosixPath, str], track: Track
) -> Iterator[list[Cell]]:
    paths = [path for path in texts if path.parent == folder]
    paths = sorted(paths, key=lambda path: not names_defined(texts[path], track))[:MOST_MODULES]
    cells = {
        path.name.removesuffix(".py"): Cell(WHOLE_FILE, texts[path], path.name) for path in paths
    }
    defined = {name: own for name, c in cells.items() if (own := names_defined(c.text, track))}
    groups = [modules.with_imports(name, cells) for name in defined]
    if sum(map(len, defined.values())) == len(frozenset().union(*defined.values())):
        groups = [list(dict.fromkeys(name for group in groups for name in group))] * bool(groups)
    for number, group in enumerate(groups):
        others = [set(other) for other in groups]
        if set(group) not in others[:number] and not any(set(group) < other for other in others):
            yield modules.joined({name: cells[name] for name in group})
