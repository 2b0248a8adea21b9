"""Giving restored files their own names, and setting aside whatever had those names."""

from itertools import count
from pathlib import Path, PurePosixPath

from sandlab.course.editions import edition_of
from sandlab.course.handouts import content, handouts
from sandlab.course.workspace import Workspace
from sandlab.support import files

SET_ASIDE = "set-aside"


class Placing:
    def __init__(self, space: Workspace, replaces: bool) -> None:
        """Unless it `replaces`, a file that is here stays, and the new one is put aside."""
        self._root, self._replaces = space.root, replaces
        self._handouts = handouts(space.course)
        self.restored: list[PurePosixPath] = []
        self.set_aside: list[PurePosixPath] = []  # where those that were replaced now are
        self.left_aside: list[PurePosixPath] = []  # where those that replaced nothing are

    def place(self, name: PurePosixPath, data: bytes) -> None:
        path = self._root / name
        here = path.read_bytes() if path.is_file() else None
        if name.parts[0] == SET_ASIDE and len(name.parts) > 1:
            self._put_aside(name.relative_to(SET_ASIDE), data)
        elif here is not None and (_are_alike(name, here, data) or self._is_blank(name, data)):
            return
        elif here is not None and self._is_blank(name, here):
            self._write(name, data)
        elif path.is_dir() or (here is not None and not self._replaces):
            self.left_aside.append(self._put_aside(name, data))
        else:
            if here is not None:
                self.set_aside.append(self._put_aside(name, here))
            self._write(name, data)

    def _is_blank(self, name: PurePosixPath, data: bytes) -> bool:
        """Is it still as it was handed out, with nobody's work in it?"""
        source = self._handouts.get(Path(name))
        return source is not None and _are_alike(name, content(source), data)

    def _write(self, name: PurePosixPath, data: bytes) -> None:
        (self._root / name).parent.mkdir(parents=True, exist_ok=True)
        files.write_bytes(self._root / name, data)
        self.restored.append(name)

    def _put_aside(self, name: PurePosixPath, data: bytes) -> PurePosixPath:
        """Under a name that is free, unless it is there already."""
        place = SET_ASIDE / name
        others = (place.with_stem(f"{name.stem}_{number}") for number in count(2))
        while (path := self._root / place).exists():
            if path.is_file() and _are_alike(name, path.read_bytes(), data):
                return place
            place = next(others)
        path.parent.mkdir(parents=True, exist_ok=True)
        files.write_bytes(path, data)
        return place


def _are_alike(name: PurePosixPath, one: bytes, other: bytes) -> bool:
    """Opening or running a notebook changes its file, and none of its work."""
    try:
        return one == other or edition_of(Path(name), one) == edition_of(Path(name), other)
    except (ValueError, LookupError, TypeError):  # One of them is no notebook.
        return False
