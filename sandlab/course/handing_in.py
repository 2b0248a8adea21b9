"""The zip that a learner hands in. It is a workspace with nothing in it but the answers."""

import re
import zipfile
from itertools import product
from pathlib import Path

from sandlab.checker.runners import Runner
from sandlab.checker.track import tasks_text
from sandlab.course import scores, workspace
from sandlab.course.installed_tracks import load_track, track_names, using
from sandlab.course.settings import Settings
from sandlab.course.workspace import Workspace
from sandlab.support import browser, files, saving
from sandlab.support.errors import Complaint
from sandlab.support.faults import Status

DEFAULT_NAME = "submission.zip"
COMMENT = b"Made by `sandlab submit`."
NOT_OURS = "`sandlab submit` did not make it, or not all of it. Move it, or give another name."


def submit(space: Workspace, runner: Runner, path: Path | None = None) -> str:
    """Check the saved answers afresh, write the zip, and say what to expect."""
    path = path or space.root / DEFAULT_NAME
    files.require_output(path, "A submission", [".zip"])
    SUBMISSION.require(path, NOT_OURS)
    settings = space.settings() if space.settings_path else None
    with using(space.course):
        saved = {track: space.cells(track) for track in map(load_track, track_names())}
    saved = {track: cells for track, cells in saved.items() if cells}
    if not saved:
        raise Complaint(
            "No answers are saved yet, so there is nothing to hand in. "
            "Running a task's cell saves it."
        )
    verdicts = {track.name: runner.check(track, cells) for track, cells in saved.items()}
    with files.replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as out:
        out.comment = COMMENT
        out.writestr(workspace.MARKER, workspace.MARKER_TEXT)
        for track, cells in saved.items():
            for cell in cells:
                name = f"answers/{track.name}/{workspace.answer_name(cell)}"
                out.writestr(name, workspace.answer_text(cell))

    if settings:
        lines = _outlook("The", settings, verdicts)
        left_out = [track.title for track in saved if track not in settings.tracks]
        lines += [f"{title} is in the zip, but your teacher has not set it." for title in left_out]
    else:  # Nothing says which tracks are set, so each one that has been begun stands alone.
        lines = [
            line for t in saved for line in _outlook(f"{t.title}: the", Settings([t]), verdicts)
        ]
    shown = path.name if path.parent == space.root else path
    where = ", in your workspace's top folder" * (path.parent == space.root)
    lines.append(f"Hand in `{shown}`{where}. It holds each task cell as you last ran it.")
    return "\n".join(filter(None, [*lines, browser.download(path)]))


def _outlook(start: str, settings: Settings, verdicts: scores.Verdicts) -> list[str]:
    marks = scores.marks(settings, verdicts)
    lines = [f"{start} score to expect is {scores.score_text(marks)}."]
    for track, status in product(settings.tracks, Status):
        own = [m.task.number for m in marks if m.track is track and m.verdict.status == status]
        if own and status != Status.PASSED:
            lines.append(f"{track.title}, {tasks_text(own)}: {status.badge.words}.")
    return lines


def _is_a_submission(path: Path) -> bool:
    """Not if somebody has since put files of their own into it."""
    try:
        with zipfile.ZipFile(path) as archive:
            comment, names = archive.comment, set(archive.namelist()) - {workspace.MARKER}
    except zipfile.BadZipFile:
        return False
    answer = rf"answers/\w+/{workspace.ANSWER_NAME.pattern}"
    return comment == COMMENT and all(re.fullmatch(answer, name) for name in names)


SUBMISSION = saving.FileKind("a submission", _is_a_submission)
