"""Grading a folder of submissions, several at a time."""

import os
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

import psutil
from tqdm import tqdm

from sandlab.checker import limits
from sandlab.checker.runners.process import ProcessRunner
from sandlab.course import scores
from sandlab.course.settings import Settings
from sandlab.grading.cache import VerdictCache
from sandlab.grading.class_page import ClassPage
from sandlab.grading.feedback_page import feedback_page
from sandlab.grading.gradebook import Gradebook
from sandlab.grading.grades_csv import GradesCsv, save_beside_edits
from sandlab.grading.reports import Report, report
from sandlab.grading.roster import Entry, roster
from sandlab.grading.submissions import Work, read_items
from sandlab.support import files
from sandlab.support.sizes import checked_size

MOST_JOBS = 64
AHEAD = 24  # submissions for each job that may be graded while a slow one holds up its row

# One large notebook in memory at a time. And in some Pythons, `ast.parse` is not thread-safe.
_reading = Lock()


class Outputs(NamedTuple):
    """What grading writes, all named after the CSV."""

    table: Path
    feedback: Path
    overview: Path
    upload: Path
    gradebook: Path

    @classmethod
    def beside(cls, table: Path) -> "Outputs":
        endings = ["-feedback", "-class.html", "-feedback.zip", "-gradebook.csv"]
        return cls(table, *(table.with_name(table.stem + ending) for ending in endings))


def grade(
    download: Path,
    output: Path,
    settings: Settings,
    runner: ProcessRunner,
    jobs: int | None = None,
    gradebook: Gradebook | None = None,
    for_excel: bool = False,
    leave_out: Collection[Path] = (),
) -> str:
    """Write the CSV, the feedback pages, the class page and the gradebook. Returns a summary."""
    jobs = checked_size("--jobs", _jobs() if jobs is None else jobs, MOST_JOBS)
    files.require_output(output, "The grades file", [".csv"])
    out, page = Outputs.beside(output), ClassPage(settings)
    cache = VerdictCache(out.feedback / ".ledger", runner)
    table = GradesCsv(output, cache.folder / "table.csv", settings, for_excel)
    earlier = output.parent.glob(f"*-earlier-*{output.suffix}")
    with ExitStack() as stack:
        entries = roster(download, [*out, *earlier, *leave_out], stack)
        cache.folder.mkdir(parents=True, exist_ok=True)
        pool = stack.enter_context(ThreadPoolExecutor(jobs))
        bar = stack.enter_context(tqdm(total=len(entries), unit="learner"))

        def start(entry: Entry) -> Future[Report]:
            return pool.submit(_graded, settings, cache, entry)

        try:
            for entry, graded in _in_order(entries, start, AHEAD * jobs):
                table.add(graded, entry.id, entry.is_late)
                _write_page(out.feedback / entry.page, feedback_page(graded))
                page.add(graded, f"{out.feedback.name}/{entry.page}")
                if gradebook:
                    gradebook.fill(
                        entry.learner,
                        entry.id,
                        scores.score(graded.marks),
                        scores.max_score(graded.marks),
                    )
                bar.update()
        except KeyboardInterrupt:
            if not output.exists():  # Some rows are better than none, but not than all.
                table.save()
            raise
        finally:
            cache.runner.stop.set()
            pool.shutdown(cancel_futures=True)
    kept = [table.save()]
    _write_page(out.overview, page.html())
    lines = [page.summary(), f"Grades: {output}", f"Class page: {out.overview}"]
    lines += [f"Feedback: {out.feedback}", *_write_upload(out, entries)]
    if gradebook:
        kept.append(
            save_beside_edits(out.gradebook, cache.folder / "gradebook.csv", gradebook.as_bytes())
        )
        lines += [f"To import: {out.gradebook}", *gradebook.summary()]
    return "\n".join(
        [*lines, *(f"Your edited version is kept as {path}." for path in kept if path)]
    )


def _write_upload(out: Outputs, entries: list[Entry]) -> list[str]:
    """The pages in one zip, under the names that Canvas or Moodle matches to its learners."""
    names = {entry.page: entry.upload if entry.id else entry.page for entry in entries}
    with files.replacing(out.upload) as draft, ZipFile(draft, "w", ZIP_DEFLATED) as archive:
        for page in filter(names.get, names):
            archive.write(out.feedback / page, names[page])
    left_out = "; ".join(entry.learner for entry in entries if not names[entry.page])
    remark = f"Canvas takes feedback only for a file, so the zip has none for: {left_out}."
    return [f"Feedback to upload: {out.upload}", *[remark] * bool(left_out)]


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
            work = read_items(entry.items, settings.tracks)
        tried = {track: cache.attempts(entry.key, track, own) for track, own in work.found.items()}
    except Exception as error:  # Whatever it was, the rest of the class must go on.
        reason = f"Not graded, through a fault in sandlab: {error!r}. Please grade by hand."
        work, tried = Work(notes=[reason]), {}
    work.notes += entry.notes
    return report(entry.learner, work, tried, settings)
