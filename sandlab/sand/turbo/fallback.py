"""The switch between the compiled engine, while it is faithful, and plain Python."""

import hashlib
import random
import secrets
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sandlab.odds.seeding import rolling_with
from sandlab.sand.regridding import set_grid
from sandlab.sand.turbo.engine import Engine
from sandlab.sand.turbo.purity import Unfaithful


class Turbo:
    """Takes a simulator's `particles` over, until `release`. Its other methods work as before."""

    def __init__(self, simulator: Any, seed: int | None = None) -> None:
        self.simulator = simulator
        self.reason: str | None = None
        self.engine: Engine | None = None
        seed = secrets.randbits(64) if seed is None else seed
        self._key = int.from_bytes(hashlib.sha256(str(seed).encode()).digest()[:7])
        self._plain_dice = random.Random(self._key)  # One seed gives one world in plain Python too.
        self._start()

    def _start(self) -> None:
        try:
            self.engine = Engine(self.simulator)
            set_grid(self.simulator, self.engine.grid)
        except Unfaithful as reason:
            self._fall_back(reason)

    def _fall_back(self, reason: Unfaithful) -> None:
        self.release()
        self.reason = f"This runs as plain Python, because {reason}."

    def release(self) -> None:
        """Give the simulator ordinary lists of particles again."""
        if self.engine and self.simulator.particles is self.engine.grid:
            set_grid(self.simulator, self.engine.grid.as_lists())
        self.engine = None

    def collected_engine(self) -> Engine | None:
        """The engine, knowing of all that has been done to the simulator and its code."""
        engine = self.engine
        if engine and (self.simulator.particles is not engine.grid or engine.is_out_of_date()):
            self.release()
            self._start()
        try:
            if self.engine:
                self.engine.grid.collect()
        except Unfaithful as reason:
            self._fall_back(reason)
        return self.engine

    def tick(self) -> None:
        engine = self.collected_engine()
        if engine is None:
            with rolling_with(self._plain_dice):
                self.simulator.tick()
            return
        self._key += len(engine.grid.cells)
        try:
            engine.tick(self._key)
        except Unfaithful as reason:
            self._fall_back(reason)
            with rolling_with(self._plain_dice):
                for x, y in engine.grid.cells_from(engine.next_turn):
                    engine.probe.turn(self.simulator, x, y)

    def pixels(self) -> NDArray[np.uint32] | None:
        """None when it runs as plain Python."""
        try:
            engine = self.collected_engine()
            return engine.pixels() if engine else None
        except Unfaithful as reason:
            self._fall_back(reason)
            return None
