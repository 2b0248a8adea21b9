"""Takes tools/tour.py here and on Windows Python under Wine, and fails if the two differ.

Usage: python tools/try_windows.py FOLDER [STOP ...]
It needs x86-64 Linux, Wine and micromamba. All that it installs goes in FOLDER, and is used again.
"""

import difflib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PYTHON = "python=3.11"  # 3.12 crashes Wine 8, in `platform`.
# JupyterLab needs rpds-py, whose later builds need bcryptprimitives.dll, which Wine 8 lacks.
OLD_RPDS = ("install", "--quiet", "--no-deps", "--no-warn-conflicts", "rpds-py==0.18.0")
COPIED_FILES = ("run.py", "pyproject.toml", "README.md", "LICENSE")
COPIED_FOLDERS = ("sandlab", "notebooks", "tools")
# Wine 8 does not tell one process how much processor time another has used. So a check that is
# stuck in one long C call seems to be waiting. This is the only difference that is let through.
WINE_SAYS = (
    "sum(range(10**12))\nTask 11, Falling: timed out.\n    Your code waited for too long and was "
    "stopped. If nothing in it waits, the computer was busy: run it again."
)
LINUX_SAYS = (
    "sum(range(10**12))\nTask 11, Falling: timed out.\n    Your code ran for too long and was "
    "stopped. Is there an endless loop?"
)


def run(*command: object, environment: dict[str, str] | None = None) -> None:
    # Through a pipe: Python under Wine cannot start on every kind of stream.
    words = [str(word) for word in command]
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(words, env=environment, errors="replace", **streams) as process:
        for line in process.stdout:
            print(line, end="", flush=True)
    if process.returncode:
        sys.exit(f"This failed, with status {process.returncode}: {' '.join(words)}")


def wine_environment(folder: Path) -> dict[str, str]:
    kept = {name: value for name, value in os.environ.items() if not name.startswith("PYTHON")}
    return kept | {
        "WINEPREFIX": str(folder / "prefix"),
        "WINEDEBUG": "-all",
        # Microsoft's own C library, which NumPy needs, and no offer to download .NET or a browser.
        "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml=",
        "WINEPATH": f"Z:{folder}/python;Z:{folder}/python/Library/bin".replace("/", "\\"),
    }


def copy_project(copy: Path) -> None:
    """`run.py` makes a .venv beside itself, and Windows's must not replace this one's."""
    for name in COPIED_FOLDERS:
        shutil.rmtree(copy / name, ignore_errors=True)
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in COPIED_FILES:
        shutil.copy(ROOT / name, copy)


def tour_on_windows(folder: Path, stops: list[str]) -> None:
    python, copy = folder / "python", folder / "sandlab"
    if not (python / "python.exe").exists():
        channel = ("--override-channels", "--channel=conda-forge", "--platform=win-64")
        run("micromamba", "create", "--yes", "--quiet", f"--prefix={python}", *channel, PYTHON)
    copy_project(copy)
    installed = copy / ".venv/Scripts/python.exe"
    environment = wine_environment(folder)
    try:
        for command in [
            ("winecfg", "-v", "win10"),
            (python / "python.exe", copy / "run.py", "init", "first"),
            (installed, "-m", "pip", *OLD_RPDS),
            (installed, copy / "tools/tour.py", "windows.txt", *stops),
        ]:
            run("wine", *command, environment=environment)
    finally:
        subprocess.call(["wineserver", "--kill"], env=environment)  # only this prefix's


def main(folder: Path, stops: list[str]) -> None:
    if missing := [name for name in ("wine", "wineserver", "micromamba") if not shutil.which(name)]:
        sys.exit(f"Install {' and '.join(missing)} first.")
    if folder.is_relative_to(ROOT):
        sys.exit(f"{folder} is in the repository. Name a folder outside it.")
    mark = folder / "made-by-try_windows"
    if folder.exists() and any(folder.iterdir()) and not mark.exists():
        sys.exit(f"{folder} holds other files. Name a new or empty folder.")
    folder.mkdir(parents=True, exist_ok=True)
    mark.touch()
    os.chdir(folder)
    run(sys.executable, ROOT / "tools/tour.py", "linux.txt", *stops)
    tour_on_windows(folder, stops)
    names = "linux.txt", "windows.txt"
    linux, windows = (Path(name).read_text("utf-8") for name in names)
    sides = [text.splitlines(True) for text in (linux, windows.replace(WINE_SAYS, LINUX_SAYS))]
    if differences := "".join(difflib.unified_diff(*sides, *names)):
        sys.exit(differences)
    but = ", but for one: Wine takes a long C call for a wait" if WINE_SAYS in windows else ""
    print(f"All {len(sides[0])} lines are the same on both{but}.")


if __name__ == "__main__":
    if not sys.argv[1:] or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), sys.argv[2:])
