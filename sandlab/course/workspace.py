"""A learner's folder: the notebooks, and the saved answers that everything else reads."""

import hashlib
import json
import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

from sandlab.checker.second_module import second_source
from sandlab.checker.track import Track
from sandlab.course.settings import Settings, find_settings, read_settings
from sandlab.program.assembly import assemble
from sandlab.program.cells import MOST_CODE, Cell
from sandlab.support import files
from sandlab.support.objects import PACKAGE

MARKER = "sandlab-workspace.toml"
FORMAT = 1
ANSWER_NAME = re.compile(r"task_(\d+)(?:_(\w+))?\.py", re.IGNORECASE)
MODULE_HEADER = (
    "# Your answers, assembled by sandlab. Read it, import it, copy it.\n"
    "# It is written afresh whenever you run a task cell. Checksum: {}\n"
)
MARKER_TEXT = f"# This file marks a sandlab workspace. Leave it here.\nformat = {FORMAT}\n"
GITIGNORE = ".ipynb_checkpoints/\n.sandlab/\n__pycache__/\nanswers/*/earlier/\n"


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path) -> "Workspace":
        """The nearest workspace at or above `start`."""
        if root := nearest_root(start := start.resolve()):
            check_marker(files.read_bytes(root / MARKER, MOST_CODE))
            return cls(root)
        raise ValueError(
            f"{start} is not in a sandlab workspace: there is no {MARKER} in it or above it. "
            "`sandlab init FOLDER` makes one."
        )

    def settings(self) -> Settings:
        return read_settings(find_settings(self.root))

    def folder(self, track: Track) -> Path:
        return self.root / "answers" / track.name

    def cells(self, track: Track) -> list[Cell]:
        paths = sorted(self.folder(track).glob("*"))
        cells = [
            answer_cell(path.name, files.read_bytes(path, MOST_CODE))
            for path in paths
            if ANSWER_NAME.fullmatch(path.name)
        ]
        return latest(cells, track)

    def save(self, track: Track, cell: Cell) -> None:
        """Save the cell, and bring the assembled module up to date."""
        if len(cell.text.encode()) >= MOST_CODE:
            raise ValueError(f"This cell is too large to save: the limit is {MOST_CODE:,} bytes.")
        path = self.folder(track) / answer_name(cell)
        path.parent.mkdir(parents=True, exist_ok=True)
        self._write(track, path, answer_text(cell), keep_earlier=True)
        cells = self.cells(track)
        modules = {track.module: assemble(track.required_cells(cells), track.names)}
        if track.optional_cells(cells):
            modules[track.second_module] = second_source(track, cells)
        for name, source in modules.items():
            module = self.root / f"{name}.py"
            text = _with_header(source.text)
            self._write(track, module, text, keep_earlier=_edited_by_hand(module))

    def _write(self, track: Track, path: Path, text: str, keep_earlier: bool) -> None:
        before = path.read_bytes() if path.exists() else None
        if before == text.encode():
            return
        if before is not None and keep_earlier:
            earlier = self.folder(track) / "earlier"
            earlier.mkdir(exist_ok=True)
            taken = [old.stem.rpartition(".")[2] for old in earlier.glob(f"{path.stem}.*.py")]
            number = max((int(text) for text in taken if text.isdecimal()), default=0) + 1
            with files.replacing(earlier / f"{path.stem}.{number}.py") as draft:
                draft.write_bytes(before)
        files.write_text(path, text)


def nearest_root(start: Path) -> Path | None:
    return next((folder for folder in (start, *start.parents) if (folder / MARKER).is_file()), None)


def check_marker(data: bytes) -> None:
    try:
        version = tomllib.loads(files.decode(data)).get("format")
    except tomllib.TOMLDecodeError:
        version = None
    if type(version) is not int or version < 1:
        raise ValueError(f"{MARKER} is damaged. It should hold the line: format = {FORMAT}")
    files.require_known_format("workspace", version, FORMAT)


def answer_name(cell: Cell) -> str:
    return f"task_{cell.task:02}{'_' + cell.name if cell.name else ''}.py"


def answer_text(cell: Cell) -> str:
    """The cell, with its `%%task` line as a comment, so that the file is plain Python."""
    return ("# " if cell.text.startswith("%%") else "") + cell.text.rstrip() + "\n"


def answer_cell(filename: str, data: bytes) -> Cell:
    match = ANSWER_NAME.fullmatch(filename)
    assert match is not None
    text = files.python_text(data).rstrip()
    return Cell(int(match[1]), re.sub(r"\A# (?=%%task)", "", text), (match[2] or "").lower())


def latest(cells: list[Cell], track: Track) -> list[Cell]:
    """The last cell for each of the track's tasks, in task order."""
    optional = {task.number: task.optional for task in track.tasks}
    known = [c for c in cells if c.task in optional and (optional[c.task] or not c.name)]
    return [cell for _, cell in sorted({(c.task, c.name): c for c in known}.items())]


def _with_header(text: str) -> str:
    return MODULE_HEADER.format(hashlib.sha256(text.encode()).hexdigest()[:12]) + text


def _edited_by_hand(module: Path) -> bool:
    text = files.decode(module.read_bytes()) if module.exists() else _with_header("")
    return text != _with_header(text.split("\n", 2)[-1])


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
