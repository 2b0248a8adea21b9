"""The Snake track's checks."""

from sandlab.checker import enum_members

from . import moves, pieces, sessions

CHECKS = {
    "Mouse": pieces.mouse,
    "SnakeDirection": enum_members,
    "SnakeSection": pieces.section,
    "Snake.__init__": pieces.new_snake,
    "Room.__init__": pieces.new_room,
    "Room.create_mouse": pieces.create_mouse,
    "Room.delay_ms": pieces.delay,
    "Room.__str__": pieces.as_text,
    "Snake.move": moves.step,
    "Room.step": moves.step,
    "Room.turn": moves.turn,
}

SESSIONS = [sessions.Games]
