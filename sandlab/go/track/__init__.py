"""The Go track's checks."""

from . import boards, games, sessions

CHECKS = {
    **dict.fromkeys(["EMPTY", "BLACK", "WHITE", "WALL"], boards.constant),
    "Board.__init__": boards.new_board,
    "Board.index": boards.index,
    "Board.point": boards.point,
    "Board.__str__": boards.as_text,
    "Board.neighbors": boards.neighbors,
    "Board.group": boards.group,
    "Board.liberties": boards.liberties,
    "Board.place": boards.place,
    "Game.__init__": games.new_game,
    "Game.play": games.play,
    "Game.pass_turn": games.pass_turn,
    "Game.is_over": games.is_over,
    "Game.score": games.score,
}

SESSIONS = [sessions.Boards, sessions.Matches]
