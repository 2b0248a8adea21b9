"""Finding out, on small trial grids, what a simulator's `get_neighbors` and `tick` do."""

import copy
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import partial
from itertools import product
from typing import Any

from sandlab.extras.additions import Diagonal, with_diagonals
from sandlab.sand.turbo.purity import Reach, Unfaithful
from sandlab.support.objects import attributes

State = tuple[Any, int]  # a flavor and a lifespan
Offset = tuple[int, int]

FARTHEST = 3  # how far away a neighbor may be
TRIAL_SIZES = [(8, 7), (1, 1), (2, 5), (5, 1)]
TRIAL_LIFESPANS = [-1, 0, 1, 2, 50]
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


def trial_grid(simulator: Any, width: int, height: int, fill: Callable[[], Any]) -> Any:
    trial = copy.copy(simulator)
    trial.width, trial.height = width, height
    trial.particles = [[fill() for _ in range(height)] for _ in range(width)]
    return trial


class Survey:
    """Raises Unfaithful if the compiled loop would not do what this simulator's `tick` does."""

    def __init__(self, simulator: Any, particle_class: type, flavors: list[Enum]) -> None:
        self.simulator = simulator
        self.particle_class = particle_class
        self.flavors = flavors
        self.reach = self._read_the_code()
        self.wall: State | None = None
        self.skipped: set[Any] = set()  # flavors that `tick` passes over
        self.ages = "decrement_lifespan" in self.reach.names
        try:
            self.offsets = self._find_offsets()
            self._check_every_cells_neighbors()
            self._check_the_turns()
        except Unfaithful:
            raise
        except Exception as error:
            raise Unfaithful(
                f"its `tick` failed on a trial grid ({type(error).__name__})"
            ) from None

    def _read_the_code(self) -> Reach:
        simulator = self.simulator
        for owner, name in [
            (simulator, "tick"),
            (simulator, "get_neighbors"),
            (self.particle_class, "action"),
        ]:
            if not callable(getattr(owner, name, None)):
                raise Unfaithful(f"there is no `{name}` method yet")
        known = [*self.particle_class.__mro__, with_diagonals]
        reach = Reach(type(simulator), ["tick", "get_neighbors"], ignore=known)
        for name, value in attributes(simulator).items():
            if name in reach.names - {"particles", "width", "height"}:
                if callable(value):
                    raise Unfaithful(f"its `{name}` has been replaced")
                reach.watch(partial(getattr, simulator, name, None))
                reach.visit(value, name)
        called = {n for n in reach.names if callable(getattr(self.particle_class, n, None))}
        if reach.rolls_dice or called - {"action", "decrement_lifespan"}:
            raise Unfaithful(OTHER_TICK)
        if "STORE_ATTR" in reach.operations or "setattr" in reach.names:
            raise Unfaithful("its `tick` keeps something of its own up to date")
        # A trial grid would never show what happens in column 77.
        if any(abs(number) > FARTHEST for number in reach.numbers):
            raise Unfaithful("its `tick` or `get_neighbors` may treat some cells specially")
        return reach

    def _neighbors(self, trial: Any, x: int, y: int) -> Iterator[tuple[Any, Any]]:
        """With the diagonals, which a task 20 world hands out only when asked."""
        neighbors = trial.get_neighbors(x, y)
        for key in dict.fromkeys([*neighbors, *Diagonal]):
            with suppress(KeyError):
                yield key, neighbors[key]

    def _find_offsets(self) -> dict[Any, Offset]:
        side = 2 * FARTHEST + 1
        trial = trial_grid(
            self.simulator, side, side, partial(self.particle_class, self.flavors[0])
        )
        places = _places(trial)
        found = {
            key: places.get(id(one)) for key, one in self._neighbors(trial, FARTHEST, FARTHEST)
        }
        if None in found.values():
            raise Unfaithful("`get_neighbors` does not hand out the grid's own nearby particles")
        return {key: (at[0] - FARTHEST, at[1] - FARTHEST) for key, at in found.items() if at}

    def _mixed(self, cls: type, seed: int) -> Iterator[Any]:
        for size in TRIAL_SIZES:
            dice = random.Random(seed)
            states = list(product(self.flavors, TRIAL_LIFESPANS))
            states = dice.sample(states, len(states)) * (size[0] * size[1])
            yield trial_grid(self.simulator, *size, lambda left=states: make(cls, left.pop()))  # type: ignore[misc]

    def _check_every_cells_neighbors(self) -> None:
        for trial in self._mixed(self.particle_class, 0):
            places = _places(trial)
            for x, y in places.values():
                neighbors = dict(self._neighbors(trial, x, y))
                if list(neighbors) != list(self.offsets):
                    raise Unfaithful("its cells do not all have the same neighbors")
                for key, (dx, dy) in self.offsets.items():
                    inside = 0 <= x + dx < trial.width and 0 <= y + dy < trial.height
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
        ageless = {state for state in product(self.flavors, TRIAL_LIFESPANS) if self._stays(state)}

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

        def record(trial: Any, tick: Callable[[], Any]) -> Any:
            calls.clear()
            places.clear()
            places.update(_places(trial))
            tick()
            return calls[:], [[state_of(one) for one in column] for column in trial.particles]

        for flavor in self.flavors:
            alone = trial_grid(self.simulator, 1, 1, partial(make, spy, (flavor, 2)))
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


def _places(trial: Any) -> dict[int, Offset]:
    columns = enumerate(trial.particles)
    return {id(one): (x, y) for x, column in columns for y, one in enumerate(column)}
