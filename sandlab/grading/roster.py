"""Who is in the class: one learner for each child of the folder."""

import os
import re
from collections import Counter
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from sandlab.course import settings, workspace
from sandlab.grading.archives import is_clutter

SECOND_COPY = re.compile(r" ?\(\d+\)$")
LONGEST_PAGE_NAME = 60


class Entry(NamedTuple):
    path: Path
    learner: str
    page: str  # the name of their feedback page
    notes: list[str]


def roster(folder: Path, leave_out: Collection[Path]) -> list[Entry]:
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder. Give the one that holds the submissions.")
    if (folder / workspace.MARKER).exists():
        raise ValueError(
            f"{folder} is one learner's workspace. Give the folder that holds them all."
        )
    ours = {path.resolve() for path in leave_out}
    paths = sorted(
        (
            path
            for path in folder.iterdir()
            if not is_clutter(path.name)
            and path.name.lower() != settings.NAME
            and folder.resolve() / path.name not in ours
        ),
        key=lambda path: (_learner(path).casefold(), path.name),
    )
    if not paths:
        raise ValueError(f"There are no submissions in {folder}.")
    people = Counter(_person(path) for path in paths)
    pages = Counter[str]()
    entries = []
    for path in paths:
        page = re.sub(r"[^\w() .-]", "_", _learner(path))[:LONGEST_PAGE_NAME]
        pages[page.casefold()] += 1
        page += f"~{pages[page.casefold()]}" * (pages[page.casefold()] > 1)
        count = people[_person(path)]
        notes = [f"This is {_printable(path.name)}, one of {count} under much the same name."]
        entries.append(Entry(path, _learner(path), f"{page}.html", notes * (count > 1)))
    return entries


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def _learner(path: Path) -> str:
    return _printable(path.name if path.is_dir() else path.stem)


def _person(path: Path) -> str:
    return SECOND_COPY.sub("", _learner(path)).casefold()
