"""A probe: runs a simulator's `get_neighbors` and `tick` on small grids, to see what they do."""

import copy
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import product
from typing import Any

from sandlab.extras.additions import Diagonal, with_diagonals
from sandlab.sand.turbo.purity import PurityAnalysis, Unfaithful
from sandlab.support.objects import attributes

State = tuple[Any, int]  # a flavor and a lifespan
Offset = tuple[int, int]

FARTHEST = 3  # how far away a neighbor may be
SIDE = 2 * FARTHEST + 1
PROBE_SIZES = [(8, 7), (1, 1), (2, 5), (5, 1)]
PROBE_LIFESPANS = [-1, 0, 1, 2, 50]
OTHER_TICK = "its `tick` is not just `action` and `decrement_lifespan`, column by column"


def make(cls: type, state: State) -> Any:
    particle: Any = object.__new__(cls)
    particle.flavor, particle.lifespan = state
    return particle


def state_of(particle: Any) -> State:
    return particle.flavor, particle.lifespan


def require_plain(particle: Any, cls: type) -> None:
    if type(particle) is not cls:
        raise Unfaithful("its cells are not all of one class")
    if extra := attributes(particle).keys() ^ {"flavor", "lifespan"}:
        raise Unfaithful(f"Turbo keeps only a particle's flavor and lifespan, not `{min(extra)}`")


def resized(simulator: Any, width: int, height: int, fill: Callable[[], Any]) -> Any:
    small = copy.copy(simulator)
    small.width, small.height = width, height
    small.particles = [[fill() for _ in range(height)] for _ in range(width)]
    return small


class TickProbe:
    """Raises Unfaithful if the compiled loop would not do what this simulator's `tick` does."""

    def __init__(self, simulator: Any, particle_class: type, flavors: list[Enum]) -> None:
        self.simulator, self.particle_class, self.flavors = simulator, particle_class, flavors
        self.analysis = self._read_the_code()
        self.wall: State | None = None
        self.skipped: set[Any] = set()  # flavors that `tick` passes over
        self.ages = "decrement_lifespan" in self.analysis.names
        try:
            self.offsets = self._find_offsets()
            self._check_every_cells_neighbors()
            self._check_the_turns()
        except Unfaithful:
            raise
        except Exception as error:
            kind = type(error).__name__
            raise Unfaithful(f"its `tick` failed on a test grid ({kind})") from None

    def _read_the_code(self) -> PurityAnalysis:
        simulator = self.simulator
        owners = {"tick": simulator, "get_neighbors": simulator, "action": self.particle_class}
        for name, owner in owners.items():
            if not callable(getattr(owner, name, None)):
                raise Unfaithful(f"there is no `{name}` method yet")
        known = [*self.particle_class.__mro__, with_diagonals]
        analysis = PurityAnalysis(type(simulator), ["tick", "get_neighbors"], ignore=known)
        for name, value in attributes(simulator).items():
            if name in analysis.names - {"particles", "width", "height"}:
                if callable(value):
                    raise Unfaithful(f"its `{name}` has been replaced")
                analysis.watch(partial(getattr, simulator, name, None))
                analysis.visit(value, name)
        called = {n for n in analysis.names if callable(getattr(self.particle_class, n, None))}
        if analysis.rolls_dice or called - {"action", "decrement_lifespan"}:
            raise Unfaithful(OTHER_TICK)
        if analysis.sets_attributes or "setattr" in analysis.names:
            raise Unfaithful("its `tick` keeps something of its own up to date")
        # A test grid would never show what happens in column 77.
        if any(abs(number) > FARTHEST for number in analysis.numbers):
            raise Unfaithful("its `tick` or `get_neighbors` may treat some cells specially")
        return analysis

    def _neighbors(self, small: Any, x: int, y: int) -> Iterator[tuple[Any, Any]]:
        """With the diagonals, which a task 20 world hands out only when asked."""
        neighbors = small.get_neighbors(x, y)
        for key in dict.fromkeys([*neighbors, *Diagonal]):
            with suppress(KeyError):
                yield key, neighbors[key]

    def _find_offsets(self) -> dict[Any, Offset]:
        small = resized(self.simulator, SIDE, SIDE, partial(self.particle_class, self.flavors[0]))
        places = _places(small)
        neighbors = self._neighbors(small, FARTHEST, FARTHEST)
        found = {key: places.get(id(one)) for key, one in neighbors}
        if None in found.values():
            raise Unfaithful("`get_neighbors` does not hand out the grid's own nearby particles")
        return {key: (at[0] - FARTHEST, at[1] - FARTHEST) for key, at in found.items() if at}

    def _mixed(self, cls: type, seed: int) -> Iterator[Any]:
        for size in PROBE_SIZES:
            states = list(product(self.flavors, PROBE_LIFESPANS))
            states = random.Random(seed).sample(states, len(states)) * (size[0] * size[1])
            yield resized(self.simulator, *size, lambda left=states: make(cls, left.pop()))  # type: ignore[misc]

    def _check_every_cells_neighbors(self) -> None:
        for small in self._mixed(self.particle_class, 0):
            places = _places(small)
            for x, y in places.values():
                neighbors = dict(self._neighbors(small, x, y))
                if list(neighbors) != list(self.offsets):
                    raise Unfaithful("its cells do not all have the same neighbors")
                for key, (dx, dy) in self.offsets.items():
                    inside = 0 <= x + dx < small.width and 0 <= y + dy < small.height
                    if places.get(id(neighbors[key])) != ((x + dx, y + dy) if inside else None):
                        raise Unfaithful("its neighbors wrap around, or differ from cell to cell")
                    if not inside:
                        require_plain(neighbors[key], self.particle_class)
                        self.wall = self.wall or state_of(neighbors[key])
                        if state_of(neighbors[key]) != self.wall:
                            raise Unfaithful("what lies off the grid differs from side to side")

    def turn(self, simulator: Any, x: int, y: int) -> None:
        """One cell's turn, just as the compiled loop takes it."""
        particle = simulator.particles[x][y]
        if particle.flavor not in self.skipped:
            particle.action(simulator.get_neighbors(x, y))
            if self.ages:
                particle.decrement_lifespan()

    def _check_the_turns(self) -> None:
        """Spies stand in for the rules. They note each call, and stir the grid."""
        calls: list[Any] = []
        places: dict[int, Offset] = {}
        ageless = {state for state in product(self.flavors, PROBE_LIFESPANS) if self._stays(state)}

        def action(spy: Any, neighbors: Any) -> None:
            around = [places.get(id(one)) for one in neighbors.values()]
            calls.append((places.get(id(spy)), state_of(spy), around))
            others = [one for one in neighbors.values() if id(one) in places]
            if others and len(calls) % 3:
                other = others[len(calls) % len(others)]
                spy.flavor, other.flavor = other.flavor, spy.flavor

        def decrement_lifespan(spy: Any) -> None:
            if state_of(spy) not in ageless:  # Otherwise a `tick` may as well leave it out.
                calls.append(places.get(id(spy)))

        methods = {"action": action, "decrement_lifespan": decrement_lifespan}
        spy = type("Spy", (self.particle_class,), methods)

        def record(small: Any, tick: Callable[[], Any]) -> Any:
            calls.clear()
            places.clear()
            places.update(_places(small))
            tick()
            return calls[:], [[state_of(one) for one in column] for column in small.particles]

        for flavor in self.flavors:
            alone = resized(self.simulator, 1, 1, partial(make, spy, (flavor, 2)))
            if not record(alone, alone.tick)[0]:
                self.skipped.add(flavor)
        if len(self.skipped) == len(self.flavors):
            raise Unfaithful("its `tick` does not call `action` yet")
        for seed in range(2):
            for theirs, ours in zip(self._mixed(spy, seed), self._mixed(spy, seed), strict=True):
                if record(theirs, theirs.tick) != record(ours, partial(self._tick, ours)):
                    raise Unfaithful(OTHER_TICK)

    def _tick(self, simulator: Any) -> None:
        for x, y in product(range(simulator.width), range(simulator.height)):
            self.turn(simulator, x, y)

    def _stays(self, state: State) -> bool:
        particle = make(self.particle_class, state)
        with suppress(Exception):
            particle.decrement_lifespan()
            return state_of(particle) == state
        return False


def _places(small: Any) -> dict[int, Offset]:
    columns = enumerate(small.particles)
    return {id(one): (x, y) for x, column in columns for y, one in enumerate(column)}
