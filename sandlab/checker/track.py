"""A track and its tasks, read from a folder of TOML files and checks."""

import ast
import hashlib
import re
import sys
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from functools import cache, cached_property
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from sandlab.checker.track_files import Spot, TomlTable
from sandlab.program.assembly import assemble
from sandlab.program.cells import Cell, parts_written
from sandlab.support.objects import PACKAGE, TRACK_FOLDERS, patched

MAIN_TRACK = "sand"
EQUIVALENT_MUTANTS = "equivalent_mutants.toml"
MOST_DATA = 500_000_000  # bytes, in the files that come with the notebooks
TRACK_KEYS = {
    "title": str,
    "base": str,
    "model": list[str],
    "tools": dict[str, str],
    "pictures": dict[str, str],
    "prelude": str,
    "reopened": list[str],
}
TASK_KEYS = {
    "number": int,
    "title": str,
    "parts": list[str],
    "starter": str,
    "starters": dict[str, str],
    "answer": str,
    "answers": dict[str, str],
    "hints": list[str],
    "mistake": list[dict],
    "optional": bool,
    "must_run": bool,
    "feedback": str,
}


class Feedback(StrEnum):
    """How much a failing verdict gives away."""

    LINE = auto()  # all of it: a replay, a known mistake, and the line that an edit mends
    REPLAY = auto()  # a replay, and where a crash was
    SYMPTOM = auto()  # only what went wrong. The starter is a whole program with bugs in it


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong. Each edit turns the model answer into a program that makes it."""

    says: str
    edits: list[list[str]]  # each is: old text, new text, and so on
    part: str
    spot: Spot | None = None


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
    must_run: bool = False  # A notebook says "passed" only once the whole cell has run there.
    feedback: str = Feedback.LINE
    spot: Spot | None = None
    answer_spot: Spot | None = None

    @property
    def has_bugs_to_find(self) -> bool:
        return self.feedback == Feedback.SYMPTOM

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
    base: "Track | None" = None  # the one of ours that this is a variant of
    version: str = ""  # it changes with any of its files; ours have none

    @cached_property
    def checks(self) -> ModuleType:
        """The folder, as a package. It holds CHECKS, and perhaps SESSIONS, SLIPS and more."""
        if self.base and not (self.folder / "__init__.py").exists():
            return self.base.checks
        name = f"sandlab_track_{zlib.crc32(bytes(self.folder)):x}{self.version}"
        spec = spec_from_file_location(name, self.folder / "__init__.py")
        assert spec is not None and spec.loader is not None
        package = sys.modules[name] = module_from_spec(spec)
        TRACK_FOLDERS.add(str(self.folder / "_")[:-1])
        # Python's own cache misses an edit that keeps a file's size, within the same second.
        with patched([(sys, "dont_write_bytecode", True)] if self.version else []):
            spec.loader.exec_module(package)
        if self.base:  # A variant need only name the checks that differ.
            for key in ("CHECKS", "SMOKE_TESTS"):
                setattr(
                    package, key, vars(self.base.checks).get(key, {}) | vars(package).get(key, {})
                )
            for key in ("SESSIONS", "SLIPS"):
                vars(package).setdefault(key, vars(self.base.checks).get(key, []))
        return package

    @cached_property
    def changed(self) -> list[Task]:
        """The required tasks whose answers are not the base's."""
        before = {task.number: _code(task.answer) for task in self.base.tasks} if self.base else {}
        return [task for task in self.required if _code(task.answer) != before.get(task.number)]

    @property
    def data_files(self) -> dict[Path, Path]:
        """What comes with its course's notebooks, by the path that each has in a workspace."""
        return _data_files(self.folder)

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
        return frozenset(part.partition(".")[0] for part in self.introduced if is_a_name(part))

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
        written = parts_written(self._model_cells[task.number])
        return [part for part in task.parts if part in written]

    @cached_property
    def method_names(self) -> set[str]:
        return {part.partition(".")[2] for part in self.introduced} - {""}

    def names_in(self, code: str) -> set[str]:
        return set(re.findall(r"\w+", code)).intersection(self.names)

    def tasks_behind(self, names: Collection[str]) -> set[int]:
        """The tasks whose code may run when these top-level names are used."""
        reached, size = set(names), -1
        while size < len(reached):
            size = len(reached)
            tasks = [t for t in self.required if reached & {p.partition(".")[0] for p in t.parts}]
            reached |= self.names_in(" ".join(task.answer for task in tasks))
        return {task.number for task in self.tasks if task.optional or task in tasks}

    def revised_by(self, task: Task) -> list[str]:
        return [part for part in self.written_in(task) if self.introduced[part] < task.number]

    def model_cells(self, last: int | None = None) -> list[Cell]:
        return [self._model_cells[task.number] for task in self.required_up_to(last)]

    @cached_property
    def _model_cells(self) -> dict[int, Cell]:
        texts = {task.number: self.cell_text(task.number, task.answer) for task in self.tasks}
        return {number: Cell(number, text, ours=True) for number, text in texts.items()}


def is_a_name(part: str) -> bool:
    """A part with a space in it, such as "tests of falling", is only the title of a check."""
    return " " not in part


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


def read_track(folder: Path) -> Track:
    """A track as its files are now. While they stay the same, it is the very same object."""
    if not (folder / "track.toml").is_file():
        raise ValueError(f"{folder} is not a track: it has no track.toml.")
    return _read(folder, _version(folder))


def _version(folder: Path) -> str:
    if folder.parent.parent == PACKAGE:  # One of ours changes only when sandlab does.
        return ""
    paths = [p for p in sorted(folder.rglob("*")) if p.is_file() and "__pycache__" not in p.parts]
    contents = [(path.relative_to(folder).as_posix(), path.read_bytes()) for path in paths]
    statuses = {name.as_posix(): path.stat() for name, path in _data_files(folder).items()}
    if sum(status.st_size for status in statuses.values()) > MOST_DATA:
        raise ValueError(
            f"The files beside the notebooks in {folder.parents[1]} come to over "
            f"{MOST_DATA // 10**6} MB, which is too much to copy for each check."
        )
    data = [(name, status.st_size, status.st_mtime_ns) for name, status in statuses.items()]
    return hashlib.sha256(ascii([contents, data]).encode()).hexdigest()[:16]


def _data_files(folder: Path) -> dict[Path, Path]:
    if folder.parent.name != "tracks":
        return {}
    notebooks = folder.parents[1] / "notebooks"
    paths = {path.relative_to(notebooks): path for path in sorted(notebooks.rglob("*"))}
    return {
        name: path
        for name, path in paths.items()
        if path.is_file()
        and path.suffix != ".ipynb"
        and not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


@cache
def _read(folder: Path, version: str) -> Track:
    """A track is named for its folder or, if that is called `track`, for the one above."""
    about = TomlTable.read(folder / "track.toml")
    about.allow(TRACK_KEYS)
    about.require_python("prelude")
    base = _base(about)
    if base is None:
        about.require("title")
        if not (folder / "__init__.py").is_file():
            raise ValueError(f"{folder} has no __init__.py, which is where its CHECKS go.")
    for key in ("model", "tools") if version else ():
        named = about.values.get(key, [])
        for module in named.values() if isinstance(named, dict) else named:
            if not _can_import(module):
                about.refuse(key, f"there is no module `{module}` to import.")
    name = folder.parent.name if folder.name == "track" else folder.name
    tasks = _tasks(folder, base)
    values: dict[str, Any] = {"model": base.model if base else [], **about.values, "name": name}
    values |= {"folder": folder, "version": version, "base": base, "tasks": tasks}
    values["tools"] = (base.tools if base else {}) | values.get("tools", {})
    return _without_stale_mistakes(replace(base, **values), base) if base else Track(**values)


def _can_import(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except (ImportError, ValueError):
        return False


def _base(about: TomlTable) -> Track | None:
    if "base" not in about.values:
        return None
    ours = {path.parents[1].name: path.parent for path in PACKAGE.glob("*/track/track.toml")}
    if about.values["base"] not in ours:
        about.refuse("base", f"`base` is one of {', '.join(sorted(ours))}.")
    return read_track(ours[about.values["base"]])


def _tasks(folder: Path, base: Track | None) -> list[Task]:
    inherited = {task.number: task for task in base.tasks} if base else {}
    own: dict[int, Task] = {}
    for path in sorted(folder.glob("[!.]*.toml")):
        if path.name in ("track.toml", EQUIVALENT_MUTANTS):
            continue
        file = TomlTable.read(path)
        file.allow({"notebook": str, "task": list[dict]})
        for table in file.tables("task"):
            table.allow(TASK_KEYS)
            table.require("number")
            if (number := table.values["number"]) in own:
                table.refuse("number", f"there is a task {number} already, in {own[number].spot}.")
            own[number] = _task(table, file, inherited.get(number))
    tasks = [task for _, task in sorted((inherited | own).items())]
    for number, task in enumerate(tasks, start=1):
        if task.number != number:
            raise ValueError(f"{task.spot}: tasks count up from 1, so this should be {number}.")
    if all(task.optional for task in tasks):
        raise ValueError(f"{folder} has no required task. Write a [[task]] in a .toml file there.")
    return tasks


def _task(table: TomlTable, file: TomlTable, original: Task | None) -> Task:
    values = {key: value for key, value in table.values.items() if key != "mistake"}
    for key in ("starter", "answer"):
        table.require_python(key)
    if values.get("feedback", Feedback.LINE) not in list(Feedback):
        table.refuse("feedback", f"`feedback` is one of {', '.join(Feedback)}.")
    if original is None:
        file.require("notebook")
        table.require("title", *() if values.get("optional") else ("parts", "answer"))
        original = Task(values["number"], "", "")
    elif _code(values.get("answer", original.answer)) != _code(original.answer):
        original = replace(original, hints=[], mistakes=[])  # They tell of the old rule.
    task = replace(
        original,
        notebook=file.values.get("notebook", original.notebook),
        spot=table.spot(),
        answer_spot=table.spot("answer") if "answer" in values else original.answer_spot,
        **values,
    )
    mistakes = [_mistake(one, task) for one in table.tables("mistake")]
    return replace(task, mistakes=mistakes) if "mistake" in table.values else task


def _mistake(table: TomlTable, task: Task) -> Mistake:
    table.allow({"says": str, "edits": list[list[str]], "part": str})
    table.require("says", "edits", *() if task.parts else ("part",))
    if any(not edit or len(edit) % 2 for edit in table.values["edits"]):
        table.refuse("edits", "each edit is a list of pairs: old text, new text, and so on.")
    part = table.values.get("part") or task.parts[0]
    return Mistake(table.values["says"], table.values["edits"], part, table.spot())


def _code(text: str) -> str:
    """Without its comments and spacing."""
    return ast.dump(ast.parse(text))


def _without_stale_mistakes(variant: Track, base: Track) -> Track:
    """A part's known mistakes are also looked for in the other tasks that write it."""
    changed = set()
    for task in variant.changed:
        old, new = (assemble(t.model_cells(task.number), t.names) for t in (base, variant))
        changed |= {part for part in task.parts if old.text_of(part) != new.text_of(part)}
    inherited = [mistake for task in base.tasks for mistake in task.mistakes]
    stale = [mistake for mistake in inherited if mistake.part in changed]
    tasks = [replace(t, mistakes=[m for m in t.mistakes if m not in stale]) for t in variant.tasks]
    return replace(variant, tasks=tasks)
