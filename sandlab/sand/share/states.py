"""Every state that a particle can be in, and which of them give which answer to a question.

A state is all that a particle holds: its flavor, its lifespan, and any attribute of its own. A set
of states is an int, with one bit for each.
"""

from collections.abc import Callable, Hashable
from enum import Enum
from typing import Any

from sandlab.sand.state import KeepsState
from sandlab.sand.turbo.grid import Grid
from sandlab.sand.turbo.layout import FLAVOR_BITS, FLAVOR_MASK
from sandlab.sand.turbo.probe import State, make, whole_state_of
from sandlab.sand.turbo.purity import Unfaithful
from sandlab.sand.turbo.study import Study
from sandlab.sand.turbo.tables import States

WALL = 1  # the number of the state that lies off the grid
MISSING = object()

# A method of WholeStates that is given a state's number, and the rest of its arguments.
Ask = tuple[Any, ...]


def _never_changes(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_never_changes, value))
    return value is None or type(value) in (int, float, bool, str) or isinstance(value, Enum)


class WholeStates(States):
    def __init__(self, study: Study, first: Any) -> None:
        self.cls = study.probe.particle_class
        self.names: set[str] = set()  # of the attributes that any state holds
        wall = study.probe.wall or whole_state_of(first, self.cls)
        super().__init__(study.flavors, self._started(wall))
        self.all_cells = [0, self.wall]  # by the state's number
        self._met: dict[Any, int] = {}
        self._values: dict[tuple[int, str], Any] = {}
        self._sets: dict[Ask, tuple[int, dict[Hashable, int]]] = {}

    def _started(self, state: State) -> State:
        particle = make(self.cls, state)
        if isinstance(particle, KeepsState):
            # Reading a name that it lacks gives it all that its flavor starts with.
            hasattr(particle, "no such name")
        state = whole_state_of(particle, self.cls)
        for name, value in state[2:]:
            if not _never_changes(value):
                raise Unfaithful(f"a particle's `{name}` holds a {type(value).__name__}")
            self.names.add(name)
        return state

    def cell(self, state: State) -> int:
        key = id(state[0]), repr(state[1:])
        if key not in self._met:
            self._met[key] = cell = super().cell(self._started(state))
            if cell >> FLAVOR_BITS == len(self.all_cells):
                self.all_cells.append(cell)
        return self._met[key]

    def cell_of(self, particle: Any) -> int:
        return self.cell(whole_state_of(particle, self.cls))

    def particle(self, cell: int) -> Any:
        return make(self.cls, self[cell])

    def value(self, number: int, name: str) -> Any:
        """What reading the attribute gives, which may be the class's own."""
        if (key := (number, name)) not in self._values:
            self._values[key] = getattr(make(self.cls, self.all[number]), name, MISSING)
        return self._values[key]

    # The questions.

    def which_flavor(self, number: int) -> int:
        return self.all_cells[number] & FLAVOR_MASK

    def which_names(self, number: int) -> tuple[str, ...]:
        return tuple(name for name, _ in self.all[number][2:])

    def which_value(self, number: int, name: str) -> str:
        return repr(self.value(number, name))

    def which_unless_whole(self, number: int, name: str) -> str | None:
        """All whole numbers give the same answer, since a rule may never ask which it has."""
        return None if type(self.value(number, name)) is int else self.which_value(number, name)

    def passes(self, number: int, name: str, test: Callable[..., bool], other: Any) -> bool | None:
        value = self.value(number, name)
        return test(value, other) if type(value) is int else None

    def answer(self, ask: Ask, number: int) -> Hashable:
        return ask[0](self, number, *ask[1:])

    def those_that(self, ask: Ask, answer: Hashable) -> int:
        """The set of states that give this answer."""
        seen, sets = self._sets.get(ask) or (WALL, {})
        for number in range(seen, len(self.all)):
            theirs = self.answer(ask, number)
            sets[theirs] = sets.get(theirs, 0) | 1 << number
        self._sets[ask] = len(self.all), sets
        return sets.get(answer, 0)


class WholeGrid(Grid):
    states: WholeStates

    def _encoded(self, particles: list[Any]) -> list[int]:
        return list(map(self.states.cell_of, particles))
