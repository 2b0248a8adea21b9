"""Set sandlab up in ./.venv, and run it. This needs nothing but Python 3.11 or newer.

python3 run.py start [DIR]    open the course (any other `sandlab` command works too)
python3 run.py test           lint, type-check and run every test
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


def run(*command: str) -> None:
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    # The tests start Python hundreds of times, so let it keep what it compiles.
    environment = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    if status := subprocess.call(command, cwd=ROOT, env=environment):
        sys.exit(status)


def install(target: str, *options: str) -> None:
    """Does nothing if this pyproject.toml has been installed from this folder before."""
    stamp = VENV / f"installed{target[1:]}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing sandlab into .venv. This takes a minute or two, once.", flush=True)
    run(sys.executable, "-m", "venv", str(VENV))
    run(PYTHON, "-m", "pip", "install", "--quiet", *options, "--editable", target)
    stamp.write_bytes(wanted)


def install_browser() -> None:
    if any(map(shutil.which, BROWSERS)):
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and not shutil.which("snap"):
        run("apt-get", "update", "-qq")
        subprocess.call(["apt-get", "install", "-y", "-qq", "chromium"])
    if not any(map(shutil.which, BROWSERS)):
        run(PYTHON, "-m", "playwright", "install", "chromium")


def check_javascript() -> None:
    npx = shutil.which("npx") or sys.exit("Checking the JavaScript needs Node.js 20.19 or newer.")
    run(npx, "--yes", "oxlint@1", "--deny-warnings", "sandlab")
    run(npx, "--yes", "--package=typescript@5", "tsc", "--project", "jsconfig.json")


def test() -> None:
    install(".[test]", "--no-compile")
    install_browser()
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON, "-m", "mypy")
    check_javascript()
    # Each notebook's cells have to stay together, in one process. The slow files come first.
    in_parallel = ["--numprocesses=2", "--dist=loadfile", "--no-loadscope-reorder"]
    run(PYTHON, "-m", "pytest", "-q", *in_parallel, "--nbval", "tests", "notebooks")


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("sandlab needs Python 3.11 or newer, and this is " + sys.version.split()[0])
    if sys.argv[1:] == ["test"]:
        test()
    elif sys.argv[1:]:
        install(".")
        command = [PYTHON, "-m", "sandlab", *sys.argv[1:]]
        if os.name == "posix":
            os.execv(PYTHON, command)
        sys.exit(subprocess.call(command))
    else:
        sys.exit(__doc__)
