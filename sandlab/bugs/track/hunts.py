"""Checks on the programs with planted bugs. The first boards are large: shrinking is the task."""

from collections.abc import Iterator
from itertools import product

from sandlab.checker import Trial

from .boards import BoardTicks


def _every_board(letters: str, width: int, height: int) -> Iterator[str]:
    rows = ["".join(row) for row in product(letters, repeat=width)]
    return map(" ".join, product(rows, repeat=height))


def dunes(trial: Trial) -> None:
    heaps = "..s....s ..s....s ..s....s ........ ..b..... ........"
    trial.compare([BoardTicks("Dunes", heaps, ticks=12)])
    boards = [*_every_board("s.", 3, 2), *_every_board("sb.", 2, 2), *_every_board("sb.", 1, 3)]
    boards += ["....s ....s ....b", "s. s. .. s. s.", ".w. .s. ...", ".s. wsw", ".s. .w."]
    trial.compare(BoardTicks("Dunes", picture) for picture in boards)


def sparks(trial: Trial) -> None:
    campfire = "...... ....b. ...... ...... ...... ...... .f..f. .ff.f."
    trial.compare([BoardTicks("Sparks", campfire, ticks=3)])
    boards = [*_every_board("fb.", 1, 4), *_every_board("f.", 3, 2), "... swp", "s f", "w f"]
    trial.compare(BoardTicks("Sparks", picture) for picture in boards)
    chimney = " ".join([*"." * 12, "f"])
    trial.compare(BoardTicks("Sparks", p, ticks) for p in ("f", chimney) for ticks in (2, 9, 10))
