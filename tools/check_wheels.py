"""Asks pip's dry run whether `run.py` finds wheels for every supported system and Python.

Usage: python tools/check_wheels.py [--test] [SYSTEM ...]
It installs nothing, and fails if anything would have to be compiled.
"""

import argparse
import json
import runpy
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
PYTHONS = ("3.11", "3.12", "3.13", "3.14")
SHOWN = ("numba", "numpy", "jupyterlab", "argon2-cffi-bindings")

# `--platform` only chooses among wheels: pip goes on reading markers as this machine would. So it
# would miss what only Windows needs, and it has no option for that.
PIP_WITH_MARKERS = """
import json, runpy, sys
from pip._vendor.packaging import markers
environment = markers.default_environment() | json.loads(sys.argv.pop())
markers.default_environment = environment.copy
runpy.run_module("pip", run_name="__main__")
"""


class System(NamedTuple):
    sys_platform: str
    platform_system: str
    platform_machine: str
    tags: list[str]

    def markers(self, python: str) -> dict[str, str]:
        return {
            "os_name": "nt" if self.sys_platform == "win32" else "posix",
            "sys_platform": self.sys_platform,
            "platform_system": self.platform_system,
            "platform_machine": self.platform_machine,
            "python_version": python,
            "python_full_version": f"{python}.0",
            "implementation_version": f"{python}.0",
        }


def linux(machine: str) -> System:
    """With glibc 2.28. pip works out the older tags for macOS, but not for Linux."""
    tags = [f"manylinux_2_{minor}_{machine}" for minor in range(28, 4, -1)]
    return System("linux", "Linux", machine, [*tags, f"manylinux2014_{machine}"])


SYSTEMS = {
    "windows": System("win32", "Windows", "AMD64", ["win_amd64"]),
    "mac-intel": System("darwin", "Darwin", "x86_64", ["macosx_12_0_x86_64"]),
    "mac-arm": System("darwin", "Darwin", "arm64", ["macosx_12_0_arm64"]),
    "linux": linux("x86_64"),
    "linux-arm": linux("aarch64"),
}


def resolve(requirements: list[str], system: System, python: str) -> dict[str, str]:
    """The version of each package that pip would install."""
    with tempfile.TemporaryDirectory() as nowhere:
        command = [
            *(sys.executable, "-c", PIP_WITH_MARKERS, "install", "--dry-run", "--quiet"),
            *("--ignore-installed", "--report=-", f"--target={nowhere}"),
            runpy.run_path(str(ROOT / "run.py"))["ONLY_WHEELS"],
            f"--python-version={python}",
            *(f"--platform={tag}" for tag in system.tags),
            *requirements,
            json.dumps(system.markers(python)),
        ]
        report = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    if report["environment"] != report["environment"] | system.markers(python):
        sys.exit("This pip did not take the other system's markers, so its answer means nothing.")
    return {p["metadata"]["name"].lower(): p["metadata"]["version"] for p in report["install"]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*", metavar="SYSTEM", help=", ".join(SYSTEMS))
    parser.add_argument("--test", action="store_true", help="add what `run.py test` installs")
    arguments = parser.parse_args()
    if unknown := set(arguments.systems) - set(SYSTEMS):
        parser.error(f"no such system: {', '.join(unknown)}. Choose from {', '.join(SYSTEMS)}.")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    requirements = project["dependencies"]
    if arguments.test:
        requirements += project["optional-dependencies"]["test"]
    status = 0
    for name in arguments.systems or SYSTEMS:
        for python in PYTHONS:
            try:
                found = resolve(requirements, SYSTEMS[name], python)
                versions = (f"{package} {found.get(package, 'left out')}" for package in SHOWN)
                result = f"{len(found)} wheels: {', '.join(versions)}"
            except subprocess.CalledProcessError as error:
                status, result = 1, f"FAILED\n{error.stderr.decode(errors='replace')}"
            print(f"{name:10} {python}  {result}", flush=True)
    return status


if __name__ == "__main__":
    sys.exit(main())
