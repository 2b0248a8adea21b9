"""The engine: runs the compiled loop, and adds each new case to its tables."""

from functools import cache, partial
from importlib import import_module
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandlab.sand.state import KeepsState
from sandlab.sand.turbo import layout
from sandlab.sand.turbo.grid import Grid
from sandlab.sand.turbo.layout import FLAVOR_BITS, FLAVOR_MASK
from sandlab.sand.turbo.probe import make, require_plain, state_of
from sandlab.sand.turbo.purity import Unfaithful
from sandlab.sand.turbo.study import Study
from sandlab.sand.turbo.tables import States, Tables
from sandlab.sand.turbo.tracer import Tracer
from sandlab.support.browser import IN_BROWSER
from sandlab.support.pictures import is_color


@cache
def load_kernel() -> Any:
    """The compiled loop's module, or the error that stopped it. Numba is slow to load."""
    try:
        return import_module(f"sandlab.sand.turbo.{'browser_kernel' if IN_BROWSER else 'kernel'}")
    except Exception as error:
        return error


class Engine:
    """Anything here may raise Unfaithful. The grid is whole all the same."""

    def __init__(self, simulator: Any) -> None:
        first = simulator.particles[0][0]
        self._class = cls = type(first)
        require_plain(first, cls)
        self._study = study = Study(simulator)
        self.probe = probe = study.probe
        self.states = States(study.flavors, probe.wall or state_of(first))
        if probe.wall:
            require_plain(make(cls, probe.wall), cls)
        self.grid = Grid(simulator, cls, self.states, study.margin)
        self._tracer = Tracer(probe, self.states, self.grid.stride, study.rules)
        self._offsets = np.array(self._tracer.offsets)
        self._spare = np.zeros(len(self._offsets), dtype=np.int32)
        self._tables = Tables(len(self.states.flavors))
        for number in [self.states.wall_flavor, *map(study.flavors.index, probe.skipped)]:
            self._tables.words[number] = layout.SKIP
        self._aged = np.zeros(layout.MOST_STATES, dtype=np.int32)
        self._colors = np.zeros(2, dtype=np.uint32)
        self._empty = self.states.cell((study.empty, -1))
        self.next_turn = self.grid.first

    def is_out_of_date(self) -> bool:
        """Has a method, or something that it reads, been changed since it was learned?"""
        return self._study.snapshot.has_changed() or self.probe.snapshot.has_changed()

    def tick(self, key: int) -> None:
        kernel = load_kernel()
        grid = self.grid
        self.next_turn = grid.first
        if isinstance(kernel, Exception):
            cause = f"{type(kernel).__name__}: {kernel}".splitlines()[0].rstrip(".")
            raise Unfaithful(f"Numba, which compiles it, does not work here ({cause})")
        taught = None
        while True:
            need, here = kernel.sweep(
                *(grid.cells, self._tables.words, self._aged, self._spare),
                *(self.next_turn, grid.end, key, self._idle_cell()),
            )
            self.next_turn = here
            if need == kernel.FINISHED:
                return
            if need == kernel.NEEDS_AGEING:
                grid.cells[here] = self._learn_ageing(grid.cells.item(here))
                self.next_turn += 1
            elif taught == here:
                raise Unfaithful("a rule does not always do the same in the same situation")
            else:
                self._learn_rule(here, partial(kernel.roll, key + here))
                taught = here

    def _idle_cell(self) -> int:
        """Most cells are empty. Once those are known to do nothing, the loop hurries past."""
        link = self._tables.words.item(self._empty & FLAVOR_MASK)
        stays = self._aged.item(self._empty >> FLAVOR_BITS) == self._empty
        return self._empty if link == layout.SKIP or (link == layout.NOTHING and stays) else 0

    def _learn_rule(self, here: int, roll: Any) -> None:
        cells = self.grid.cells[here + self._offsets].tolist()
        try:
            decisions, writes = self._tracer.trace(cells, roll)
        finally:
            self._study.require_no_side_effects()
        self._tables.add(cells[0] & FLAVOR_MASK, decisions, writes)

    def _learn_ageing(self, cell: int) -> int:
        particle = make(self._class, self.states[cell])
        if self.probe.ages:
            particle.decrement_lifespan()
        try:
            require_plain(particle, self._class)
            older = self._aged[cell >> FLAVOR_BITS] = self.states.cell(state_of(particle))
            if self._study.snapshot.has_changed():
                raise Unfaithful("ageing changes something besides the particle, such as a counter")
        except Unfaithful:
            # This cell has had its whole turn, so plain Python goes on from the next.
            self.grid.lent[self.next_turn] = particle
            self.next_turn += 1
            raise
        return older

    def pixels(self) -> NDArray[np.uint32]:
        """Each cell's color as 0xRRGGBB, from `color()`, which is called once for each state."""
        if new := self.states.all[len(self._colors) :]:
            particles = [make(self._class, state) for state in new]
            colors = [particle.color() for particle in particles]
            self._study.require_no_side_effects()
            for particle in particles:  # State of its own may start only when `color` reads it.
                if isinstance(particle, KeepsState):
                    require_plain(particle, self._class)
            if not all(map(is_color, colors)):
                raise Unfaithful("`color` does not always give three numbers from 0 to 255")
            packed = [int(red) << 16 | int(green) << 8 | int(blue) for red, green, blue in colors]
            self._colors = np.append(self._colors, np.array(packed, dtype=np.uint32))
        return self._colors.take(self.grid.inside() >> FLAVOR_BITS)
