"""A track and its tasks, read from a folder of TOML files and checks."""

import sys
import tomllib
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from sandlab.program.cells import Cell, parts_written

MAIN_TRACK = "sand"


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong. Each edit turns the model answer into a program that makes it."""

    says: str
    edits: list[list[str]]  # each is: old text, new text, and so on
    part: str


@dataclass(frozen=True)
class Task:
    number: int
    title: str
    notebook: str
    parts: list[str] = field(default_factory=list)  # the names it is checked on, in order
    starter: str = ""
    starters: dict[str, str] = field(default_factory=dict)  # of an optional task's named cells
    answer: str = ""
    answers: dict[str, str] = field(default_factory=dict)
    hints: list[str] = field(default_factory=list)
    mistakes: list[Mistake] = field(default_factory=list)
    optional: bool = False

    def title_of(self, cell_name: str) -> str:
        return f"{self.title} ({cell_name})" if cell_name else self.title


@dataclass(frozen=True, eq=False)
class Track:
    name: str
    folder: Path
    title: str
    model: list[str]  # sandlab's finished modules, which earn a learner nothing
    tools: dict[str, str]  # what the notebooks get besides the learner's names, and from where
    tasks: list[Task]
    pictures: dict[str, str] = field(default_factory=dict)  # a class, and what draws it as HTML
    prelude: str = ""  # the code that the second module, of the optional tasks, begins with
    reopened: list[str] = field(default_factory=list)  # the classes that it can add to

    @cached_property
    def checks(self) -> ModuleType:
        """The folder, as a package. It holds CHECKS, and perhaps SLIPS and SMOKE_TESTS."""
        name = f"sandlab_track_{zlib.crc32(bytes(self.folder)):x}"
        spec = spec_from_file_location(name, self.folder / "__init__.py")
        assert spec is not None and spec.loader is not None
        package = sys.modules[name] = module_from_spec(spec)
        spec.loader.exec_module(package)
        return package

    @property
    def module(self) -> str:
        return f"my_{self.name}"

    @property
    def second_module(self) -> str:
        return f"my_{self.name}_extras"

    def optional_cells(self, cells: Sequence[Cell]) -> list[Cell]:
        optional = {task.number for task in self.tasks if task.optional}
        return [cell for cell in cells if cell.task in optional]

    def required_cells(self, cells: Sequence[Cell]) -> list[Cell]:
        optional = self.optional_cells(cells)
        return [cell for cell in cells if cell not in optional]

    @cached_property
    def required(self) -> list[Task]:
        return [task for task in self.tasks if not task.optional]

    @cached_property
    def introduced(self) -> dict[str, int]:
        """Each part, such as "Particle.fall", and the first task that has it."""
        firsts: dict[str, int] = {}
        for task in self.required:
            for part in task.parts:
                firsts.setdefault(part, task.number)
        return firsts

    @cached_property
    def names(self) -> frozenset[str]:
        """The top-level names of the assignment."""
        return frozenset(part.partition(".")[0] for part in self.introduced)

    def required_up_to(self, last: int | None) -> list[Task]:
        return [task for task in self.required if last is None or task.number <= last]

    def task(self, number: int) -> Task:
        for task in self.tasks:
            if task.number == number:
                return task
        raise ValueError(f"The {self.name} track has tasks 1 to {len(self.tasks)}, not {number}.")

    def label(self, number: int) -> str:
        """What follows `%%task`."""
        return str(number) if self.name == MAIN_TRACK else f"{self.name} {number}"

    def cell_text(self, number: int, code: str) -> str:
        return f"%%task {self.label(number)}\n{code.rstrip()}"

    def written_in(self, task: Task) -> list[str]:
        """The parts that a task writes or rewrites. It may be checked through others as well."""
        written = parts_written(self.model_cells(task.number)[-1])
        return [part for part in task.parts if part in written]

    def revised_by(self, task: Task) -> list[str]:
        return [part for part in self.written_in(task) if self.introduced[part] < task.number]

    def model_cells(self, last: int | None = None) -> list[Cell]:
        tasks = self.required_up_to(last)
        return [Cell(t.number, self.cell_text(t.number, t.answer), ours=True) for t in tasks]


def tasks_text(numbers: list[int]) -> str:
    """Such as "tasks 1 to 4, 7"."""
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    texts = [f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in runs]
    return f"task{'s' * (len(numbers) > 1)} {', '.join(texts)}"


@cache
def read_track(folder: Path) -> Track:
    """A track is named for its folder or, if that is called `track`, for the one above."""
    if not (folder / "track.toml").is_file():
        raise ValueError(f"{folder} is not a track: it has no track.toml.")
    tables = {
        path.stem: tomllib.loads(path.read_text("utf-8-sig")) for path in folder.glob("*.toml")
    }
    about = tables.pop("track")
    tasks = [
        _task(entry, table["notebook"]) for table in tables.values() for entry in table["task"]
    ]
    name = folder.parent.name if folder.name == "track" else folder.name
    return Track(name, folder, tasks=sorted(tasks, key=lambda task: task.number), **about)


def _task(entry: dict[str, Any], notebook: str) -> Task:
    mistakes = [Mistake(**{"part": entry["parts"][0], **one}) for one in entry.pop("mistake", [])]
    return Task(notebook=notebook, mistakes=mistakes, **entry)
