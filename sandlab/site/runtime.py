"""The site's Python: Pyodide, and one archive of every package, which each kernel unpacks."""

import gzip
import hashlib
import json
import re
import shutil
import zipfile
from collections.abc import Iterable
from pathlib import Path

from sandlab.course.handouts import content, course_files, handouts
from sandlab.course.settings import NAME, find_settings
from sandlab.site import tools, wheels
from sandlab.support import files
from sandlab.support.browser import SITE_COURSE
from sandlab.support.objects import PACKAGE

HERE = Path(__file__).parent
PYODIDE = "314.0.8"  # the version that JupyterLite's kernel is made for
SCRIPTS = ["pyodide.mjs", "pyodide.asm.mjs"]
WASM = "pyodide.asm.wasm"
LIBRARY, LOCK, ARCHIVE = "python_stdlib.zip", "pyodide-lock.json", "packages.bin"
PACKAGES = f"lib/python{wheels.PYTHON}/site-packages"
# What nothing reads while it runs: tests, type stubs, and what C compilers need.
UNUSED = re.compile(r"/(tests|f2py|_pyinstaller)/|/RECORD$|\.(pyi|pxd|pyx|a|c|h|map)$")


def fetch_pyodide(folder: Path) -> Path:
    npm = tools.node_program("npm")
    failure = "npm could not fetch Pyodide."
    options = ["--no-audit", "--no-fund", "--no-save", "--ignore-scripts", "--prefix", str(folder)]
    tools.run(failure, npm, "install", *options, f"pyodide@{PYODIDE}", cwd=folder)
    return folder / "node_modules" / "pyodide"


def tested_versions(pyodide: Path, names: Iterable[str]) -> list[str]:
    """Requirements for the versions that this Pyodide was released with."""
    packages = json.loads((pyodide / LOCK).read_bytes())["packages"]
    return [f"{name}=={packages[name]['version']}" for name in names]


def served(path: Path) -> bytes:
    """A notebook, or a file that comes with one, as a site hands it out."""
    if path.suffix.lower() == ".svg":  # JupyterLite can show only those that are plain ASCII.
        return files.decode(path.read_bytes()).encode("ascii", "xmlcharrefreplace")
    return content(path)


def add_sandlab(root: Path, course: Path | None) -> None:
    """This very sandlab, and the course. Its notebooks tell editions apart, and hold its data."""
    packages = root / PACKAGES
    leave = shutil.ignore_patterns("__pycache__", "notebooks", "example")
    shutil.copytree(PACKAGE, packages / "sandlab", ignore=leave)
    shutil.copytree(HERE / "stand_ins", packages, ignore=leave, dirs_exist_ok=True)
    contents = {
        packages / "sandlab" / "notebooks" / name: content(path)
        for name, path in handouts(None).items()
        if name.suffix == ".ipynb"
    }
    if course and (settings := find_settings(course)):
        own = course_files(course, "tracks") | {Path(NAME): settings.read_bytes()}
        for name in course_files(course, "notebooks"):
            own[name] = served(course / name)  # Any other bytes would pass for a newer edition.
        contents |= {root / SITE_COURSE.name / name: data for name, data in own.items()}
    for path, data in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def precompile(pyodide: Path, root: Path, compiled: Path) -> None:
    """Compiling its modules would be most of a kernel's start, so the same Python does it now."""
    failure = "The browser's Python could not load the course."
    node = tools.node_program("node")
    compiled.mkdir()
    script = HERE / "precompile.mjs", (pyodide / "pyodide.mjs").as_uri()
    tools.run(failure, node, *script, root / PACKAGES, compiled, f"/{PACKAGES}")


def write(pyodide: Path, root: Path, compiled: Path, output: Path) -> list[str]:
    """Returns the addresses of the large files. The last, the archive's, changes when it does."""
    shutil.copytree(HERE / "worker", output)
    for name in [*SCRIPTS, LIBRARY]:
        shutil.copyfile(pyodide / name, output / name)
    (output / f"{WASM}.bin").write_bytes(gzip.compress((pyodide / WASM).read_bytes(), 6, mtime=0))
    # With no packages listed, Pyodide never goes to fetch one.
    lock = json.loads((pyodide / LOCK).read_bytes()) | {"packages": {}}
    (output / LOCK).write_text(json.dumps(lock), "utf-8")
    add_bytecode(output / LIBRARY, compiled)
    archive = packed(used_files(root))
    (output / ARCHIVE).write_bytes(archive)
    version = hashlib.sha256(archive).hexdigest()[:12]
    return [*SCRIPTS, f"{WASM}.bin", LIBRARY, f"{ARCHIVE}?v={version}"]


def add_bytecode(library: Path, compiled: Path) -> None:
    with zipfile.ZipFile(library, "a", zipfile.ZIP_DEFLATED) as archive:
        for name, data in _contents(compiled).items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def used_files(root: Path) -> dict[str, bytes]:
    ours = (f"{PACKAGES}/sandlab/", f"{SITE_COURSE.name}/")
    return {n: d for n, d in _contents(root).items() if n.startswith(ours) or not UNUSED.search(n)}


def _contents(folder: Path) -> dict[str, bytes]:
    paths = [path for path in sorted(folder.rglob("*")) if path.is_file()]
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def joined(contents: dict[str, bytes]) -> bytes:
    """A line of JSON with each file's size, then the files."""
    sizes = json.dumps([[name, len(data)] for name, data in contents.items()]).encode()
    return b"".join([sizes, b"\n", *contents.values()])


def packed(contents: dict[str, bytes]) -> bytes:
    """A browser unzips it natively."""
    return gzip.compress(joined(contents), 6, mtime=0)
