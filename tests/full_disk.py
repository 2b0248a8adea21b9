"""A disk with little room, as this process and its children see it."""

import signal
from contextlib import contextmanager

import pytest


@contextmanager
def no_file_over(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def tree(folder):
    """Every file in the folder, hidden or not, but for locks."""
    paths = (
        path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(".lock")
    )
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
