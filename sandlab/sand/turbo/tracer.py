"""Running a rule once on watched particles, to see what it asks and what it changes."""

from collections.abc import Callable
from typing import Any

from sandlab.odds.lazy_numbers import Lazy, settled
from sandlab.odds.patching import DicePatch
from sandlab.sand.turbo import layout
from sandlab.sand.turbo.layout import DICE, FLAVOR, FLAVOR_BITS, FLAVOR_MASK, ROLL_END, STATE
from sandlab.sand.turbo.probe import FARTHEST, Survey, make, require_plain, trial_grid
from sandlab.sand.turbo.purity import Unfaithful
from sandlab.sand.turbo.tables import States, Step, Write

# Questions in a row share one roll, until its range is too narrow to divide finely.
NARROWEST = 1 << 20
MOST_STEPS = 200


class Slot:
    """One cell near the particle whose turn it is, and what the rule knows of it so far."""

    def __init__(self, watcher: "Watcher", offset: int, particle: Any) -> None:
        self.watcher = watcher
        self.offset = offset
        self.particle = particle
        self.flavor = LazyFlavor(self)
        self.lifespan = LazyLifespan(self)
        self.cell = 0
        self.could_be: frozenset[int] = frozenset()
        self.lifespan_is_known = False

    def is_one_of(self, flavors: frozenset[int]) -> bool:
        yes = (self.cell & FLAVOR_MASK) in flavors
        left = self.could_be & flavors if yes else self.could_be - flavors
        if left != self.could_be:
            self.could_be = left
            self.watcher.note(Step((FLAVOR, self.offset), left))
        return yes


class LazyFlavor(Lazy):
    """`== EMPTY` splits the flavors in two, so all the others share one branch."""

    __slots__ = ("slot",)

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.value())

    def value(self) -> Any:
        watcher = self.slot.watcher
        flavor = watcher.states[self.slot.cell][0]
        self.slot.is_one_of(watcher.numbers_of[id(flavor)])
        return flavor

    def __eq__(self, other: object) -> Any:
        numbers = self.slot.watcher.numbers_of.get(id(other))
        return self.slot.is_one_of(numbers) if numbers else self.value() == settled(other)

    def __ne__(self, other: object) -> Any:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.value())


class LazyLifespan(Lazy):
    """Merely handing a lifespan on asks nothing, so all ages share one branch."""

    __slots__ = ("slot",)
    __class__ = int  # type: ignore[assignment]

    def __init__(self, slot: Slot) -> None:
        self.slot = slot

    def value(self) -> int:
        slot = self.slot
        if not slot.lifespan_is_known:
            slot.lifespan_is_known = True
            for shift in (FLAVOR_BITS + layout.DIGIT_BITS, FLAVOR_BITS):
                digit = slot.cell >> shift & layout.DIGIT_MASK
                slot.watcher.note(Step((STATE, slot.offset, shift), (digit,)))
            slot.could_be = frozenset([slot.cell & FLAVOR_MASK])
        return slot.watcher.states[slot.cell][1]


def _settling_flavors(cls: type) -> type:
    """For rules that compare with `is`, which only the real flavor satisfies."""

    def __getattribute__(particle: Any, name: str) -> Any:
        value = cls if name == "__class__" else object.__getattribute__(particle, name)
        return settled(value) if name == "flavor" else value

    return type(cls.__name__, (cls,), {"__getattribute__": __getattribute__, "__slots__": ()})


class Watcher:
    def __init__(self, survey: Survey, states: States, stride: int, uses_is: bool) -> None:
        self.states = states
        flavors = states.flavors
        self.numbers_of = {
            id(one): frozenset(n for n, other in enumerate(flavors) if other is one)
            for one in flavors
        }
        self._any_flavor = frozenset(range(len(flavors)))
        self._wall = frozenset([states.wall_flavor])
        cls = survey.particle_class
        self.dice = DicePatch(cls)
        self._class = _settling_flavors(cls) if uses_is else cls
        side = 2 * FARTHEST + 1
        self._window = trial_grid(
            survey.simulator, side, side, lambda: make(self._class, states.all[0])
        )
        self._slots = [
            Slot(self, dx * stride + dy, self._window.particles[FARTHEST + dx][FARTHEST + dy])
            for dx, dy in dict.fromkeys([(0, 0), *survey.offsets.values()])
        ]
        self.offsets = [slot.offset for slot in self._slots]
        self._steps: list[Step] = []

    def note(self, step: Step) -> None:
        if self._steps and self._steps[-1].question == step.question:
            self._steps[-1] = step
        elif len(self._steps) < MOST_STEPS:
            self._steps.append(step)
        else:
            raise Unfaithful(f"one turn asks more than {MOST_STEPS} questions")

    def _decide(self, part: int, whole: int) -> bool:
        last = self._steps[-1] if self._steps else None
        if last and last.question[0] == DICE and last.answers[1] - last.answers[0] >= NARROWEST:
            salt, (low, high) = last.question[1], last.answers
        else:
            salt = sum(step.question[0] == DICE for step in self._steps)
            low, high = 0, ROLL_END
        cut = low + (high - low) * part // whole
        yes = self._roll(salt) < cut
        self.note(Step((DICE, salt), (low, cut) if yes else (cut, high)))
        return yes

    def watch(
        self, cells: list[int], roll: Callable[[int], int]
    ) -> tuple[list[Step], tuple[Write, ...]]:
        """Run `action` on these cells, the particle's own first. Nothing in the grid changes."""
        self._roll = roll
        try:
            self._run(cells)
            writes = [write for slot in self._slots if (write := self._write(slot))]
        except Unfaithful:
            raise
        except Exception:
            pass
        else:
            return self._steps, tuple(writes)
        # Watching may have been the cause. If not, this raises the rule's own error.
        self._run(cells, watched=False)
        raise Unfaithful("a rule uses its particles in a way that Turbo cannot follow")

    def _run(self, cells: list[int], watched: bool = True) -> None:
        self._steps = []
        for slot, cell in zip(self._slots, cells, strict=True):
            slot.cell, slot.could_be, slot.lifespan_is_known = cell, self._any_flavor, False
            state = (slot.flavor, slot.lifespan) if watched else self.states[cell]
            slot.particle.flavor, slot.particle.lifespan = state
        me = self._slots[0]
        me.could_be = frozenset([me.cell & FLAVOR_MASK])
        me.particle.flavor = self.states[me.cell][0]
        if watched:
            self._answers: list[bool] = []
        replay = iter(self._answers)
        with self.dice.applied(self._decide_and_keep if watched else lambda *_: next(replay, True)):
            me.particle.action(self._window.get_neighbors(FARTHEST, FARTHEST))

    def _decide_and_keep(self, part: int, whole: int) -> bool:
        self._answers.append(self._decide(part, whole))
        return self._answers[-1]

    def _write(self, slot: Slot) -> Write | None:
        require_plain(slot.particle, self._class)
        flavor = object.__getattribute__(slot.particle, "flavor")
        lifespan = slot.particle.lifespan
        source = lifespan.slot if type(lifespan) is LazyLifespan else None
        is_copy = source and (
            flavor is source.flavor or source.could_be <= self.numbers_of.get(id(flavor), set())
        )
        if is_copy and source is slot:
            return None
        if slot.is_one_of(self._wall):
            if (settled(flavor), settled(lifespan)) == self.states[slot.cell]:
                return None
            raise Unfaithful("a rule changes the barrier that lies off the grid")
        if source and is_copy and not source.is_one_of(self._wall):
            return slot.offset, source.offset, -1, 0
        return slot.offset, 0, 0, self.states.cell((settled(flavor), settled(lifespan)))
