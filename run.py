"""Set sandlab up in ./.venv, and run it. This needs nothing but Python 3.11 or newer.

python3 run.py start [DIR]    open the course (any other `sandlab` command works too)
python3 run.py test           lint, type-check and run every test (this needs Node.js too)
"""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(BIN / "python")
BROWSERS = ("chromium", "chromium-browser", "google-chrome")
# Learners have no compiler, so an older wheel is better than the newest source.
ONLY_WHEELS = "--only-binary=:all:"
OLDEST_NODE = (20, 19)
NOT_INSTALLED = """
sandlab could not be installed; pip's reason is above. It needs the internet, once.
If no version of a package was found, see "What is supported" in docs/limits.md."""


def run(*command: str, if_it_fails: str = "") -> None:
    path = f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"
    # The tests start Python hundreds of times, so let it keep what it compiles.
    environment = os.environ | {"PATH": path, "PYTHONDONTWRITEBYTECODE": ""}
    if status := subprocess.call(command, cwd=ROOT, env=environment):
        sys.exit(if_it_fails or status)


def install(target: str, *options: str) -> None:
    """Does nothing if this pyproject.toml has been installed from this folder before."""
    stamp = VENV / f"installed{target[1:]}"
    wanted = os.fsencode(ROOT) + (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing sandlab into .venv. This takes a few minutes, once.", flush=True)
    run(sys.executable, "-m", "venv", str(VENV))
    pip = [PYTHON, "-m", "pip", "install", "--quiet", ONLY_WHEELS]
    run(*pip, *options, "--editable", target, if_it_fails=NOT_INSTALLED)
    stamp.write_bytes(wanted)


def needs_deno(arguments: list[str]) -> bool:
    """It is large, so only those get it who run other people's code and have no Landlock."""
    is_a_zip = any(argument.lower().endswith(".zip") for argument in arguments)
    confines = arguments[0] == "grade" or (arguments[0] == "check" and is_a_zip)
    if not confines or "--unconfined" in arguments:
        return False
    question = "from sandlab.confinement.choice import needs_deno; print(needs_deno())"
    answer = subprocess.run([PYTHON, "-P", "-c", question], capture_output=True, text=True)
    return answer.stdout.strip() == "True"


def install_browser() -> None:
    if any(map(shutil.which, BROWSERS)):
        return
    if shutil.which("apt-get") and os.geteuid() == 0 and not shutil.which("snap"):
        run("apt-get", "update", "-qq")
        subprocess.call(["apt-get", "install", "-y", "-qq", "chromium"])
    if not any(map(shutil.which, BROWSERS)):
        run(PYTHON, "-m", "playwright", "install", "chromium")


def find_npx() -> str:
    node, npx = shutil.which("node"), shutil.which("npx")
    needed = "The tests need Node.js {}.{} or newer, with npm (nodejs.org)".format(*OLDEST_NODE)
    if not node or not npx:
        sys.exit(f"{needed}. `{'npx' if node else 'node'}` was not found.")
    version = subprocess.check_output([node, "--print", "process.versions.node"], text=True).strip()
    if tuple(map(int, version.split(".")[:2])) < OLDEST_NODE:
        sys.exit(f"{needed}. This is {version}.")
    return npx


def check_javascript(npx: str) -> None:
    run(npx, "--yes", "oxlint@1", "--deny-warnings", "sandlab")
    run(npx, "--yes", "--package=typescript@5", "tsc", "--project", "jsconfig.json")


def test() -> None:
    npx = find_npx()
    install(".[test]", "--no-compile")
    install_browser()
    run(PYTHON, "-m", "ruff", "check")
    run(PYTHON, "-m", "ruff", "format", "--check")
    run(PYTHON, "-m", "mypy")
    check_javascript(npx)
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
        if needs_deno(sys.argv[1:]):
            install(".[deno]")
        command = [PYTHON, "-m", "sandlab", *sys.argv[1:]]
        if os.name == "posix":
            os.execv(PYTHON, command)
        signal.signal(signal.SIGINT, lambda *_: None)  # sandlab hears Ctrl+C too, and tidies up.
        sys.exit(subprocess.call(command))
    else:
        sys.exit(__doc__)
