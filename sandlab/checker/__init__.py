"""The checker. These are the names that a track's checks may import: see docs/tracks.md."""

from sandlab.checker.cases import LONGEST, Case, Snippet, same_truth
from sandlab.checker.common_checks import enum_members, one_call, printout
from sandlab.checker.edits import Edit
from sandlab.checker.explain import how_often
from sandlab.checker.probes import Probes
from sandlab.checker.sessions.session import Session
from sandlab.checker.slips import Suspect
from sandlab.checker.trial import Trial, do_nothing
from sandlab.checker.values.reading import as_int, by_value, own_attributes, plain
from sandlab.odds.lazy_numbers import settled
from sandlab.program.cells import Cell, parts_written
from sandlab.program.loading import Program
from sandlab.support.errors import Complaint, annotated, clipped, near_miss
from sandlab.support.objects import enum_name
from sandlab.support.pictures import UNKNOWN_COLOR, Figure, Tile, Tiles, is_color

__all__ = [
    "LONGEST",
    "UNKNOWN_COLOR",
    "Case",
    "Cell",
    "Complaint",
    "Edit",
    "Figure",
    "Probes",
    "Program",
    "Session",
    "Snippet",
    "Suspect",
    "Tile",
    "Tiles",
    "Trial",
    "annotated",
    "as_int",
    "by_value",
    "clipped",
    "do_nothing",
    "enum_members",
    "enum_name",
    "how_often",
    "is_color",
    "near_miss",
    "one_call",
    "own_attributes",
    "parts_written",
    "plain",
    "printout",
    "same_truth",
    "settled",
]
