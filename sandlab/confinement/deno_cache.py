"""What Deno runs, made once and kept in the user's cache folder.

A *runtime* is Pyodide and a course's packages, compiled. An *image* is sandlab and one track, with
the memory of a Python that has worked out the model's odds.
"""

import hashlib
import json
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import platformdirs
from packaging.requirements import Requirement

from sandlab.checker.track import Track
from sandlab.course.requirements import read_requirements
from sandlab.site import course_wheels, tools, wheels
from sandlab.site import runtime as site
from sandlab.support.objects import PACKAGE

SCRIPTS = Path(__file__).parent / "scripts"
OFFLINE = ["--no-config", "--no-lock", "--no-npm", "--no-remote", "--no-prompt", "--quiet"]
QUIET = {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
ARCHIVE = "files.bin"
ALSO = ["pytest"]  # A site has none, but a learner's tests may import it on a laptop.
MOST_KEPT = 12  # runtimes and images. Those that have gone unused for longest make way.


def folder() -> Path:
    return platformdirs.user_cache_path("sandlab", appauthor=False).resolve() / "deno"


def runtime(deno: str, course: Path | None) -> Path:
    requirements = read_requirements(course)
    for one in requirements:
        if one.marker and one.marker.evaluate() and not wheels.needed([str(one)]):
            raise ChildProcessError(f"its Python would lack `{one.name}`, which the course needs.")
    key = [site.PYODIDE, *map(str, [*wheels.needed(wheels.declared()), *ALSO, *requirements])]
    return _cached("runtime", key, partial(_make_runtime, deno, requirements))


def image(deno: str, runtime: Path, track: Track) -> Path:
    ours = [p for p in sorted(PACKAGE.rglob("*")) if p.is_file() and "__pycache__" not in p.parts]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in ours)).hexdigest()
    key = [runtime.name, digest, track.name, track.version]
    return _cached("image", key, partial(_make_image, deno, runtime, track))


def _cached(kind: str, key: list[str], make: Callable[[Path, Path], None]) -> Path:
    """`make` is given a folder to work in, and one to fill. That appears whole or not at all."""
    path = folder() / f"{kind}-{hashlib.sha256(ascii(key).encode()).hexdigest()[:16]}"
    folder().mkdir(parents=True, exist_ok=True)
    if not path.exists():
        print(f"sandlab: Making Deno's {kind}, which is kept in {folder()}.", file=sys.stderr)
        with TemporaryDirectory(prefix=".draft-", dir=folder()) as work:
            (made := Path(work, "made")).mkdir()
            make(Path(work), made)
            with suppress(OSError):  # Another grader has made the same one meanwhile.
                made.rename(path)
    os.utime(path)
    newest_first = sorted(folder().glob("[!.]*"), key=os.path.getmtime, reverse=True)
    for old in newest_first[MOST_KEPT:]:
        shutil.rmtree(old, ignore_errors=True)
    return path


def _make_runtime(deno: str, requirements: list[Requirement], work: Path, made: Path) -> None:
    pyodide, root = _fetch_pyodide(deno, work), work / "root"
    for name in [*site.SCRIPTS, site.WASM, site.LIBRARY, site.LOCK]:
        shutil.copyfile(pyodide / name, made / name)
    lines = wheels.declared() + ALSO + site.tested_versions(pyodide, ["ipython"])
    fetch = partial(wheels.download, folder=work / "wheels")
    try:
        found = course_wheels.resolve(lines, requirements, [], fetch)
    except ValueError as error:
        why = str(error).rpartition("\n\n")[0]  # Its last words are advice for a site.
        raise ChildProcessError(f"it runs the same Python as a site. {why}") from None
    for wheel in found:
        wheels.unpack(wheel, root / site.PACKAGES, work / "data")
    site.add_sandlab(root, None)
    (compiled := work / "compiled").mkdir()
    names = [requirement.name for requirement in requirements]
    _build(deno, work, runtime=made, root=root, compiled=compiled, names=" ".join(names))
    shutil.rmtree(root / site.PACKAGES / "sandlab")  # It changes far more often than the rest.
    site.add_bytecode(made / site.LIBRARY, compiled)
    (made / ARCHIVE).write_bytes(site.joined(site.used_files(root)))


def _fetch_pyodide(deno: str, work: Path) -> Path:
    (work / "package.json").write_text(json.dumps({"dependencies": {"pyodide": site.PYODIDE}}))
    variables = QUIET | {"DENO_DIR": str(work / "deno")}
    tools.run("it could not fetch Pyodide.", deno, "install", cwd=work, **variables)
    return work / "node_modules" / "pyodide"


def _make_image(deno: str, runtime: Path, track: Track, work: Path, made: Path) -> None:
    root = work / "root"
    site.add_sandlab(root, None)
    inside = _add_track(root, track)
    (made / ARCHIVE).write_bytes(site.joined(site.used_files(root)))
    _build(deno, work, runtime=runtime, image=made, track=f"/{inside.as_posix()}")


def _add_track(root: Path, track: Track) -> Path:
    """Its own folder and its data files, and nothing else of the course. Returns where it is."""
    if not track.version:
        return Path(site.PACKAGES, "sandlab", track.folder.relative_to(PACKAGE))
    course = Path(site.SITE_COURSE.name)
    inside = course / "tracks" / track.name
    shutil.copytree(track.folder, root / inside, ignore=shutil.ignore_patterns("__pycache__"))
    for name, source in track.data_files.items():
        copy = root / course / "notebooks" / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    return inside


def _build(deno: str, work: Path, **job: Path | str) -> None:
    """No learner's code runs here, so it may have the folders that it works in."""
    options = [*OFFLINE, "--allow-read", "--allow-write"]
    command = deno, "run", *options, str(SCRIPTS / "build.js"), json.dumps(job, default=str)
    variables = QUIET | {"DENO_DIR": str(work / "deno")}
    tools.run("its Python could not load the course.", *command, cwd=work, **variables)
