"""Turbo's tracer, extended to a particle's own attributes, and made to ask as little as it can.

Turbo learns only the cases that it meets, so it can afford to ask which state a neighbor is in.
To learn every case, `heat > 50` has to be one question with two answers, and so has `a > b`.
"""

import math
import operator
from collections.abc import Callable
from contextlib import suppress
from functools import partialmethod
from types import MemberDescriptorType
from typing import Any

from sandlab.odds.lazy_numbers import Lazy, settled
from sandlab.sand.share.states import MISSING, Ask, WholeStates
from sandlab.sand.turbo.layout import FLAVOR_BITS
from sandlab.sand.turbo.probe import FARTHEST, TickProbe
from sandlab.sand.turbo.purity import PurityAnalysis
from sandlab.sand.turbo.tables import Decision, Write
from sandlab.sand.turbo.tracer import TracedPlace, Tracer

ASK, COMPARE = "ask", "compare"  # the kinds of question, beside Turbo's FLAVOR and DICE
MOST_TESTS = 8  # of one particle's numbers. A loop that counts up to one is better off knowing it.


class LazyWhole(Lazy):
    """A particle's lifespan, or another whole number of its own."""

    __class__ = int  # type: ignore[assignment]

    def __init__(self, place: "WholePlace", name: str) -> None:
        self.place, self.name = place, name

    def value(self) -> int:
        self.place.ask((WholeStates.which_value, self.name))
        return self._peek()

    def _peek(self) -> int:
        return self.place.states.value(self.place.number, self.name)

    def _is_known(self) -> bool:
        return (WholeStates.which_value, self.name) in self.place.answers

    def _compare(self, test: Callable[[Any, Any], Any], other: Any) -> Any:
        place = self.place
        place.tests += 1
        if self._is_known() or place.tests > MOST_TESTS:
            return test(self.value(), other)
        if type(other) is LazyWhole and other.place is not place and not other._is_known():
            answer = test(self._peek(), other._peek())
            question = COMPARE, place.offset, self.name, test, other.place.offset, other.name
            place.tracer.note(Decision(question, answer))
            return answer
        if type(other) is LazyWhole:
            other = other.value()
        if type(other) is int or (type(other) is float and math.isfinite(other)):
            return place.ask((WholeStates.passes, self.name, test, other))
        return test(self.value(), other)

    def __bool__(self) -> bool:
        return self != 0


for _name in ("lt", "le", "gt", "ge", "eq", "ne"):
    setattr(LazyWhole, f"__{_name}__", partialmethod(LazyWhole._compare, getattr(operator, _name)))


class WholePlace(TracedPlace):
    """Its particle is given its own attributes only when the rule comes to need them."""

    tracer: "WholeTracer"

    def __init__(self, tracer: "WholeTracer", offset: int, particle: Any) -> None:
        super().__init__(tracer, offset, particle)
        self.states = tracer.states
        self.lifespan = LazyWhole(self, "lifespan")

    def begin(self, cell: int, traced: bool) -> None:
        self.cell, self.could_be, self.number = cell, self.tracer.any_flavor, cell >> FLAVOR_BITS
        self.answers: dict[Ask, Any] = {}
        self.tests = 0
        self._read: dict[str, Any] = {}
        self.given: dict[str, Any] | None = {}
        for name in self.holds():
            object.__delattr__(self.particle, name)
        flavor, lifespan, *own = (self.flavor, self.lifespan) if traced else self.states[cell]
        for name, value in [("flavor", flavor), ("lifespan", lifespan), *own]:
            object.__setattr__(self.particle, name, value)
        if traced and self.tracer.names:
            self.given = None

    def ask(self, ask: Ask) -> Any:
        if ask not in self.answers:
            self.answers[ask] = self.states.answer(ask, self.number)
            self.tracer.note(Decision((ASK, self.offset, ask), self.answers[ask]))
        return self.answers[ask]

    def read(self, name: str) -> Any:
        if name not in self._read:
            is_whole = self.ask((WholeStates.which_unless_whole, name)) is None
            value = LazyWhole(self, name) if is_whole else self.states.value(self.number, name)
            self._read[name] = value
        return self._read[name]

    def give(self) -> dict[str, Any]:
        """Put its own attributes into the particle. Returns them as they were at first."""
        if self.given is None:
            held = self.holds()
            self.given = {name: self.read(name) for name in self.ask((WholeStates.which_names,))}
            for name in self.given.keys() - held.keys():
                object.__setattr__(self.particle, name, self.given[name])
        return self.given

    def holds(self) -> dict[str, Any]:
        """What is really in the particle. This asks nothing."""
        given, self.given = self.given, {}
        held = dict(getattr(self.particle, "__dict__", ()))
        for name in self.tracer.slots:
            with suppress(AttributeError):
                held[name] = object.__getattribute__(self.particle, name)
        self.given = given
        return held


class WholeTracer(Tracer):
    """It follows the attributes that `states` knows of when it is made."""

    states: WholeStates
    _place_class = WholePlace
    _places: list[Any]

    def __init__(
        self, probe: TickProbe, states: WholeStates, stride: int, rules: PurityAnalysis
    ) -> None:
        self.names = frozenset(states.names)
        members = (one for base in probe.particle_class.__mro__ for one in vars(base).items())
        self.slots = [name for name, one in members if isinstance(one, MemberDescriptorType)]
        self._place_of: dict[int, WholePlace] = {}
        super().__init__(probe, states, stride, rules)
        for place in self._places:
            place.begin(states.wall, traced=False)
        self._place_of |= {id(place.particle): place for place in self._places}

    def _traced_class(self, probe: TickProbe, rules: PurityAnalysis) -> type:
        base: Any = super()._traced_class(probe, rules)
        if not self.names:
            return base

        def give(particle: Any) -> None:
            if place := self._place_of.get(id(particle)):
                place.give()

        def __getattribute__(particle: Any, name: str) -> Any:
            if name not in self.names or not (place := self._place_of.get(id(particle))):
                return base.__getattribute__(particle, name)
            value = place.read(name) if place.given is None else MISSING
            if value is MISSING:
                value = base.__getattribute__(particle, name)
            return self._settle(value) if self._settle else value

        def __setattr__(particle: Any, name: str, value: Any) -> None:
            give(particle)
            base.__setattr__(particle, name, value)

        def __delattr__(particle: Any, name: str) -> None:
            give(particle)
            base.__delattr__(particle, name)

        def __dict__(particle: Any) -> dict[str, Any]:  # A kit looks here for what to carry.
            give(particle)
            return super(traced, particle).__dict__

        members = {one.__name__: one for one in (__getattribute__, __setattr__, __delattr__)}
        others = {"__slots__": (), "__dict__": property(__dict__)}
        traced: Any = type(base.__name__, (base,), members | others)
        return traced

    def _write(self, place: Any) -> Write | None:
        held = place.holds()
        if place.given is None and len(held) == 2 and self._source(held, {}) is place:
            return None
        place.give()
        held = place.holds()
        source = self._source(held)
        if source is place:
            return None
        if source and not place.is_one_of(self._wall) and not source.is_one_of(self._wall):
            return place.offset, source.offset, -1, 0
        is_wall = place.is_one_of(self._wall)
        flavor, lifespan = settled(held.pop("flavor")), settled(held.pop("lifespan"))
        state = flavor, lifespan, *((name, settled(held[name])) for name in sorted(held))
        cell = self.states.cell(state)
        if is_wall and self.states[cell] != self.states[place.cell]:
            raise self._changed_wall()
        return None if is_wall else (place.offset, 0, 0, cell)

    def _source(self, held: dict[str, Any], own: dict[str, Any] | None = None) -> Any:
        """The place whose whole state this is, if it has only been handed on."""
        flavor, lifespan = held.get("flavor"), held.get("lifespan")
        if type(lifespan) is not LazyWhole or lifespan.name != "lifespan":
            return None
        source = lifespan.place
        its_flavor = self.numbers_of.get(id(flavor), frozenset())
        if flavor is not source.flavor and not source.could_be <= its_flavor:
            return None
        own = source.give() if own is None else own
        is_same = all(held.get(name, MISSING) is value for name, value in own.items())
        return source if is_same and len(held) == len(own) + 2 else None

    def run_for_real(self, cells: list[int]) -> None:
        """One turn with nothing lazy, not even the dice."""
        for place, cell in zip(self._places, cells, strict=True):
            place.begin(cell, traced=False)
        self._places[0].particle.action(self._window.get_neighbors(FARTHEST, FARTHEST))
