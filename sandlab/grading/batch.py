"""Grading a folder of submissions, several at a time."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock

import psutil
from tqdm import tqdm

from sandlab.checker import limits
from sandlab.course.settings import Settings
from sandlab.grading.cache import VerdictCache
from sandlab.grading.class_page import ClassPage
from sandlab.grading.feedback_page import feedback_page
from sandlab.grading.grades_csv import GradesCsv
from sandlab.grading.reports import Report, report
from sandlab.grading.roster import Entry, roster
from sandlab.grading.submissions import Work, read_work
from sandlab.support import files
from sandlab.support.sizes import checked_size

MOST_JOBS = 64
AHEAD = 24  # submissions for each job that may be graded while a slow one holds up its row

# One large notebook in memory at a time. And in some Pythons, `ast.parse` is not thread-safe.
_reading = Lock()


def grade(folder: Path, output: Path, settings: Settings, jobs: int | None = None) -> str:
    """Write the CSV, the feedback pages and the class page. Returns a summary."""
    jobs = checked_size("--jobs", _jobs() if jobs is None else jobs, MOST_JOBS)
    files.require_output(output, "The grades file", [".csv"])
    feedback = output.with_name(f"{output.stem}-feedback")
    overview = output.with_name(f"{output.stem}-class.html")
    earlier = output.parent.glob(f"*-earlier-*{output.suffix}")
    entries = roster(folder, leave_out=[output, feedback, overview, *earlier])
    cache = VerdictCache(feedback / ".ledger")
    cache.folder.mkdir(parents=True, exist_ok=True)
    table = GradesCsv(output, cache.folder / "table.csv", settings)
    if table.moved_to:
        tqdm.write(f"{output} held something else, which is now in {table.moved_to}.")
    page = ClassPage(settings)

    with ThreadPoolExecutor(jobs) as pool, tqdm(total=len(entries), unit="learner") as bar:

        def start(entry: Entry) -> Future[Report]:
            return pool.submit(_graded, settings, cache, entry)

        try:
            for entry, graded in _in_order(entries, start, AHEAD * jobs):
                table.add(graded)
                _write_page(feedback / entry.page, feedback_page(graded))
                page.add(graded, f"{feedback.name}/{entry.page}")
                bar.update()
        finally:
            cache.runner.stop.set()
            pool.shutdown(cancel_futures=True)
    _write_page(overview, page.html())
    return f"{page.summary()}\nGrades: {output}\nClass page: {overview}\nFeedback: {feedback}"


def _write_page(path: Path, html: str) -> None:
    files.write_text(path, html.encode(errors="replace").decode())  # A notebook can hold anything.


def _jobs() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return max(1, min(cores or 1, psutil.virtual_memory().available // limits.MEMORY, MOST_JOBS))


def _in_order(
    entries: list[Entry], start: Callable[[Entry], Future[Report]], ahead: int
) -> Iterator[tuple[Entry, Report]]:
    running: deque[Future[Report]] = deque(map(start, entries[:ahead]))
    for number, entry in enumerate(entries, start=ahead):
        running.extend(map(start, entries[number : number + 1]))
        yield entry, running.popleft().result()


def _graded(settings: Settings, cache: VerdictCache, entry: Entry) -> Report:
    try:
        with _reading:
            work = read_work(entry.path, settings.tracks)
        verdicts = {
            track.name: cache.verdicts(entry.path.name, track, cells)
            for track, cells in work.cells.items()
        }
    except Exception as error:  # Whatever it was, the rest of the class must go on.
        reason = f"Not graded, through a fault in sandlab: {error!r}. Please grade by hand."
        work, verdicts = Work(notes=[reason]), {}
    work.notes += entry.notes
    return report(entry.learner, work, verdicts, settings)
