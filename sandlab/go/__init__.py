"""Go, finished. `sandlab.GoGame` plays it in a notebook."""

from sandlab.go.board import Board
from sandlab.go.game import Game, IllegalMove
from sandlab.go.sgf import load_sgf, save_sgf
from sandlab.go.stones import BLACK, EMPTY, WALL, WHITE

__all__ = [
    "BLACK",
    "EMPTY",
    "WALL",
    "WHITE",
    "Board",
    "Game",
    "IllegalMove",
    "load_sgf",
    "save_sgf",
]
