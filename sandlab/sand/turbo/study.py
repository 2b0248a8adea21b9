"""What has to be known of a simulator's code before any of its cases is learned."""

from enum import Enum
from typing import Any

from sandlab.odds.seeding import seeded
from sandlab.sand import adapter
from sandlab.sand.turbo.probe import TickProbe
from sandlab.sand.turbo.purity import PurityAnalysis, Unfaithful
from sandlab.sand.turbo.snapshot import StateSnapshot

SIDE_EFFECT = "a rule changes something besides its particles, such as a counter"
ROLLS_WHEN_MADE = "a particle rolls dice when it is made, colored or aged"


class Study:
    """Raises Unfaithful if the code does something that no table can stand for."""

    def __init__(self, simulator: Any) -> None:
        first = simulator.particles[0][0]
        cls = type(first)
        if not isinstance(first.flavor, Enum):
            raise Unfaithful("its flavors are not an enum")
        self.flavors = flavors = list(adapter.flavors_by_name(simulator).values())
        self.empty = next((flavor for flavor in flavors if flavor.name == "EMPTY"), first.flavor)
        self.snapshot = snapshot = StateSnapshot()
        self.rules = PurityAnalysis(cls, ["action"], snapshot)
        if PurityAnalysis(cls, ["color", "decrement_lifespan"], snapshot).rolls_dice:
            raise Unfaithful(ROLLS_WHEN_MADE)
        # `__init__` never meets a lazy value, so it may look at types.
        self.making = PurityAnalysis(cls, ["__init__"], snapshot, ignore=[type])
        try:
            with seeded(0):
                self.probe = TickProbe(simulator, cls, flavors)
        finally:
            self.require_no_side_effects()
        steps = (abs(step) for offset in self.probe.offsets.values() for step in offset)
        self.margin = max([1, *steps])  # how thick the grid's walls have to be

    def require_no_side_effects(self) -> None:
        if self.snapshot.has_changed():
            self.snapshot.restore()
            raise Unfaithful(SIDE_EFFECT)
