"""Making a workspace: copying in the notebooks that it lacks."""

import json
from pathlib import Path

from sandlab.course.workspace import MARKER, MARKER_TEXT, Workspace
from sandlab.support import files
from sandlab.support.objects import PACKAGE

GITIGNORE = ".ipynb_checkpoints/\n.sandlab/\n__pycache__/\nanswers/*/earlier/\n"


def shipped_notebooks() -> Path:
    in_wheel = PACKAGE / "notebooks"
    return in_wheel if in_wheel.is_dir() else PACKAGE.parent / "notebooks"


def init(root: Path) -> list[Path]:
    """Make `root` a workspace, and return the files added. Nothing is ever overwritten."""
    if root.exists() and not root.is_dir():
        raise NotADirectoryError(f"{root} is a file, so it cannot be a workspace.")
    if (root / MARKER).exists():
        Workspace.find(root)
    shipped = shipped_notebooks()
    contents = {Path(MARKER): MARKER_TEXT.encode(), Path(".gitignore"): GITIGNORE.encode()}
    for path in [*shipped.glob("*.ipynb"), *shipped.glob("[!.]*/*.ipynb")]:
        contents[path.relative_to(shipped)] = _without_outputs(path)
    for path in shipped.glob("pictures/*.*"):
        contents[path.relative_to(shipped)] = path.read_bytes()
    added = [root / name for name in sorted(contents) if not (root / name).exists()]
    for path in added:
        path.parent.mkdir(parents=True, exist_ok=True)
        with files.replacing(path) as draft:
            draft.write_bytes(contents[path.relative_to(root)])
    return added


def _without_outputs(path: Path) -> bytes:
    notebook = json.loads(path.read_bytes())
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()
