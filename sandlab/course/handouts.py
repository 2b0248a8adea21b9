"""The files that a learner is given: our notebooks, and a course's own in place of them."""

from pathlib import Path

from sandlab.course import notebook_files
from sandlab.course.installed_tracks import own_tracks
from sandlab.course.settings import find_settings, read_settings
from sandlab.support.objects import PACKAGE
from sandlab.support.saving import KEPT_FOLDER


def shipped_notebooks() -> Path:
    in_wheel = PACKAGE / "notebooks"
    return in_wheel if in_wheel.is_dir() else PACKAGE.parent / "notebooks"


def _files_in(folder: Path) -> dict[Path, Path]:
    paths = {path.relative_to(folder): path for path in sorted(folder.rglob("*")) if path.is_file()}
    return {
        name: path
        for name, path in paths.items()
        if not any(
            part.startswith(".") or part in ("__pycache__", KEPT_FOLDER) for part in name.parts
        )
    }


def course_files(course: Path, *folders: str) -> dict[Path, bytes]:
    """What these folders of a course hold, by the path inside it."""
    return {
        folder / name: path.read_bytes()
        for folder in map(Path, folders)
        for name, path in _files_in(course / folder).items()
    }


def handouts(course: Path | None) -> dict[Path, Path]:
    """Each file's path in a workspace, and where it comes from."""
    tracks = read_settings(find_settings(course)).tracks if course else []
    found: dict[Path, Path] = {}
    if not course or any(track.base or track.name not in own_tracks(course) for track in tracks):
        shipped = shipped_notebooks()
        for pattern in ("*.ipynb", "[!.]*/*.ipynb", "pictures/*.*"):
            found |= {path.relative_to(shipped): path for path in shipped.glob(pattern)}
    return dict(sorted((found | (_files_in(course / "notebooks") if course else {})).items()))


def content(path: Path) -> bytes:
    if path.suffix != ".ipynb":
        return path.read_bytes()
    return notebook_files.as_bytes(notebook_files.without_outputs(notebook_files.read(path)))
