"""Counting each rule's cases, to say which rule is too large for a page, and why."""

from collections import Counter, defaultdict
from typing import Any

from sandlab.sand.share.states import WholeStates
from sandlab.sand.share.tracer import ASK
from sandlab.sand.turbo.probe import State
from sandlab.sand.turbo.tables import Decision
from sandlab.support.objects import enum_name


class CaseTally:
    def __init__(self) -> None:
        self.cases: Counter[Any] = Counter()  # all three by the flavor whose turn it was
        self._exact: defaultdict[Any, Counter[str]] = defaultdict(Counter)
        self._set_alone: defaultdict[Any, Counter[tuple[str, Any]]] = defaultdict(Counter)

    def add(self, flavor: Any, asked: list[Decision], changes: list[tuple[State, State]]) -> None:
        """`changes` has the neighbors that the turn set, before and after."""
        self.cases[flavor] += 1
        asks = (question[2] for question, _ in asked if question[0] == ASK)
        self._exact[flavor].update(ask[1] for ask in asks if ask[0] is WholeStates.which_value)
        for before, after in changes:
            if before[1] == after[1] != -1:  # Then the case has to know that lifespan.
                own = (name for name, value in after[2:] if (name, value) not in before[2:])
                name = "flavor" if before[0] is not after[0] else next(own, "flavor")
                self._set_alone[flavor][name, before[0]] += 1

    def cause(self, flavor: Any) -> tuple[str, str]:
        """What this rule does over once in an average case, and the cure if one is known."""
        for (name, whose), times in self._set_alone[flavor].most_common(1):
            if times > self.cases[flavor]:
                cure = (
                    "`become` sets both, as in `neighbor.become(ParticleFlavor.FIRE)`."
                    if name == "flavor"
                    else f"Have each particle set only its own, as `self.{name}`."
                )
                return (
                    f" It sets the `{name}` of its {enum_name(whose)} neighbors and leaves their "
                    f"lifespans, so each mix of those is a case."
                ), cure
        for name, times in self._exact[flavor].most_common(1):
            if times > self.cases[flavor]:
                return f" It needs the exact `{name}` of several particles: each mix is a case.", ""
        return "", ""
