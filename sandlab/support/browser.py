"""Whether this Python runs inside a web page, on a site that `sandlab site` has built."""

import sys
from importlib import import_module
from pathlib import Path
from typing import Any

IN_BROWSER = sys.platform == "emscripten"
DRIVE = Path("/drive")  # where JupyterLite keeps the learner's files
SITE_COURSE = Path("/sandlab-course")  # It comes with the site, so it is always the newest.


def page() -> Any:
    """What the page does for Python. See site/worker/main.js."""
    return import_module("sandlab_page")


def download(path: Path) -> str:
    """Have the browser download a file of the learner's. Returns what to tell them, if anything."""
    if not IN_BROWSER or not path.resolve().is_relative_to(DRIVE):
        return ""
    page().tell("download", path.resolve().relative_to(DRIVE).as_posix())
    return (
        "Look for it among your browser's downloads. If it is not there, right-click it in the "
        "list of files, and choose Download."
    )
