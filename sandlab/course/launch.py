"""Opening JupyterLab on a workspace."""

import json
import os
import subprocess
import sys
from pathlib import Path

from sandlab.support import files

WELCOME = "00_welcome.ipynb"

LAB_SETTINGS = {
    # Verdicts speak of line numbers. And a cell that scrolls out of view must keep its canvas.
    "@jupyterlab/notebook-extension:tracker": {
        "codeCellConfig": {"lineNumbers": True},
        "windowingMode": "none",
    },
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 20},
}


def lab_command(root: Path, options: list[str]) -> tuple[list[str], dict[str, str]]:
    """The command and its environment. JupyterLab keeps its token, and listens on loopback."""
    own = root.resolve() / ".sandlab"
    # This kernel is the Python that has sandlab, and knows `%%task` straight after a restart.
    kernel = {
        "argv": [
            sys.executable,
            "-m",
            "ipykernel_launcher",
            "-f",
            "{connection_file}",
            "--ext=sandlab",
        ],
        "display_name": "Python 3 (sandlab)",
        "language": "python",
    }
    for name, content in [
        ("kernels/python3/kernel.json", kernel),
        ("overrides.json", LAB_SETTINGS),
    ]:
        (own / name).parent.mkdir(parents=True, exist_ok=True)
        files.write_text(own / name, json.dumps(content, indent=1))
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        f"--ServerApp.root_dir={root.resolve()}",
        f"--LabApp.default_url=/lab/tree/{WELCOME}",
        f"--LabApp.app_settings_dir={own}",
        "--ip=127.0.0.1",
        # A browser that is installed as a snap cannot read the usual redirect file.
        "--ServerApp.use_redirect_file=False",
    ]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--allow-root")
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & set(os.environ):
        command.append("--no-browser")
    given = {option.partition("=")[0] for option in options}
    command = [word for word in command if word.partition("=")[0] not in given]
    search = os.pathsep.join(filter(None, [str(own), os.environ.get("JUPYTER_PATH")]))
    return command + options, os.environ | {"JUPYTER_PATH": search}


def start(root: Path, options: list[str]) -> int:
    command, environment = lab_command(root, options)
    if os.name == "posix":  # JupyterLab takes this process over, and Ctrl+C with it.
        os.execve(command[0], command, environment)
    return subprocess.call(command, env=environment)
