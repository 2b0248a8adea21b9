"""The `sandlab` command."""

import argparse
import io
import json
import sys
from collections.abc import Sequence
from pathlib import Path

from sandlab.checker.runners.process import ProcessRunner
from sandlab.checker.track import MAIN_TRACK, Track, read_track
from sandlab.checker.verdicts import Verdict, tally
from sandlab.course import handing_in, launch, new_workspace, workspace
from sandlab.course.installed_tracks import load_track, track_names
from sandlab.course.settings import find_settings, read_settings
from sandlab.course.workspace import Workspace
from sandlab.grading import gradescope
from sandlab.grading.attempts import attempts, best
from sandlab.grading.gradebook import Gradebook
from sandlab.grading.submissions import read_work
from sandlab.program.cells import MOST_CODE, WHOLE_FILE, Cell
from sandlab.support import files
from sandlab.support.faults import Status

DEFAULT_FOLDER = "my-sandlab"


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    arguments, arguments_for_lab = parser.parse_known_args(argv)
    if arguments_for_lab and arguments.run is not _start:
        parser.error(f"unrecognized arguments: {' '.join(arguments_for_lab)}")
    arguments.for_lab = arguments_for_lab
    if isinstance(sys.stdout, io.TextIOWrapper):  # A learner's text may not fit the terminal's.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return arguments.run(arguments)
    except (ValueError, OSError) as error:
        print(f"sandlab: {files.explained(error)}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="sandlab", description="Learn Python with falling sand.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, run: object, summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=summary)
        subparser.set_defaults(run=run)
        return subparser

    folder = f"default: the workspace that you are in, or else ./{DEFAULT_FOLDER}"
    start = command("start", _start, "open the course in JupyterLab")
    start.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=folder)
    start.add_argument("--port", type=int, help="default: 8888, or the next one that is free")
    start.epilog = "Other options, written as --name or --name=value, go on to JupyterLab."

    init = command("init", _init, "copy in the notebooks that are missing")
    init.add_argument("folder", nargs="?", type=Path, metavar="DIR", help=folder)

    check = command("check", _check, "check a workspace, or anything that could be handed in")
    check.add_argument("path", nargs="?", type=Path, default=Path(), metavar="PATH")
    check.add_argument("--json", action="store_true", help="print the verdicts as JSON")
    check.add_argument(
        "--track", default=MAIN_TRACK, help=f"{', '.join(track_names())}, or a track's folder"
    )

    record = command("record", _record, "make a clip from a scene or board text")
    record.add_argument("scene", type=Path, metavar="SCENE")
    record.add_argument("-o", "--output", type=Path, required=True, help="a .gif, .mp4 or .png")
    record.add_argument("--ticks", type=int, default=200, metavar="N", help="default: 200")
    record.add_argument("--scale", type=int, help="pixels a cell; default: up to 600 pixels in all")
    record.add_argument("--seed", type=int, help="the same seed gives the same clip")
    record.add_argument(
        "--rules",
        choices=["base", "extras", "own"],
        help="own: your answers in this workspace; default: those that the scene was saved under",
    )

    submit = command("submit", _submit, "check your answers afresh, and make the zip to hand in")
    submit.add_argument("path", nargs="?", type=Path, default=Path(), metavar="DIR")
    submit.add_argument(
        "-o", "--output", type=Path, help="default: submission.zip in the workspace"
    )

    grade = command("grade", _grade, "grade a class")
    download = "Canvas's or Moodle's, zipped or not; or a folder with one child for each learner"
    grade.add_argument("folder", type=Path, metavar="DOWNLOAD", help=download)
    grade.add_argument("--gradebook", type=Path, metavar="CSV", help="your export, to fill in")
    grade.add_argument("--column", help="the gradebook's column, by its title or its number")
    grade.add_argument("--scale", action="store_true", help="to the gradebook column's maximum")
    grade.add_argument("--excel", action="store_true", help="begin the CSV with a BOM")
    grade.add_argument(
        "-o", "--output", type=Path, default="grades.csv", help="default: grades.csv"
    )
    grade.add_argument(
        "--settings", type=Path, help="default: sandlab.toml in DOWNLOAD, or else here"
    )
    grade.add_argument("--jobs", type=int, metavar="N", help="default: one for each core")

    autograder = command("gradescope", _gradescope, "build an autograder for Gradescope")
    autograder.add_argument(
        "-o", "--output", type=Path, default="autograder.zip", help="default: autograder.zip"
    )
    autograder.add_argument("--settings", type=Path, help="default: sandlab.toml here")
    return parser


def _folder(given: Path | None) -> Path:
    return given or workspace.nearest_root(Path.cwd()) or Path.cwd() / DEFAULT_FOLDER


def _init(arguments: argparse.Namespace) -> int:
    root = _folder(arguments.folder)
    added = new_workspace.init(root)
    print(f"Added {len(added)} files to {root}." if added else f"{root} is complete already.")
    return 0


def _start(arguments: argparse.Namespace) -> int:
    _init(arguments)
    print("Starting JupyterLab...", flush=True)
    port = [] if arguments.port is None else [f"--port={arguments.port}"]
    return launch.start(_folder(arguments.folder), port + arguments.for_lab)


def _verdicts(path: Path, track: Track) -> list[Verdict]:
    runner = ProcessRunner()
    root = path.is_dir() and workspace.nearest_root(path.resolve())
    if root and (root == path.resolve() or not any(path.glob("*.py"))):
        return runner.check(track, Workspace.find(path).cells(track))
    path.stat()
    work = read_work(path, [track])
    if track in work.found:
        graded = best(list(attempts(track, work.found[track], runner)))
        for note in [*work.notes, *graded.notes]:
            print(f"sandlab: {note}", file=sys.stderr)
        return graded.verdicts
    if path.is_dir():
        raise ValueError(f"{path} is not in a sandlab workspace. {' '.join(work.notes)}")
    text = files.python_text(files.read_bytes(path, MOST_CODE))
    if path.suffix.lower() in (".ipynb", ".zip") or "\0" in text:
        raise ValueError(f"{path} is not a Python file with answers in it. {' '.join(work.notes)}")
    return runner.check(track, [Cell(WHOLE_FILE, text, path.name)])


def _check(arguments: argparse.Namespace) -> int:
    folder = Path(arguments.track).resolve()
    is_folder = arguments.track not in track_names() and folder.is_dir()
    track = read_track(folder) if is_folder else load_track(arguments.track)
    verdicts = _verdicts(arguments.path, track)
    if arguments.json:
        tasks = [
            {
                "task": v.task,
                "title": v.title,
                "status": v.status,
                "message": v.message,
                "line": v.fault and v.fault.number,
            }
            for v in verdicts
        ]
        print(json.dumps({"tasks": tasks}))
    else:
        shown = None
        for verdict in verdicts:
            same_again = verdict.status == Status.BLOCKED and verdict.fault == shown
            print(verdict.headline if same_again else verdict.text())
            shown = verdict.fault
        print(f"\n{tally(track, verdicts)}")
    return int(any(verdict.status.is_wrong for verdict in verdicts))


def _record(arguments: argparse.Namespace) -> int:
    from sandlab.sand.recording import film  # Only this command needs NumPy.

    options = {name: getattr(arguments, name) for name in ("ticks", "scale", "seed")}
    print(film(arguments.scene, arguments.output, arguments.rules, **options))
    return 0


def _submit(arguments: argparse.Namespace) -> int:
    print(handing_in.submit(Workspace.find(arguments.path), ProcessRunner(), arguments.output))
    return 0


def _settings_path(arguments: argparse.Namespace, *folders: Path) -> Path | None:
    path = arguments.settings or find_settings(*folders, Path())
    print(f"Settings: {path or 'no sandlab.toml, so the sand track, at one point a task'}")
    return path


def _grade(arguments: argparse.Namespace) -> int:
    from sandlab.grading import batch  # Only now: it would slow the start of every command.

    settings = read_settings(_settings_path(arguments, arguments.folder))
    export = arguments.gradebook
    if not export and (arguments.column or arguments.scale):
        raise ValueError("--column and --scale go with --gradebook.")
    gradebook = export and Gradebook(export, arguments.column, arguments.scale)
    try:
        options = arguments.jobs, gradebook, arguments.excel, [export] if export else []
        print(batch.grade(arguments.folder, arguments.output, settings, *options))
    except KeyboardInterrupt:
        print("Stopped. Run the same command again to go on from here.", file=sys.stderr)
        raise
    return 0


def _gradescope(arguments: argparse.Namespace) -> int:
    gradescope.build(arguments.output, _settings_path(arguments))
    print(f"Wrote {arguments.output}. Upload it under Configure Autograder.")
    return 0
