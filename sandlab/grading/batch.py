"""Grading a folder of submissions, several at a time."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from threading import Lock

import psutil
from tqdm import tqdm

from sandlab import files
from sandlab.boards import checked_size
from sandlab.course.checking import limits
from sandlab.course.settings import Settings
from sandlab.grading import pages
from sandlab.grading.class_page import ClassPage
from sandlab.grading.ledger import Ledger
from sandlab.grading.reports import Report, report
from sandlab.grading.roster import Entry, roster
from sandlab.grading.submissions import Work, read_work
from sandlab.grading.table import Table

MOST_JOBS = 64
AHEAD = 24  # submissions for each job that may be graded while a slow one holds up its row

# One large notebook in memory at a time. And in some Pythons, `ast.parse` is not thread-safe.
_reading = Lock()


def grade(folder: Path, output: Path, settings: Settings, jobs: int | None = None) -> str:
    """Write the CSV, the feedback pages and the class page. Returns a summary."""
    jobs = checked_size("--jobs", _jobs() if jobs is None else jobs, MOST_JOBS)
    if output.suffix.lower() != ".csv":
        raise ValueError(f"The grades are CSV, so the name ends in .csv, unlike {output}.")
    files.require_folder_for(output)
    feedback = output.with_name(f"{output.stem}-feedback")
    overview = output.with_name(f"{output.stem}-class.html")
    earlier = output.parent.glob(f"*-earlier-*{output.suffix}")
    entries = roster(folder, leave_out=[output, feedback, overview, *earlier])
    ledger = Ledger(feedback / ".ledger")
    ledger.folder.mkdir(parents=True, exist_ok=True)
    table = Table(output, ledger.folder / "table.csv", settings)
    if table.moved_to:
        tqdm.write(f"{output} held something else, which is now in {table.moved_to}.")
    page = ClassPage(settings)

    with ThreadPoolExecutor(jobs) as pool, tqdm(total=len(entries), unit="learner") as bar:

        def start(entry: Entry) -> Future[Report]:
            return pool.submit(_graded, settings, ledger, entry)

        try:
            for entry, graded in _in_order(entries, start, AHEAD * jobs):
                table.add(graded)
                pages.write(feedback / entry.page, pages.feedback(graded))
                page.add(graded, f"{feedback.name}/{entry.page}")
                bar.update()
        finally:
            ledger.stop.set()
            pool.shutdown(cancel_futures=True)
    pages.write(overview, page.html())
    return f"{page.summary()}\nGrades: {output}\nClass page: {overview}\nFeedback: {feedback}"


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


def _graded(settings: Settings, ledger: Ledger, entry: Entry) -> Report:
    try:
        with _reading:
            work = read_work(entry.path, settings.tracks)
        verdicts = {
            track.name: ledger.verdicts(entry.path.name, track, cells)
            for track, cells in work.cells.items()
        }
    except Exception as error:  # Whatever it was, the rest of the class must go on.
        reason = f"Not graded, through a fault in sandlab: {error!r}. Please grade by hand."
        work, verdicts = Work(notes=[reason]), {}
    work.notes += entry.notes
    return report(entry.learner, work, verdicts, settings)
