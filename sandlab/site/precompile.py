"""Run in Pyodide while a site is built: it imports all that a kernel will, and keeps the bytecode.

That of packages goes beside their source, and that of the standard library in /compiled.
"""

import marshal
import sys
import zipimport
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.util import MAGIC_NUMBER, cache_from_source
from pathlib import Path

HEADER = MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)  # Never checked against its source.


@contextmanager
def keeping_bytecode() -> Iterator[None]:
    sys.dont_write_bytecode = False
    # Or else each module of the zipped library would be compiled three times.
    compiled = vars(zipimport)["_compile_source"] = cache(vars(zipimport)["_compile_source"])
    yield
    for module in list(sys.modules.values()):
        source = getattr(module, "__dict__", {}).get("__file__") or ""
        _, is_zipped, inside = source.partition(".zip/")
        if is_zipped and isinstance(loader := module.__loader__, zipimport.zipimporter):
            path = Path("/compiled", inside + "c")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(HEADER + marshal.dumps(compiled(source, loader.get_data(source))))
        elif source.endswith(".py") and (path := Path(cache_from_source(source))).is_file():
            path.write_bytes(HEADER + path.read_bytes()[len(HEADER) :])


def main() -> None:
    with keeping_bytecode():
        for name in ["piplite", "pyodide_kernel", "ipykernel", "sandlab.site.kernel"]:
            import_module(name)
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        sys.excepthook = sys.__excepthook__
        shell = sys.modules["pyodide_kernel"].ipython_shell
        shell.send_comm = lambda *message: None  # No page hears.
        sys.modules["sandlab.site.kernel"].load_everything()


if __name__ == "__main__":
    main()
