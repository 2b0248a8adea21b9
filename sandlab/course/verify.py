"""`sandlab verify`: holding a course, or one track, to the rules that ours are held to."""

from collections.abc import Callable, Collection, Iterator
from pathlib import Path

from sandlab.checker.track import Track, read_track
from sandlab.course.installed_tracks import load_track, own_tracks, track_names, using
from sandlab.course.requirements import require_installed
from sandlab.course.settings import find_settings, read_settings, require_course

RULES = {
    "answers": "The answers pass",
    "starters": "The starters fail",
    "mistakes": "Each known mistake gets its sentence",
    "notebooks": "The notebooks hold the starters, and no answer",
    "empty": "The notebooks run as they are handed out",
    "filled": "The notebooks run with the answers filled in",
    "mutants": "Mutants of the answers are caught",
}


def verify(given: Path, only: Collection[str] = (), sample: int | None = None) -> int:
    """Print how each rule stands, and return the number of problems."""
    if sample is not None and sample < 1:
        raise ValueError(f"--sample is a number of mutants, from 1 up, not {sample}.")
    course, tracks = _subject(given)
    require_installed(course)
    count = 0
    with using(course):
        for track in tracks:
            print(f"{track.title} ({track.folder})", flush=True)
            if track.base and not track.changed:
                print("  No answer differs from the base's yet.")
            for rule, find in _finders(track, course, sample).items():
                if only and rule not in only:
                    continue
                problems = list(find())
                count += len(problems)
                some = f" (a sample of up to {sample})" * bool(sample and rule == "mutants")
                print(f"  {RULES[rule]}{some}: {'NO' if problems else 'yes'}.", flush=True)
                for problem in problems:
                    print(f"\n{problem}\n")
                if problems and rule == "answers":
                    print("  The other rules depend on the answers, so they were not tried.")
                    break
    print(f"{count} problem{'s' * (count > 1)} to mend." if count else "No problems found.")
    return count


def _subject(given: Path) -> tuple[Path | None, list[Track]]:
    if (given / "track.toml").is_file():
        folder = given.resolve()
        is_in_course = folder.parent.name == "tracks" and find_settings(folder.parent.parent)
        return folder.parent.parent if is_in_course else None, [read_track(folder)]
    if str(given) in track_names() and not find_settings(given):
        return None, [load_track(str(given))]
    course = require_course(given)
    set_tracks = read_settings(find_settings(course)).tracks
    own = [read_track(folder) for folder in own_tracks(course).values()]
    for track in own:
        if track not in set_tracks:
            print(f"`tracks` in sandlab.toml does not list {track.name!r}, so it is not graded.")
    return course, list(dict.fromkeys([*own, *set_tracks]))


def _finders(
    track: Track, course: Path | None, sample: int | None
) -> dict[str, Callable[[], Iterator[str]]]:
    from sandlab.course import verify_checks, verify_notebooks  # Only now: IPython is slow to load.

    finders = {
        "answers": lambda: verify_checks.answers(track),
        "starters": lambda: verify_checks.starters(track),
        "mistakes": lambda: verify_checks.mistakes(track),
        "notebooks": lambda: verify_notebooks.notebooks(track, course),
        "empty": lambda: verify_notebooks.runs(track, course, filled_in=False),
        "filled": lambda: verify_notebooks.runs(track, course, filled_in=True),
        "mutants": lambda: verify_checks.caught_mutants(track, sample),
    }
    if course and not track.version:  # One of ours, unchanged: only its notebooks can differ.
        return {rule: finders[rule] for rule in ("notebooks", "empty", "filled")}
    if track.name not in track_names() or load_track(track.name) is not track:
        print("  It is not in a course's tracks/ folder, so it has no notebooks to try.")
        return {rule: finders[rule] for rule in ("answers", "starters", "mistakes", "mutants")}
    return finders
