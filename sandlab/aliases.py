"""Public names whose code lives elsewhere, and module paths that a release has taught."""

import sys
from collections.abc import Callable
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

# Loaded on first use, so that `import sandlab` needs neither Jupyter nor NumPy.
LATE_NAMES = {
    "sandlab.FastSimulator": "sandlab.sand.turbo.fast_simulator",
    "sandlab.GoGame": "sandlab.go.widget",
    "sandlab.Sandbox": "sandlab.sand.sandbox.widget",
    "sandlab.SnakeGame": "sandlab.snake.widget",
    "sandlab.export": "sandlab.sand.export.package",
    "sandlab.load_scene": "sandlab.sand.scenes",
    "sandlab.outcomes": "sandlab.sand.outcomes",
    "sandlab.record": "sandlab.sand.recording",
    "sandlab.save_scene": "sandlab.sand.scenes",
    "sandlab.share": "sandlab.sand.share.page",
    "sandlab.watch": "sandlab.sand.watch",
    "sandlab.canvas.GridView": "sandlab.canvas.grid_view",
    "sandlab.odds.Outcomes": "sandlab.sand.outcomes",
    "sandlab.odds.outcomes": "sandlab.sand.outcomes",
}
MOVED_MODULES = {
    "sandlab.course.checking": "sandlab.checker",
    "sandlab.course.checking.cases": "sandlab.checker.cases",
    "sandlab.course.checking.common": "sandlab.checker.common_checks",
    "sandlab.course.checking.slips": "sandlab.checker.slips",
    "sandlab.course.checking.trial": "sandlab.checker.trial",
    "sandlab.widgets": "sandlab.canvas",
    "sandlab.widgets.live": "sandlab.canvas.live",
    "sandlab.widgets.surface": "sandlab.canvas.surface",
}


def late_names(package: str) -> Callable[[str], Any]:
    """The package's `__getattr__`."""

    def find(name: str) -> Any:
        if f"{package}.{name}" not in LATE_NAMES:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(LATE_NAMES[f"{package}.{name}"]), name)

    return find


class MovedModules:
    """An import hook: the old path gives the very same module as the new one."""

    def find_spec(self: Any, name: str, *_: Any) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED_MODULES else None

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED_MODULES[module.__name__])


sys.meta_path.insert(0, MovedModules())
