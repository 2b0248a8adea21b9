"""Learning all that a world can ever do: its states, their colors, its brushes and its rules."""

import time
from collections.abc import Callable
from typing import Any, NoReturn

from sandlab.odds.seeding import seeded
from sandlab.sand import adapter
from sandlab.sand.sandbox.flavors import color_blind_colors, own_color
from sandlab.sand.share import refusals
from sandlab.sand.share.brushes import Brushes, Dab
from sandlab.sand.share.cases import CaseTree, NewCase, Question
from sandlab.sand.share.states import WALL, WholeGrid, WholeStates
from sandlab.sand.share.tally import CaseTally
from sandlab.sand.share.tracer import WholeTracer
from sandlab.sand.turbo.layout import FLAVOR_MASK
from sandlab.sand.turbo.probe import require_plain
from sandlab.sand.turbo.purity import Unfaithful
from sandlab.sand.turbo.study import ROLLS_WHEN_MADE, Study
from sandlab.sand.turbo.tables import MOST_CASES, Decision, Write
from sandlab.sand.turbo.tracer import CANNOT_FOLLOW
from sandlab.support.faults import Fault, Status
from sandlab.support.objects import attributes, enum_name
from sandlab.support.pictures import Color, is_color
from sandlab.support.time_limit import TookTooLong, guarded

MOST_SECONDS = 120  # all of these are processor time
CALL_SECONDS = 2
SET_UP_SECONDS, SECONDS_A_CELL = 5, 100e-6
REAL_TRIES = 500
TOO_SLOW = f"its cases take over {MOST_SECONDS} seconds to learn"

# It is told how many cases and how many states have been met. Nothing can tell how many are left.
Progress = Callable[[int, int], None]


class LearnedWorld:
    """Raises CannotShare. The simulator is only read."""

    def __init__(self, simulator: Any, progress: Progress = lambda *_: None) -> None:
        self.cases = 0
        self.tally = CaseTally()
        # By a state's number:
        self.aged = [0, 0]
        self.colors: list[Color] = [(0, 0, 0), (0, 0, 0)]
        self.dabs: list[list[list[Dab]]] = [[], []]
        self._simulator, self._progress = simulator, progress
        self._deadline = time.process_time() + MOST_SECONDS
        self._doing: Callable[[], Fault] = lambda: Fault(Status.FAILED)
        seconds = SET_UP_SECONDS + SECONDS_A_CELL * simulator.width * simulator.height
        with (
            refusals.explaining(lambda: self._doing(), self),
            seeded(0),
            guarded(seconds) as self._allowance,
        ):
            self._set_up()
            self._allowance.seconds = CALL_SECONDS
            while not self._learn_rules():
                pass

    def _set_up(self) -> None:
        simulator = self._simulator
        first = simulator.particles[0][0]
        cls = type(first)
        if not attributes(first).keys() >= {"flavor", "lifespan"}:
            require_plain(first, cls)
        self.study = study = Study(simulator)
        # A kit makes a new particle whenever one changes flavor, to see what state it starts with.
        if study.making.rolls_dice and getattr(cls, "HAS_OWN_INIT", False):
            raise Unfaithful(ROLLS_WHEN_MADE)
        self.states = states = WholeStates(study, first)
        self.empty = states.cell_of(cls(study.empty))
        self.flavors = {
            letter: (enum_name(flavor), own_color(simulator, flavor))
            for letter, flavor in adapter.flavors_by_letter(simulator).items()
        }
        self.palette = color_blind_colors(simulator)
        self.brushes = Brushes(simulator, list(self.flavors), states, self.empty)
        self.grid = WholeGrid(simulator, cls, states, study.margin)
        self._learn_new_states()
        self.draws_its_own_way = self._draws_its_own_way()

    def _draws_its_own_way(self) -> bool:
        """Does `draw` show anything but each particle's `color`?"""
        if not callable(draw := getattr(self._simulator, "draw", None)):
            return False
        self._begin(lambda: Fault(Status.FAILED, "We called `draw`."))
        colors = dict(zip(self.states.all_cells, self.colors, strict=True))
        ours = [[colors[cell] for cell in column] for column in self.grid.inside().tolist()]
        try:
            return [[tuple(map(int, color)) for color in column] for column in draw()] != ours
        except Exception:
            return True

    def _begin(self, doing: Callable[[], Fault]) -> None:
        """`doing` describes the next call, in case it goes wrong."""
        self._allowance.renew()
        self._doing = doing
        self._progress(self.cases, len(self.states.all))
        if time.process_time() > self._deadline:
            self._give_up(TOO_SLOW)

    def _give_up(self, reason: str) -> NoReturn:
        self._doing = lambda: Fault(Status.FAILED)  # No one case is to blame.
        raise Unfaithful(reason)

    def _learn_new_states(self) -> None:
        states = self.states
        if len(self.aged) == len(states.all):
            return
        # Ageing goes first: it is quick, and shows at once if a lifespan runs on forever.
        while len(self.colors) < len(states.all):
            while len(self.aged) < len(states.all):
                particle = self._particle(len(self.aged), "decrement_lifespan")
                if self.study.probe.ages:
                    particle.decrement_lifespan()
                self.aged.append(states.cell_of(particle))
            number = len(self.colors)
            if not is_color(color := self._particle(number, "color").color()):
                raise Unfaithful("`color` does not always give three numbers from 0 to 255")
            self.colors.append((int(color[0]), int(color[1]), int(color[2])))
        self.study.require_no_side_effects()

    def _learn_brushes(self) -> None:
        """The slowest thing to learn of a state, so it waits until the rules have been accepted."""
        while (number := len(self.dabs)) < len(self.states.all):
            self._particle(number, "paint")
            self.dabs.append(self.brushes.dabs(self.states.all_cells[number]))
            self._learn_new_states()

    def _particle(self, number: int, method: str) -> Any:
        self._begin(lambda: refusals.called_on(method, self.states.all[number]))
        return self.states.particle(self.states.all_cells[number])

    def _learn_rules(self) -> bool:
        """False if a new attribute has turned up, which the earlier cases did not follow."""
        states, study, grid = self.states, self.study, self.grid
        if used := states.names & study.probe.names:
            self._give_up(f"its `tick` or `get_neighbors` looks at a particle's `{min(used)}`")
        self.tracer = tracer = WholeTracer(study.probe, states, grid.stride, study.rules)
        steps = list(zip(tracer.offsets, tracer.steps, strict=True))
        self.tree = tree = CaseTree(states, steps, grid.width, grid.height)
        self.cases, known = 0, WALL
        self.tally = CaseTally()
        while known != len(states.all):  # A new state can be a new answer to an old question.
            known = len(states.all)
            for question in tree.questions:
                while case := self._unmet(question):
                    self._learn_case(case)
                    self._learn_new_states()
                    if states.names != tracer.names:
                        return False
            self._learn_brushes()
        return states.names == tracer.names

    def _unmet(self, question: Question) -> NewCase | None:
        """This search is our own work, so the limit on one call of a rule does not apply."""
        self._allowance.renew()
        try:
            with guarded(self._deadline - time.process_time()):
                return self.tree.unmet(question)
        except TookTooLong:
            self._give_up(TOO_SLOW)
        finally:
            self._allowance.renew()

    def _learn_case(self, case: NewCase) -> None:
        self.cases += 1
        if self.cases > MOST_CASES:
            self._give_up(f"its rules have more than {MOST_CASES:,} different cases")
        cell = case.cells[0]
        if self.states[cell][0] in self.study.probe.skipped:
            return self.tree.add(cell, [], None)
        known = len(self.states.all)
        decisions, writes = self._traced(case)
        self.tree.add(cell, decisions, writes)
        states, before = self.states, dict(zip(self.tracer.offsets, case.cells, strict=True))
        changes = [(states[before[at]], states[new]) for at, _, _, new in writes if at and new]
        self.tally.add(states[cell][0], decisions, changes)
        self._chase(case, known)

    def _chase(self, case: NewCase, known: int) -> None:
        """Put each new state back into the case that made it, until that makes no more.

        A number with no end shows at once this way. Taking the cases in turn would need hours.
        """
        states = self.states
        while (fresh := states.all_cells[known:]) and states.names == self.tracer.names:
            known, by_flavor = len(states.all), {cell & FLAVOR_MASK: cell for cell in fresh}
            case = case._replace(cells=[by_flavor.get(c & FLAVOR_MASK, c) for c in case.cells])
            self._traced(case)

    def _traced(self, case: NewCase) -> tuple[list[Decision], tuple[Write, ...]]:
        self._begin(lambda: refusals.given_a_turn(self, case))
        try:
            return self.tracer.trace(case.cells, lambda salt: case.rolls.get(salt, 0))
        except Unfaithful as reason:
            # Tracing cannot tell a TypeError of its own making from the rule's.
            for _ in range(REAL_TRIES if str(reason) == CANNOT_FOLLOW else 0):
                self.tracer.run_for_real(case.cells)
            raise
        finally:
            self.study.require_no_side_effects()
