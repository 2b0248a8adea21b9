"""What kernel.py offers, for a browser, which has no Numba: kernel.js, on NumPy's own memory."""

from importlib import import_module
from pathlib import Path
from typing import Any

_run_js = import_module("pyodide.code").run_js
_SOURCE = Path(__file__).with_name("kernel.js").read_text("utf-8")
_loop = _run_js(f"(() => {{ {_SOURCE}\n return turboKernel; }})()")
_sweep = _run_js(Path(__file__).with_name("browser_kernel.js").read_text("utf-8"))

FINISHED, NEEDS_RULE, NEEDS_AGEING = _loop.FINISHED, _loop.NEEDS_RULE, _loop.NEEDS_AGEING
roll = _loop.roll


def sweep(*arguments: Any) -> tuple[int, int]:
    why, where = _sweep(_loop, *arguments)
    return why, where
