"""Running the programs that a site is built with: pip, npm, Node.js and JupyterLite."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

SHOWN_LINES = 12


def run(failure: str, *command: str | Path, cwd: Path | None = None, **variables: str) -> None:
    """Quietly, unless it fails: then the error is `failure`, and the end of what it said."""
    done = subprocess.run(
        command,
        cwd=cwd,
        env=os.environ | variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode:
        said = "\n".join(line[:300] for line in done.stdout.splitlines()[-SHOWN_LINES:])
        raise ChildProcessError(f"{failure} It said:\n\n{said}")


def pip(failure: str, *arguments: str | Path) -> None:
    run(failure, sys.executable, "-m", "pip", *arguments, "--disable-pip-version-check")


def node_program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise FileNotFoundError(
        f"Building a site needs {name}, which was not found. It comes with Node.js: install "
        "version 20 or newer, and run this again. Learners do not need it."
    )
