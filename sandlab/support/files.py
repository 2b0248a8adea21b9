"""Reading text as people save it, and writing so that a crash loses nothing."""

import errno
import glob
import logging
import os
import re
import secrets
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

from sandlab.support import browser

ABANDONED_SECONDS = 3600
MOST_WAITING = 30  # seconds, for another notebook to finish saving
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def read_bytes(path: Path, most: int) -> bytes:
    if path.exists() and not path.is_file():
        raise ValueError(f"{path} is not a file.")
    with path.open("rb") as file:
        data = file.read(most + 1)
    if len(data) > most:
        raise ValueError(f"{path.name} is too large: the limit is {most / 1e6:g} MB.")
    return data


def decode(data: bytes, declared: str | None = None) -> str:
    """Text with plain newlines. A BOM decides, or else the first of these encodings that fits."""
    if data.isascii() and not declared:
        text = data.decode()
    else:
        from bs4 import UnicodeDammit  # Only now: it is slow to load.

        logging.getLogger("bs4.dammit").disabled = True  # It takes a bare BOM for damage.
        encodings = [declared or "utf-8", "utf-8", "windows-1252"]
        text = UnicodeDammit(data, user_encodings=encodings).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n")


def python_text(data: bytes) -> str:
    """Source code, which may name its encoding on one of its first two lines."""
    named = re.match(rb"(?:[ \t]*(?:#.*)?\r?\n)??[ \t]*#.*?coding[:=][ \t]*([-\w.]+)", data)
    return decode(data, named[1].decode() if named else None)


def require_known_format(what: str, version: int, newest: int) -> None:
    if version > newest:
        raise ValueError(
            f"This {what} has format {version}, and this sandlab reads up to {newest}. "
            "Upgrade sandlab."
        )


def explained(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def require_output(path: Path, what: str, endings: Sequence[str]) -> None:
    """Refuse, before any work is done, a name that `what`, such as "A scene", cannot have."""
    if path.suffix.lower() not in endings:
        listed = " or ".join(filter(None, [", ".join(endings[:-1]), endings[-1]]))
        raise ValueError(f"{what}'s name ends in {listed}, unlike {path.name!r}.")
    require_folder_for(path)


def require_folder_for(path: Path) -> None:
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path.name}: there is no folder {path.parent}.")
    if path.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if the block finishes."""
    require_folder_for(path)
    clear_drafts(path.parent, glob.escape(path.name), ABANDONED_SECONDS)
    draft = path.with_name(f".{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        if not browser.IN_BROWSER:  # There, closing a file has stored it.
            with draft.open("rb+") as file:
                os.fsync(file.fileno())
        move(draft, path)
    except OSError as error:
        is_nameless = error.filename is None and error.errno in NO_ROOM
        if is_nameless or str(error.filename) == str(draft):  # Nobody has heard of the draft.
            raise type(error)(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def move(source: Path, path: Path) -> None:
    """On Windows, a virus scanner or OneDrive can hold a file for a moment."""
    for pause in (0.05, 0.1, 0.2, 0.5, 1, 2) if sys.platform == "win32" else ():
        with suppress(PermissionError):
            return os.replace(source, path)
        time.sleep(pause)
    return os.replace(source, path)


def clear_drafts(folder: Path, names: str, seconds_old: float = 0) -> None:
    """A process that was killed leaves its draft behind. `names` is a glob pattern."""
    for draft in folder.glob(f".{'[0-9a-f]' * 8}-{names}"):
        with suppress(OSError):
            if not seconds_old or time.time() - draft.stat().st_mtime > seconds_old:
                draft.unlink()


def locked(lock: Path) -> AbstractContextManager[object]:
    """One process at a time. A browser has no lock that Python could wait for."""
    if browser.IN_BROWSER:
        return nullcontext()
    from filelock import FileLock  # Only now: it is slow to load.

    return FileLock(lock, timeout=MOST_WAITING)


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
