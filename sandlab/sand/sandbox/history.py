"""Undo and redo for a sand world."""

import copy
from collections import deque
from itertools import chain
from typing import Any

import numpy as np

from sandlab.sand import adapter
from sandlab.sand.sandbox.world import World
from sandlab.sand.turbo.layout import FLAVOR_BITS
from sandlab.sand.turbo.probe import make
from sandlab.support.objects import SIMPLE, attributes

MOST_STEPS = 40  # At four bytes a cell, that is 58 MB for the largest canvas.


class Snapshot:
    """One particle of each kind, and which kind is in each cell."""

    def __init__(self, world: World) -> None:
        engine = world.turbo and world.turbo.collected_engine()
        self._states = engine.states if engine else None
        self._class = type(world.simulator.particles[0][0])
        self._kinds: list[Any] = []
        if engine:
            self._cells = engine.grid.inside().copy()
        else:
            columns = world.simulator.particles
            known: dict[Any, int] = {}
            numbers = [self._number(one, known) for one in chain.from_iterable(columns)]
            self._cells = np.array(numbers, dtype=np.int32).reshape(len(columns), -1)

    def _number(self, particle: Any, known: dict[Any, int]) -> int:
        values = attributes(particle)
        is_simple = all(isinstance(value, SIMPLE) for value in values.values())
        kind = (type(particle), *values.items()) if is_simple else id(particle)
        if kind not in known:
            known[kind] = len(self._kinds)
            self._kinds.append(copy.deepcopy(particle))
        return known[kind]

    def restore(self, world: World) -> None:
        engine = world.turbo and world.turbo.collected_engine()
        if engine and engine.states is self._states:
            engine.grid.inside()[:] = self._cells
            return
        simulator = world.simulator
        simulator.width, simulator.height = self._cells.shape
        simulator.particles = [list(map(self._particle, cells)) for cells in self._cells.tolist()]

    def _particle(self, cell: int) -> Any:
        if self._states is not None:
            return make(self._class, self._states.all[cell >> FLAVOR_BITS])
        return adapter.twin(self._kinds[cell]) or copy.deepcopy(self._kinds[cell])


class History:
    def __init__(self, world: World) -> None:
        self._world = world
        self.past: deque[Snapshot] = deque(maxlen=MOST_STEPS)
        self.future: deque[Snapshot] = deque()

    def remember(self, before: Snapshot | None = None) -> None:
        """Call it before a change, or after one with a snapshot from before."""
        self.past.append(before or Snapshot(self._world))
        self.future.clear()

    def undo(self) -> None:
        self._travel(self.past, self.future)

    def redo(self) -> None:
        self._travel(self.future, self.past)

    def _travel(self, source: deque[Snapshot], other: deque[Snapshot]) -> None:
        if source:
            now = Snapshot(self._world)
            source[-1].restore(self._world)
            source.pop()
            other.append(now)
