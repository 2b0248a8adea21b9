"""A tracer: runs a rule once on lazy particles, and records what it asks and changes."""

import operator
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

from sandlab.odds.following import UnseenDice
from sandlab.odds.lazy_numbers import Lazy, forward, settled
from sandlab.odds.patching import DicePatch
from sandlab.sand.turbo import layout
from sandlab.sand.turbo.layout import DICE, FLAVOR, FLAVOR_BITS, FLAVOR_MASK, ROLL_END, STATE
from sandlab.sand.turbo.probe import FARTHEST, SIDE, TickProbe, make, require_plain, resized
from sandlab.sand.turbo.purity import PurityAnalysis, Unfaithful
from sandlab.sand.turbo.tables import Decision, States, Write
from sandlab.support.objects import enum_name

# Questions in a row share one roll, until its range is too narrow to divide finely.
NARROWEST = 1 << 20
MOST_DECISIONS = 200
SHARED_NUMBERS = range(-5, 257)  # Python keeps one object for each, so `is` works as `==` does.
# Real particles and dice raise these in the same places as lazy ones, so a rule may catch them.
ORDINARY_ERRORS = (LookupError, ValueError, ArithmeticError, StopIteration, GeneratorExit)
CANNOT_FOLLOW = "a rule uses its particles or dice in a way that Turbo cannot follow"
TRACING = ("sandlab.odds", "sandlab.sand.share", __name__)
SHARED_WALL = "a rule could tell that one barrier lies all around the grid"

Roll = Callable[[int], int]


class TracedPlace:
    """One cell near the particle whose turn it is, and what the rule knows of it so far."""

    def __init__(self, tracer: "Tracer", offset: int, particle: Any) -> None:
        self.tracer, self.offset, self.particle = tracer, offset, particle
        self.flavor = LazyFlavor(self)
        self.lifespan: Lazy = LazyLifespan(self)
        self.cell = 0
        self.could_be: frozenset[int] = frozenset()
        self.lifespan_is_known = False

    def begin(self, cell: int, traced: bool) -> None:
        """Stand for this cell, of which the rule knows nothing yet."""
        self.cell, self.could_be, self.lifespan_is_known = cell, self.tracer.any_flavor, False
        state = (self.flavor, self.lifespan) if traced else self.tracer.states[cell]
        self.particle.flavor, self.particle.lifespan = state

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


# A StrEnum's members are text too.
for _function in (len, iter, operator.contains, operator.getitem):
    forward(LazyFlavor, _function.__name__, _function)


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


def _settled_for_is(value: Any) -> Any:
    if type(value := settled(value)) is int and value not in SHARED_NUMBERS:
        raise Unfaithful("it may compare large numbers with `is`")
    return value


@contextmanager
def _no_hidden_errors() -> Iterator[None]:
    """An `except` in the rule must not hide an error that only tracing brought about."""
    hidden = []

    def on_event(frame: Any, event: str, detail: Any) -> Any:
        if event == "exception" and not issubclass(detail[0], ORDINARY_ERRORS):
            hidden.append(detail[0])
        return on_event if not frame.f_globals.get("__name__", "").startswith(TRACING) else None

    outer = sys.gettrace()
    sys.settrace(on_event)
    try:
        yield
    finally:
        sys.settrace(outer)
    if hidden:
        raise Unfaithful(CANNOT_FOLLOW)


class Tracer:
    _place_class: type[Any] = TracedPlace

    def __init__(
        self, probe: TickProbe, states: States, stride: int, rules: PurityAnalysis
    ) -> None:
        self.states = states
        self._answers: list[bool] = []
        flavors = states.flavors
        self.numbers_of = {
            id(one): frozenset(n for n, other in enumerate(flavors) if other is one)
            for one in flavors
        }
        self.any_flavor = frozenset(range(len(flavors)))
        self._wall = frozenset([states.wall_flavor])
        if probe.shared_walls and (
            rules.uses_is_on_anything or any(map(rules.reaches, probe.shared_walls))
        ):
            raise Unfaithful(SHARED_WALL)
        # Only real values will do for `is`, or as the keys of a cache.
        self._settle: Callable[[Any], Any] | None = settled if rules.remembers else None
        if rules.uses_is_on_anything:
            self._settle = _settled_for_is
        self._guard = _no_hidden_errors if rules.catches_errors else nullcontext
        self.dice = DicePatch(*rules.functions, probe.particle_class)
        self._class = self._traced_class(probe, rules)
        wall = states[states.wall]
        self._window = resized(probe.simulator, SIDE, SIDE, lambda: make(self._class, wall))
        self.steps = list(dict.fromkeys([(0, 0), *probe.offsets.values()]))
        self._places = [
            self._place_class(
                self, dx * stride + dy, self._window.particles[FARTHEST + dx][FARTHEST + dy]
            )
            for dx, dy in self.steps
        ]
        self.offsets = [place.offset for place in self._places]
        self._decisions: list[Decision] = []

    def _traced_class(self, probe: TickProbe, rules: PurityAnalysis) -> type:
        cls, settle = probe.particle_class, self._settle

        def __getattribute__(particle: Any, name: str) -> Any:
            value = cls if name == "__class__" else object.__getattribute__(particle, name)
            if name == "lifespan" and settle:
                return settle(value)
            return settled(value) if name == "flavor" else value

        def __eq__(particle: Any, other: Any) -> bool:
            pair = [p for p in self._places if p.particle is particle or p.particle is other]
            if len(pair) == 2 and all(place.is_one_of(self._wall) for place in pair):
                raise Unfaithful(SHARED_WALL)
            return particle is other

        members: dict[str, Any] = {}
        if rules.uses_is or settle:
            members |= {"__getattribute__": __getattribute__}
        if probe.shared_walls and cls.__eq__ is object.__eq__:
            members |= {"__eq__": __eq__, "__hash__": lambda particle: 0}
        return type(cls.__name__, (cls,), members | {"__slots__": ()}) if members else cls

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
            writes = self._run(cells)
        except Unfaithful:
            raise
        except UnseenDice as reason:
            raise Unfaithful(str(reason)) from None
        except Exception:
            pass
        else:
            return self._decisions, writes
        # Tracing may have been the cause. If not, this raises the rule's own error. Its dice are
        # still lazy, which may cause a TypeError, so that one is left for plain Python to raise.
        with suppress(TypeError, UnseenDice):
            self._run(cells, traced=False)
        raise Unfaithful(CANNOT_FOLLOW)

    def _run(self, cells: list[int], traced: bool = True) -> tuple[Write, ...]:
        self._decisions = []
        for place, cell in zip(self._places, cells, strict=True):
            place.begin(cell, traced)
        me = self._places[0]
        me.could_be = frozenset([me.cell & FLAVOR_MASK])
        object.__setattr__(me.particle, "flavor", self.states[me.cell][0])
        replay, self._answers = iter(self._answers), []
        real_dice = random.getstate()
        neighbors = self._window.get_neighbors(FARTHEST, FARTHEST)
        with self.dice.applied(self._decide if traced else lambda *_: next(replay, True)) as dice:
            dice.settle = self._settle
            with self._guard():
                me.particle.action(neighbors)
            # A lifespan may be a roll that nothing has asked about yet.
            writes = tuple(filter(None, map(self._write, self._places))) if traced else ()
        if random.getstate() != real_dice:
            raise Unfaithful("it keeps a die where Turbo cannot find it")
        if dice.showed_a_guess:
            raise Unfaithful("it turns a random float into text")
        return writes

    def _changed_wall(self) -> Unfaithful:
        whose = enum_name(self.states[self._places[0].cell][0])
        return Unfaithful(f"{whose}'s rule changes the barrier that lies off the grid")

    def _write(self, place: TracedPlace) -> Write | None:
        require_plain(place.particle, self._class)
        flavor = object.__getattribute__(place.particle, "flavor")
        lifespan = object.__getattribute__(place.particle, "lifespan")
        source = lifespan.place if type(lifespan) is LazyLifespan else None
        is_copy = source and (
            flavor is source.flavor or source.could_be <= self.numbers_of.get(id(flavor), set())
        )
        if is_copy and source is place:
            return None
        if place.is_one_of(self._wall):
            if (settled(flavor), settled(lifespan)) == self.states[place.cell]:
                return None
            raise self._changed_wall()
        if source and is_copy and not source.is_one_of(self._wall):
            return place.offset, source.offset, -1, 0
        return place.offset, 0, 0, self.states.cell((settled(flavor), settled(lifespan)))
