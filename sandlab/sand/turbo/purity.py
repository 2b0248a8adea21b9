"""A purity analysis: finds everything that some functions can call or read.

A table can stand for a rule only if the rule depends on nothing but its particles and its dice.
So follow every name in its bytecode. Refuse what brings in anything else, such as the clock, and
keep a copy of what could change, such as a list.
"""

import builtins
import random
import sys
from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from fractions import Fraction
from functools import partial
from types import FunctionType, MemberDescriptorType, MethodType, ModuleType
from typing import Any

from sandlab.odds.patching import is_real_die
from sandlab.sand.turbo import bytecode
from sandlab.support.objects import SIMPLE, attributes, is_library

PURE_MODULES = {"math", "operator", "_operator", "itertools", "functools", "_functools", "enum"}
PURE_MODULES |= {"collections", "typing", "fractions", "dataclasses"}
IMPURE_BUILTINS = {"print", "input", "open", "id", "hash", "type", "vars", "globals", "locals"}
IMPURE_BUILTINS |= {"eval", "exec", "compile", "__import__", "breakpoint", "exit", "quit", "dir"}
NEVER_RUN = {"__repr__", "__str__", "__dict__", "__weakref__", "__annotations__", "__doc__"}
NEVER_RUN |= {"__dataclass_fields__", "__dataclass_params__", "__replace__", "__annotate_func__"}
NEVER_RUN |= {"__firstlineno__", "__static_attributes__", "__annotations_cache__"}
MOST_VALUES = 20_000


class Unfaithful(Exception):
    """Tables would not behave like this code. The message completes "because ..."."""


class PurityAnalysis:
    def __init__(self, cls: type, methods: Iterable[str], ignore: Iterable[Any] = ()) -> None:
        if bytecode.PYTHON not in bytecode.KNOWN_PYTHONS:
            raise Unfaithful(f"Turbo cannot read the bytecode of Python {bytecode.PYTHON}")
        self.names = set(methods)  # every attribute name that the code mentions
        self.numbers: set[float] = set()
        self.rolls_dice = self.uses_is = self.sets_attributes = False
        self._seen: dict[int, Any] = {id(one): one for one in ignore}
        self._owners: list[Callable[[], Any]] = []
        self._copies: list[tuple[Any, Any]] = []
        self._classes: list[tuple[type, dict[str, Any]]] = []
        self._globals: dict[Any, tuple[dict[str, Any], str, Any]] = {}
        self._readings: list[tuple[Callable[[], Any], Any]] = []
        self._family = cls.__mro__[:-1]
        # Unused until the code names one of these classes.
        self._unused_inits = {id(vars(base).get("__init__")) for base in self._family}
        self.visit(cls, cls.__name__)

    def visit(self, value: Any, name: str) -> None:
        """Take in a value, and whatever that lets the code reach."""
        self._visit(value, name)
        known = -1
        while known != len(self._seen) + len(self.names):
            known = len(self._seen) + len(self.names)
            everything = bool(self.names & {"getattr", "attrgetter", "methodcaller"})
            for members in list(self._owners):
                for key, member in list(members().items()):
                    wanted = everything or key in self.names or key.startswith("__")
                    if wanted and key not in NEVER_RUN and id(member) not in self._unused_inits:
                        self._visit(member, key)

    def watch(self, read: Callable[[], Any]) -> None:
        self._readings.append((read, read()))

    def has_changed(self) -> bool:
        # Plain loops, because this runs before every tick.
        for live, copy in self._copies:
            if live != copy:
                return True
        for space, name, value in self._globals.values():
            if space.get(name) is not value:
                return True
        return any(read() != before for read, before in self._readings)

    def undo_changes(self) -> None:
        """Take back what one traced run did to the lists, dicts and classes."""
        for live, copy in self._copies:
            if isinstance(live, list):
                live[:] = copy
            elif isinstance(live, dict | set):
                live.clear()
                live.update(copy)
        for owner, before in self._classes:
            for name in [key for key in before if vars(owner).get(key) is not before[key]]:
                setattr(owner, name, before[name])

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
        if isinstance(value, Enum):
            return [type(value), *([] if isinstance(value.value, SIMPLE) else [value.value])]
        if isinstance(value, (*SIMPLE, Fraction, range, MemberDescriptorType)) or value is ...:
            return []
        if isinstance(value, list | dict | set):
            self._copies.append((value, value.copy()))
            return [*value, *value.values()] if isinstance(value, dict) else value
        if isinstance(value, tuple | frozenset):
            return value
        if isinstance(value, property):
            return [value.fget, value.fset]
        if isinstance(value, partial):
            return [value.func, value.args, value.keywords]
        if isinstance(value, staticmethod | classmethod):
            return [value.__func__]
        if isinstance(value, MethodType):
            return [value.__func__, value.__self__]
        if isinstance(value, FunctionType) and not is_library(value.__code__.co_filename):
            return self._function(value)
        if hasattr(value, "cache_info"):
            return [value.__wrapped__]
        return self._owner(value, name)

    def _owner(self, value: Any, name: str) -> Iterable[Any]:
        """A module, a class or an object: the code reaches those attributes that it names."""
        if value is random:
            self.rolls_dice = True
            return []
        made_by = value if callable(value) else type(value)
        home = value.__name__ if isinstance(value, ModuleType) else made_by.__module__ or ""
        is_builtin = value is getattr(builtins, getattr(value, "__name__", ""), None)
        if home in PURE_MODULES and (callable(value) or isinstance(value, ModuleType)):
            return []
        if is_builtin and value.__name__ not in IMPURE_BUILTINS:
            return []
        if _is_library_module(home):
            raise Unfaithful(f"it uses `{name}`, which Turbo cannot follow")
        if isinstance(value, type) and issubclass(value, Enum):
            self._owners.append(lambda: _own_methods(value))
            return list(value)
        if isinstance(value, type):
            self._classes.append((value, dict(vars(value))))
            self._copies.append((vars(value), self._classes[-1][1]))
            self._owners.append(lambda: vars(value))
            return value.__bases__
        if isinstance(value, ModuleType):
            self._owners.append(lambda: {k: v for k, v in vars(value).items() if k[:2] != "__"})
        else:
            self._owners.append(partial(attributes, value))
        self.watch(partial(attributes, value))
        return [] if isinstance(value, ModuleType) else [type(value)]

    def _function(self, function: FunctionType) -> Iterator[Any]:
        usage = bytecode.usage_of(function.__code__)
        self.names |= usage.names
        self.numbers |= usage.numbers
        self.uses_is |= usage.uses_is
        self.sets_attributes |= usage.sets_attributes
        if usage.globals_changed:
            raise Unfaithful(f"it changes the global variable `{usage.globals_changed[0]}`")
        if usage.uses_is_on_a_number:
            raise Unfaithful("it compares numbers with `is`")
        for name in usage.imports:
            self._visit(sys.modules.get(name, sys), name)
        for name in usage.globals_read:
            self._global(function.__globals__, name)
        if self.names & {"Random", "SystemRandom"}:
            raise Unfaithful("it rolls dice of its own, which Turbo cannot see")
        if self.names & {"__dict__", "__class__"}:
            raise Unfaithful("it looks inside objects in a way that Turbo cannot follow")
        yield from (function.__defaults__, function.__kwdefaults__)
        self._owners.append(partial(vars, function))
        self._copies.append((vars(function), vars(function).copy()))
        cells = function.__closure__ or ()
        for name, cell in zip(function.__code__.co_freevars, cells, strict=True):
            self.watch(partial(getattr, cell, "cell_contents"))
            self._visit(cell.cell_contents, name)

    def _global(self, space: dict[str, Any], name: str) -> None:
        self._globals[id(space), name] = space, name, space.get(name)
        value = space.get(name, getattr(builtins, name, None))
        if any(value is base for base in self._family):
            self._unused_inits.clear()
        if is_real_die(value):
            self.rolls_dice = True
        else:
            self._visit(value, name)


def _is_library_module(name: str) -> bool:
    file = getattr(sys.modules.get(name), "__file__", None) or ""
    return name.partition(".")[0] in sys.stdlib_module_names or not name or is_library(file)


def _own_methods(enum: type) -> dict[str, Any]:
    members = vars(enum).items()
    return {k: v for k, v in members if isinstance(v, FunctionType | property) and k[0] != "_"}
