"""Finding where some code gets its `random` functions, and putting the stand-ins there."""

import random
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from sandlab.odds.dice import Dice
from sandlab.odds.lazy_numbers import Decide
from sandlab.support.objects import globals_of

_REAL_NAMES = {id(getattr(random, name)): name for name in random.__all__ if name.islower()}


def is_real_die(thing: Any) -> bool:
    return id(thing) in _REAL_NAMES


def _namespaces(roots: Iterable[Any]) -> Iterable[dict[str, Any]]:
    """`from random import choice` makes a name of its own, which patching the module would miss."""
    found = {id(vars(random)): vars(random)}
    waiting = [space for root in roots for space in globals_of(root)]
    while waiting:
        if id(space := waiting.pop()) not in found:
            found[id(space)] = space
            waiting += [other for value in list(space.values()) for other in globals_of(value)]
    return found.values()


class DicePatch:
    """Swaps the dice of these functions, classes or modules, and of all that they can reach."""

    def __init__(self, *roots: Any) -> None:
        self._dice = dice = Dice()
        self._swaps = [
            (space, real, {name: dice.stand_in(_REAL_NAMES[id(f)]) for name, f in real.items()})
            for space in _namespaces(roots)
            if (real := {name: value for name, value in space.items() if is_real_die(value)})
        ]

    @contextmanager
    def applied(self, decide: Decide) -> Iterator[None]:
        """Inside the block, `decide` answers in place of chance."""
        self._dice.decide = decide
        for space, _, ours in self._swaps:
            space.update(ours)
        try:
            yield
        finally:
            for space, real, _ in self._swaps:
                space.update(real)
