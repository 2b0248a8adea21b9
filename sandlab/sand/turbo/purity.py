"""A purity analysis: finds everything that some functions can call or read.

A table can stand for a rule only if the rule depends on nothing but its particles and its dice.
So follow every name in its bytecode. Accept the program's own functions and data, and what the
allow-list names; refuse all else. Keep a snapshot of what could change, such as a list.
"""

import builtins
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import cache, partial
from types import FunctionType, MethodType, ModuleType
from typing import Any

from sandlab.odds.patching import is_real_die
from sandlab.sand import state
from sandlab.sand.turbo import allowed, bytecode
from sandlab.sand.turbo.snapshot import StateSnapshot
from sandlab.support.objects import attributes, is_learners, is_library

NEVER_RUN = {"__dict__", "__weakref__", "__annotations__", "__doc__", "__annotations_cache__"}
NEVER_RUN |= {"__dataclass_fields__", "__dataclass_params__", "__replace__", "__annotate_func__"}
NEVER_RUN |= {"__firstlineno__", "__static_attributes__", "__abstractmethods__"}
FORMATTERS = {"__repr__", "__str__"}
MOST_VALUES = 20_000
CACHED_FUNCTION = type(cache(int))


class Unfaithful(Exception):
    """Tables would not behave like this code. The message completes "because ..."."""


class PurityAnalysis:
    def __init__(
        self, cls: type, methods: Iterable[str], snapshot: StateSnapshot, ignore: Iterable[Any] = ()
    ) -> None:
        if bytecode.PYTHON not in bytecode.KNOWN_PYTHONS:
            raise Unfaithful(f"Turbo cannot read the bytecode of Python {bytecode.PYTHON}")
        self.names = set(methods)  # every attribute name that the code mentions
        self.numbers: set[float] = set()
        self.functions: list[FunctionType] = []
        self.snapshot = snapshot
        self.rolls_dice = self.sets_attributes = self.catches_errors = self.remembers = False
        self._formats = False
        self._compared: list[tuple[str, Any]] = []
        self._enum_names = {"flavor"}
        self._seen: dict[int, Any] = {id(one): one for one in ignore}
        self._owners: list[Callable[[], Any]] = []
        self._family = cls.__mro__[:-1]
        # Unused until the code names one of these classes.
        inits = [] if "__init__" in self.names else self._family
        self._unused_inits = {id(vars(base).get("__init__")) for base in inits}
        self.visit(cls, cls.__name__)

    def reaches(self, value: Any) -> bool:
        return id(value) in self._seen

    @property
    def uses_is(self) -> bool:
        return bool(self._compared)

    @property
    def uses_is_on_anything(self) -> bool:
        """Might an `is` compare numbers, or two neighbors, rather than flavors, None or `self`?"""
        harmless = {("local", "self"), ("singleton", None)}
        harmless |= {("attribute", name) for name in self._enum_names}
        return not harmless.issuperset(self._compared)

    def visit(self, value: Any, name: str) -> None:
        """Take in a value, and whatever that lets the code reach."""
        self._visit(value, name)
        known = -1
        while known != len(self._seen) + len(self.names):
            known = len(self._seen) + len(self.names)
            for members in list(self._owners):
                for key, member in list(members().items()):
                    if self._may_use(key, member):
                        self._visit(member, key)

    def _may_use(self, key: str, member: Any) -> bool:
        if key in NEVER_RUN or id(member) in self._unused_inits:
            return False
        if key in FORMATTERS:
            return self._formats and _is_written_out(member)
        by_any_name = not self.names.isdisjoint(["getattr", "attrgetter", "methodcaller"])
        return by_any_name or key in self.names or key.startswith("__")

    def _visit(self, value: Any, name: str) -> None:
        if type(value) in (int, float):
            self.numbers.add(value)
        if id(value) in self._seen:
            return
        self._seen[id(value)] = value
        if len(self._seen) > MOST_VALUES:
            raise Unfaithful(f"it uses `{name}`, which holds too much to keep track of")
        for inner in self._contents(value, name):
            self._visit(inner, name)

    def _contents(self, value: Any, name: str) -> Iterable[Any]:
        kind = type(value)
        if kind in allowed.CONSTANTS or allowed.is_allowed(value):
            return []
        if is_real_die(value):
            self.rolls_dice = True
            return []
        if kind in (tuple, frozenset):
            return value
        if kind in allowed.CONTAINERS:
            return self._items(value)
        if kind is property:
            return [value.fget, value.fset, value.fdel]
        if kind is partial:
            return [value.func, value.args, value.keywords]
        if kind in (staticmethod, classmethod):
            return [value.__func__]
        if kind is MethodType:
            return [value.__func__, value.__self__]
        if kind is FunctionType and value.__globals__ is vars(state):
            # It acts only on particles with state of their own, and Turbo refuses those.
            return [getattr(value, "__wrapped__", None)]
        if kind is FunctionType and not is_library(value.__code__.co_filename):
            return self._function(value)
        if kind is CACHED_FUNCTION:
            return self._cached(value.__wrapped__, name)
        if kind is ModuleType and value in allowed.MODULES:
            self.rolls_dice |= value is random
            self._owners.append(lambda: {k: v for k, v in vars(value).items() if k in self.names})
            return []
        if not _is_the_programs(value):
            raise Unfaithful(f"it uses `{name}`, which Turbo cannot follow")
        return self._class(value) if isinstance(value, type) else self._object(value)

    def _items(self, container: Any) -> list[Any]:
        self.snapshot.add_container(container)
        values = container.values() if isinstance(container, dict) else ()
        return [*container, *values, getattr(container, "default_factory", None)]

    def _class(self, cls: type) -> Iterable[Any]:
        """The code reaches those members that it names."""
        if issubclass(cls, Enum) or hasattr(cls, "_fields"):
            # Python wrote most of an enum or a named tuple.
            self._owners.append(lambda: _written_members(cls))
        else:
            self._owners.append(lambda: vars(cls))
        self.snapshot.add_class(cls)
        if issubclass(cls, Enum):
            self._enum_names.update(cls.__members__)
            self._unused_inits.add(id(vars(cls).get("__init__")))
            return [*cls.__members__.values(), *cls.__bases__]
        return cls.__bases__

    def _object(self, value: Any) -> Iterable[Any]:
        if isinstance(value, Enum):
            self.snapshot.add_container(vars(value))
            self._owners.append(lambda: {k: v for k, v in vars(value).items() if k[0] != "_"})
            return [type(value), *([] if type(value.value) in allowed.CONSTANTS else [value.value])]
        self.snapshot.add_attributes(value)
        if isinstance(value, ModuleType):
            self._owners.append(lambda: {k: v for k, v in vars(value).items() if k[:2] != "__"})
            return []
        self._owners.append(partial(attributes, value))
        if isinstance(value, tuple(allowed.CONTAINERS)):
            return [type(value), *self._items(value)]
        return [type(value), *(value if isinstance(value, tuple | frozenset) else ())]

    def _cached(self, function: Any, name: str) -> Iterable[Any]:
        """A cache is harmless only if the same arguments would give the same result anyway."""
        alone = PurityAnalysis(object, [], StateSnapshot())
        alone.visit(function, name)
        if alone.rolls_dice or alone.names & {"flavor", "lifespan"}:
            raise Unfaithful(f"`{name}` remembers results that could have changed")
        self.remembers = True
        return [function]

    def _function(self, function: FunctionType) -> Iterator[Any]:
        usage = bytecode.usage_of(function.__code__)
        for name in sorted(usage.names - allowed.SPECIAL_NAMES):
            if name.startswith("__") and not (name == "__class__" and self.reaches(type)):
                raise Unfaithful(f"it looks inside objects with `{name}`")
        if usage.refusals:
            raise Unfaithful(usage.refusals[0])
        self.functions.append(function)
        self.names |= usage.names
        self.numbers |= usage.numbers
        self.sets_attributes |= usage.sets_attributes
        self.catches_errors |= usage.catches_errors
        if usage.formats or usage.names & {"str", "repr", "format"}:
            self._formats |= is_learners(function.__code__.co_filename)
        for kind, what in usage.compared_by_identity:
            value = function.__globals__.get(what, what) if kind == "global" else what
            is_singleton = value is None or isinstance(value, bool | Enum)
            is_known = kind in ("constant", "global") and is_singleton
            self._compared.append(("singleton", None) if is_known else (kind, str(what)))
        for name in usage.imports:
            self._visit(sys.modules.get(name, sys), name)
        for name in usage.globals_read:
            self._global(function.__globals__, name)
        yield from (function.__defaults__, function.__kwdefaults__)
        self._owners.append(partial(vars, function))
        self.snapshot.add_container(vars(function))
        cells = function.__closure__ or ()
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            self.snapshot.add_attributes(cell, "cell_contents")
            self._visit(cell.cell_contents, name)

    def _global(self, space: dict[str, Any], name: str) -> None:
        self.snapshot.add_global(space, name)
        value = space.get(name, getattr(builtins, name, None))
        if any(value is base for base in self._family):
            self._unused_inits -= {id(vars(base).get("__init__")) for base in self._family}
        self._visit(value, name)


def _is_the_programs(value: Any) -> bool:
    """Is this module, class or object made by the program, rather than by a library?"""
    cls = value if isinstance(value, type) else type(value)
    name = value.__name__ if isinstance(value, ModuleType) else cls.__module__
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return name.partition(".")[0] not in sys.stdlib_module_names and not is_library(file)


def _is_written_out(member: Any) -> bool:
    """Is this a method from the program's own text, rather than one that Python made?"""
    function = getattr(member, "fget", getattr(member, "__func__", member))
    file = function.__code__.co_filename if type(function) is FunctionType else "<string>"
    return file != "<string>" and not is_library(file)


def _written_members(cls: type) -> dict[str, Any]:
    generated = {"name", "value", *getattr(cls, "_fields", ()), *getattr(cls, "__members__", ())}
    return {
        name: member
        for name, member in vars(cls).items()
        if (_is_written_out(member) and "new" not in name.split("_"))
        or (name[0] != "_" and name not in generated)
    }
