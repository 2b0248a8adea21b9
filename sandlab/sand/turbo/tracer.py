"""A tracer: runs a rule once on lazy particles, and records what it asks and changes."""

from collections.abc import Callable
from typing import Any

from sandlab.odds.lazy_numbers import Lazy, UnseenDice, settled
from sandlab.odds.patching import DicePatch
from sandlab.sand.turbo import layout
from sandlab.sand.turbo.layout import DICE, FLAVOR, FLAVOR_BITS, FLAVOR_MASK, ROLL_END, STATE
from sandlab.sand.turbo.probe import FARTHEST, SIDE, TickProbe, make, require_plain, resized
from sandlab.sand.turbo.purity import Unfaithful
from sandlab.sand.turbo.tables import Decision, States, Write

# Questions in a row share one roll, until its range is too narrow to divide finely.
NARROWEST = 1 << 20
MOST_DECISIONS = 200

Roll = Callable[[int], int]


class TracedPlace:
    """One cell near the particle whose turn it is, and what the rule knows of it so far."""

    def __init__(self, tracer: "Tracer", offset: int, particle: Any) -> None:
        self.tracer, self.offset, self.particle = tracer, offset, particle
        self.flavor, self.lifespan = LazyFlavor(self), LazyLifespan(self)
        self.cell = 0
        self.could_be: frozenset[int] = frozenset()
        self.lifespan_is_known = False

    def is_one_of(self, flavors: frozenset[int]) -> bool:
        yes = (self.cell & FLAVOR_MASK) in flavors
        left = self.could_be & flavors if yes else self.could_be - flavors
        if left != self.could_be:
            self.could_be = left
            self.tracer.note(Decision((FLAVOR, self.offset), left))
        return yes


class _LazyAttribute(Lazy):
    def __init__(self, place: TracedPlace) -> None:
        self.place = place


class LazyFlavor(_LazyAttribute):
    """`== EMPTY` splits the flavors in two, so all the others share one branch."""

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.value())

    def value(self) -> Any:
        tracer = self.place.tracer
        flavor = tracer.states[self.place.cell][0]
        self.place.is_one_of(tracer.numbers_of[id(flavor)])
        return flavor

    def __eq__(self, other: object) -> Any:
        numbers = self.place.tracer.numbers_of.get(id(other))
        return self.place.is_one_of(numbers) if numbers else self.value() == settled(other)

    def __ne__(self, other: object) -> Any:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.value())


class LazyLifespan(_LazyAttribute):
    """Merely handing a lifespan on asks nothing, so all ages share one branch."""

    __class__ = int  # type: ignore[assignment]

    def value(self) -> int:
        place = self.place
        if not place.lifespan_is_known:
            place.lifespan_is_known = True
            for shift in (FLAVOR_BITS + layout.DIGIT_BITS, FLAVOR_BITS):
                digit = place.cell >> shift & layout.DIGIT_MASK
                place.tracer.note(Decision((STATE, place.offset, shift), (digit,)))
            place.could_be = frozenset([place.cell & FLAVOR_MASK])
        return place.tracer.states[place.cell][1]


def _settling_flavors(cls: type) -> type:
    """For rules that compare with `is`, which only the real flavor satisfies."""

    def __getattribute__(particle: Any, name: str) -> Any:
        value = cls if name == "__class__" else object.__getattribute__(particle, name)
        return settled(value) if name == "flavor" else value

    return type(cls.__name__, (cls,), {"__getattribute__": __getattribute__, "__slots__": ()})


class Tracer:
    def __init__(self, probe: TickProbe, states: States, stride: int, uses_is: bool) -> None:
        self.states = states
        self._answers: list[bool] = []
        flavors = states.flavors
        self.numbers_of = {
            id(one): frozenset(n for n, other in enumerate(flavors) if other is one)
            for one in flavors
        }
        self._any_flavor = frozenset(range(len(flavors)))
        self._wall = frozenset([states.wall_flavor])
        cls = probe.particle_class
        self.dice = DicePatch(cls)
        self._class = _settling_flavors(cls) if uses_is else cls
        wall = states[states.wall]
        self._window = resized(probe.simulator, SIDE, SIDE, lambda: make(self._class, wall))
        self._places = [
            TracedPlace(
                self, dx * stride + dy, self._window.particles[FARTHEST + dx][FARTHEST + dy]
            )
            for dx, dy in dict.fromkeys([(0, 0), *probe.offsets.values()])
        ]
        self.offsets = [place.offset for place in self._places]
        self._decisions: list[Decision] = []

    def note(self, decision: Decision) -> None:
        if self._decisions and self._decisions[-1].question == decision.question:
            self._decisions[-1] = decision
        elif len(self._decisions) < MOST_DECISIONS:
            self._decisions.append(decision)
        else:
            raise Unfaithful(f"one turn asks more than {MOST_DECISIONS} questions")

    def _decide(self, part: int, whole: int) -> bool:
        last = self._decisions[-1] if self._decisions else None
        if last and last.question[0] == DICE and last.answers[1] - last.answers[0] >= NARROWEST:
            salt, (low, high) = last.question[1], last.answers
        else:
            salt = sum(decision.question[0] == DICE for decision in self._decisions)
            low, high = 0, ROLL_END
        cut = low + (high - low) * part // whole
        yes = self._roll(salt) < cut
        self.note(Decision((DICE, salt), (low, cut) if yes else (cut, high)))
        self._answers.append(yes)
        return yes

    def trace(self, cells: list[int], roll: Roll) -> tuple[list[Decision], tuple[Write, ...]]:
        """Run `action` on these cells, the particle's own first. Nothing in the grid changes."""
        self._roll = roll
        try:
            self._run(cells)
            writes = [write for place in self._places if (write := self._write(place))]
        except Unfaithful:
            raise
        except UnseenDice as reason:
            raise Unfaithful(str(reason)) from None
        except Exception:
            pass
        else:
            return self._decisions, tuple(writes)
        # Tracing may have been the cause. If not, this raises the rule's own error.
        self._run(cells, traced=False)
        raise Unfaithful("a rule uses its particles in a way that Turbo cannot follow")

    def _run(self, cells: list[int], traced: bool = True) -> None:
        self._decisions = []
        for place, cell in zip(self._places, cells, strict=True):
            place.cell, place.could_be, place.lifespan_is_known = cell, self._any_flavor, False
            state = (place.flavor, place.lifespan) if traced else self.states[cell]
            place.particle.flavor, place.particle.lifespan = state
        me = self._places[0]
        me.could_be = frozenset([me.cell & FLAVOR_MASK])
        me.particle.flavor = self.states[me.cell][0]
        replay, self._answers = iter(self._answers), []
        with self.dice.applied(self._decide if traced else lambda *_: next(replay, True)):
            me.particle.action(self._window.get_neighbors(FARTHEST, FARTHEST))

    def _write(self, place: TracedPlace) -> Write | None:
        require_plain(place.particle, self._class)
        flavor = object.__getattribute__(place.particle, "flavor")
        lifespan = place.particle.lifespan
        source = lifespan.place if type(lifespan) is LazyLifespan else None
        is_copy = source and (
            flavor is source.flavor or source.could_be <= self.numbers_of.get(id(flavor), set())
        )
        if is_copy and source is place:
            return None
        if place.is_one_of(self._wall):
            if (settled(flavor), settled(lifespan)) == self.states[place.cell]:
                return None
            raise Unfaithful("a rule changes the barrier that lies off the grid")
        if source and is_copy and not source.is_one_of(self._wall):
            return place.offset, source.offset, -1, 0
        return place.offset, 0, 0, self.states.cell((settled(flavor), settled(lifespan)))
