"""A probe: runs a simulator's `get_neighbors` and `tick` on small grids, to see what they do."""

import copy
import random
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import chain, product
from typing import Any

from sandlab.extras.additions import Diagonal, NeighborsWithDiagonals, with_diagonals
from sandlab.sand.regridding import set_grid
from sandlab.sand.turbo.purity import PurityAnalysis, Unfaithful
from sandlab.sand.turbo.snapshot import StateSnapshot
from sandlab.support.objects import attributes

# A flavor and a lifespan. In a shared page, pairs of a name and a value can follow.
State = tuple[Any, ...]
Offset = tuple[int, int]

FARTHEST = 3  # how far away a neighbor may be
SIDE = 2 * FARTHEST + 1
PROBE_SIZES = [(8, 7), (1, 1), (2, 5), (5, 1)]
PROBE_LIFESPANS = [*range(-FARTHEST - 1, FARTHEST + 2), 50]
MIXED_CLASSES = "its cells are not all of one class"
KEEPS_SOMETHING = "its `tick` keeps something of its own up to date"
OTHER_TICK = "its `tick` is not just `action` and `decrement_lifespan`, column by column"


def make(cls: type, state: State) -> Any:
    particle: Any = object.__new__(cls)
    particle.flavor, particle.lifespan = state[:2]
    for name, value in state[2:]:
        setattr(particle, name, value)
    return particle


def state_of(particle: Any) -> State:
    return particle.flavor, particle.lifespan


def whole_state_of(particle: Any, cls: type) -> State:
    """With whatever else the particle holds."""
    if type(particle) is not cls:
        raise Unfaithful(MIXED_CLASSES)
    held = attributes(particle)
    others = sorted(held.keys() - {"flavor", "lifespan"})
    return *state_of(particle), *((name, held[name]) for name in others)


def require_plain(particle: Any, cls: type) -> None:
    if type(particle) is not cls:
        raise Unfaithful(MIXED_CLASSES)
    if extra := attributes(particle).keys() ^ {"flavor", "lifespan"}:
        raise Unfaithful(f"Turbo keeps only a particle's flavor and lifespan, not `{min(extra)}`")


def resized(simulator: Any, width: int, height: int, fill: Callable[[], Any]) -> Any:
    small = copy.copy(simulator)
    set_grid(small, [[fill() for _ in range(height)] for _ in range(width)])
    return small


def _grid_attributes(simulator: Any) -> set[str]:
    """Where it keeps its cells and its size, which can be behind properties."""
    try:
        one, other = (attributes(resized(simulator, side, side, object)) for side in (1, 2))
    except Exception:
        raise Unfaithful("its `width`, `height` or `particles` cannot be changed") from None
    return {name for name in one if one[name] is not other[name]}


class TickProbe:
    """Raises Unfaithful if the compiled loop would not do what this simulator's `tick` does."""

    def __init__(self, simulator: Any, particle_class: type, flavors: list[Enum]) -> None:
        self.simulator, self.particle_class, self.flavors = simulator, particle_class, flavors
        self.snapshot = StateSnapshot()
        self.names = names = self._read_the_code().names
        self.ages = "decrement_lifespan" in names
        self._reads_states = bool(names & {"flavor", "lifespan", "getattr"})
        self.shared_walls: list[Any] = []  # objects that stand beside more than one cell
        self.wall: State | None = None
        self.skipped: set[Any] = set()  # flavors that `tick` passes over
        try:
            self.offsets = self._find_offsets()
            self._check_every_cells_neighbors()
            self._check_the_turns()
        except Unfaithful:
            raise
        except Exception as error:
            kind = type(error).__name__
            raise Unfaithful(f"its `tick` failed on a test grid ({kind})") from None
        finally:
            self._require_no_side_effects()

    def _require_no_side_effects(self) -> None:
        if self.snapshot.has_changed():
            self.snapshot.restore()
            raise Unfaithful(KEEPS_SOMETHING)

    def _read_the_code(self) -> PurityAnalysis:
        simulator = self.simulator
        owners = {"tick": simulator, "get_neighbors": simulator, "action": self.particle_class}
        for name, owner in owners.items():
            if not callable(getattr(owner, name, None)):
                raise Unfaithful(f"there is no `{name}` method yet")
        known = [*self.particle_class.__mro__, with_diagonals]
        analysis = PurityAnalysis(type(simulator), ["tick", "get_neighbors"], self.snapshot, known)
        grid = _grid_attributes(simulator)
        for name, value in attributes(simulator).items():
            if name in analysis.names - grid:
                if callable(value):
                    raise Unfaithful(f"its `{name}` has been replaced")
                self.snapshot.add_attributes(simulator, name)
                analysis.visit(value, name)
        called = {n for n in analysis.names if callable(getattr(self.particle_class, n, None))}
        if analysis.rolls_dice or called - {"action", "decrement_lifespan"}:
            raise Unfaithful(OTHER_TICK)
        if analysis.sets_attributes or "setattr" in analysis.names:
            raise Unfaithful(KEEPS_SOMETHING)
        # A test grid would never show what happens in column 77.
        if any(abs(number) > FARTHEST for number in analysis.numbers):
            raise Unfaithful("its `tick` or `get_neighbors` may treat some cells specially")
        return analysis

    def _neighbors(self, small: Any, x: int, y: int) -> Iterator[tuple[Any, Any]]:
        """With the diagonals, which a task 20 world hands out only when asked."""
        neighbors = small.get_neighbors(x, y)
        self._require_no_side_effects()
        if type(neighbors) not in (dict, OrderedDict, NeighborsWithDiagonals):
            raise Unfaithful("`get_neighbors` does not return a plain dict")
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
        walls: dict[int, tuple[Any, Offset]] = {}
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
                        state = whole_state_of(wall := neighbors[key], self.particle_class)
                        if walls.setdefault(id(wall), (wall, (x, y)))[1] != (x, y):
                            self.shared_walls.append(wall)
                        self.wall = self.wall or state
                        if state != self.wall:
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
        touched: list[Offset] = []  # `tick` may look only at the cell whose turn it is
        places: dict[int, Offset] = {}
        states = list(product(self.flavors, PROBE_LIFESPANS))
        ageless = set(filter(self._stays, states))
        read = object.__getattribute__

        def state(spy: Any) -> State:
            return read(spy, "flavor"), read(spy, "lifespan")

        def __getattribute__(spy: Any, name: str) -> Any:
            touched.append(places[id(spy)])
            return read(spy, name)

        def action(spy: Any, neighbors: Any) -> None:
            around = [places.get(id(one)) for one in neighbors.values()]
            calls.append((places.get(id(spy)), state(spy), around))
            others = [one for one in neighbors.values() if id(one) in places]
            if others and len(calls) % 3:
                other = others[len(calls) % len(others)]
                spy.flavor, other.flavor = state(other)[0], state(spy)[0]

        def decrement_lifespan(spy: Any) -> None:
            if state(spy) not in ageless:  # Otherwise a `tick` may as well leave it out.
                calls.append(places.get(id(spy)))

        methods = (action, decrement_lifespan, __getattribute__)
        spy = type("Spy", (self.particle_class,), {one.__name__: one for one in methods})

        def record(small: Any, tick: Callable[[], Any]) -> Any:
            for notes in (calls, touched, places):
                notes.clear()
            places.update(_places(small))
            tick()
            self._require_no_side_effects()
            if touched != sorted(touched):
                raise Unfaithful(OTHER_TICK)
            return calls[:], [list(map(state, column)) for column in small.particles]

        def filled(state: State) -> Any:
            return resized(self.simulator, 2, 2, partial(make, spy, state))

        for flavor in self.flavors:
            if not record(alone := filled((flavor, 2)), alone.tick)[0]:
                self.skipped.add(flavor)
        if len(self.skipped) == len(self.flavors):
            raise Unfaithful("its `tick` does not call `action` yet")

        def grids() -> Iterator[Any]:
            yield from chain(self._mixed(spy, 0), self._mixed(spy, 1))
            if self._reads_states:
                yield from map(filled, states)

        for theirs, ours in zip(grids(), grids(), strict=True):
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
