"""The names that Canvas and Moodle give to submissions, and those that they take feedback under.

Canvas: NAME[_LATE]_USER_FILE_FILENAME, or [LATE_]anon_ID_FILE_FILENAME. A typed answer has
`text.html` or `link.html` after the user's id. Moodle: NAME_ID_assignsubmission_PLUGIN, as a
folder or in front of a file's name.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

CANVAS = re.compile(
    r"(?P<start>(?:(?P<early>LATE_)?anon_(?P<anon>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<id>\d+))"
    r"_(?P<number>\d+(?=_))?)(?(number)_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
)
MOODLE = re.compile(r"(?P<start>(?P<name>.*)_(?P<id>\d+))_assignsubmission_[a-z]+_?(?P<file>.*)")
RESUBMITTED = re.compile(r"-\d+(?=\.\w+$)")


class DownloadName(NamedTuple):
    learner: str
    id: str
    file: str  # as the learner named it
    upload: str  # empty: the system has no file to attach feedback to
    is_late: bool = False


def read(names: Sequence[str], is_sure: bool = False) -> dict[str, DownloadName]:
    """Those of the names that are a download's. `is_sure` asks for more than one learner."""
    found = {name: _moodle(match) for name in names if (match := MOODLE.fullmatch(name))}
    if found:
        return found
    found = {name: _canvas(match) for name in names if (match := CANVAS.fullmatch(name))}
    # A learner's own `ann_2026_12_final.zip` has the same shape.
    ids, people = {one.id for one in found.values()}, {one[:2] for one in found.values()}
    is_canvas = 2 * len(found) > len(names) and len(ids) == len(people) > is_sure
    return found if is_canvas else {}


def _moodle(match: re.Match[str]) -> DownloadName:
    upload = f"{match['start']}_assignsubmission_file_feedback.html"
    return DownloadName(match["name"], match["id"], match["file"] or "submission", upload)


def _canvas(match: re.Match[str]) -> DownloadName:
    file = RESUBMITTED.sub("", match["file"] or match["typed"])
    upload = f"{match['start']}_feedback.html" if match["number"] else ""
    learner = f"anon_{match['anon']}" if match["anon"] else match["name"]
    is_late = bool(match["early"] or match["late"])
    return DownloadName(learner, match["anon"] or match["id"], file, upload, is_late)
