"""Run in Pyodide, once: it imports what a submission may, so that no check has to compile it."""

import re
from contextlib import suppress
from importlib import import_module, metadata

from sandlab.aliases import LATE_NAMES

COMMON = ["numpy.random", "pytest", "unittest", "statistics", "sandlab.confinement.deno_worker"]


def import_everything(requirements: str) -> None:
    """`requirements` are the names of a course's own packages."""
    for name in [*COMMON, *LATE_NAMES.values()]:
        import_module(name)
    for module, packages in metadata.packages_distributions().items():
        if any(re.sub(r"[_.]", "-", one.lower()) in requirements.split() for one in packages):
            with suppress(Exception):  # A check that needs it will tell.
                import_module(module)
