"""Checking a size or a count that a person gave."""

from numbers import Integral

MAX_SIDE = 2500


def checked_size(name: str, size: object, most: int = MAX_SIDE, least: int = 1) -> int:
    """`size` as an int, or a ValueError that says what is wrong with it."""
    if type(size) is int and least <= size <= most:
        return size
    if isinstance(size, bool) or not isinstance(size, Integral) or not least <= int(size) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {size!r}.")
    return int(size)
