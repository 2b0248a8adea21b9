"""Searching for a small edit or two that make code pass. Counts bound it, so it repeats."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from enum import EnumType
from itertools import chain, islice

from sandlab.checker import edits, model_edits, slips
from sandlab.checker.draft import Draft, Effect, Unit
from sandlab.checker.edits import Edit
from sandlab.checker.stand_ins import model_source
from sandlab.checker.trial import Finding, Trial
from sandlab.program.cells import Cell
from sandlab.program.statements import Function
from sandlab.support.faults import Status

MOST_STEPS = 250_000  # lines and calls, over all the edits: about half a second
STEPS_AN_EDIT = 150  # what making one costs, counted as steps
PAIR_STEPS = 80_000  # more, for two edits together
MOST_FIRSTS = 4  # of a pair
MOST_PROOFS = 40
MOST_NODES = 3_000  # in a definition
OPPOSITES = {"min": ["max"], "max": ["min"], "any": ["all"], "all": ["any"]}

# Checks an edited cell afresh, on all the cases.
Recheck = Callable[[Cell], Finding | None]
Candidate = tuple[Unit, Edit]


class MendSearch:
    def __init__(
        self, cell: Cell, trial: Trial, finding: Finding, cleared: set[str], recheck: Recheck
    ) -> None:
        """`cleared` are the parts that have passed, which are left alone."""
        self._trial, self._finding, self._recheck = trial, finding, recheck
        self._draft = draft = Draft(cell, trial, finding)
        self._cases = [finding.comparison] if finding.comparison else []
        self._tree = cell.tree
        self._proofs = self._tried = self._budget = 0
        self._model = ast.parse(trial.setting.track.task(trial.setting.task).answer)
        self._borrowed: dict[ast.stmt, list[Edit]] = {}
        self._vocabulary = {slips.name_of(node) for node in ast.walk(self._model)}
        self._before = draft.effect([], self._cases, in_full=True) if self._cases else None
        draft.allow_about_as_much_again()
        self.lines_run = draft.lines_run() | {finding.fault.number or 0}
        self.units = self._suspects([unit for unit in draft.units() if not unit.is_among(cleared)])

    def _suspects(self, units: list[Unit]) -> list[Unit]:
        """What ran, the part itself, and the tables and constants that those read."""
        setting = self._trial.setting
        parts = {setting.part} if self._cases else set(setting.track.task(setting.task).parts)
        ran = [u for u in units if self.lines_run.intersection(u.lines) or u.parts & parts]
        read = {slips.name_of(node) for unit in ran for node in ast.walk(unit.node)} - {""}
        read.update(re.findall(r"\w+", self._finding.fault.code))  # The case may read one itself.
        data = [u for u in units if not isinstance(u.node, Function) and u.parts - {u.owner} & read]
        self.lines_run.update(
            n for u in ran + data if not isinstance(u.node, Function) for n in u.lines
        )
        # A function that was called with the wrong arguments never got as far as a line.
        said = str(self._finding.error) if isinstance(self._finding.error, TypeError) else ""
        refused = [u for u in units if f"{getattr(u.node, 'name', ' ')}()" in said]
        suspects = dict.fromkeys(ran + data + refused)
        return [unit for unit in suspects if len(list(ast.walk(unit.node))) < MOST_NODES]

    def slips(self) -> Iterator[tuple[Unit, Edit | str]]:
        track = self._trial.setting.track
        model = ast.parse(model_source(track, None).text)
        should_return = {
            unit: slips.value_is_wanted(getattr(unit.node, "name", ""), self._tree, model)
            for unit in self.units
        }
        for slip in [*slips.SLIPS, *getattr(track.checks, "SLIPS", [])]:
            for unit in self.units:
                known = track.method_names, self._vocabulary, self._trial.yours, should_return[unit]
                suspect = slips.Suspect(unit.node, self._finding, *known, self._tree.body)
                if isinstance(unit.node, Function) or slip in slips.SLIPS:
                    yield from ((unit, found) for found in slip(suspect))

    def helps(self, unit: Unit, slip: Edit) -> bool:
        """Mending it must put the failing case right or, if it is certain, get somewhere new."""
        if not (self._cases or slip.is_certain):
            return False
        before, failed = self._before or self._rechecked(), self._cases[-1:]
        with slip.applied():
            after = self._draft.effect([unit], failed, True) if failed else self._rechecked()
        got_past = before.crashed_at not in (None, after.crashed_at)
        is_new = after != before and (after.crashed_at is None or got_past)
        if slip.is_certain:
            return after.passes or is_new
        return after.passes and not self._breaks_another_case(slip)

    def _breaks_another_case(self, slip: Edit) -> bool:
        with slip.applied():
            finding = self._recheck(self._draft.edited_cell())
        case = finding and finding.comparison
        return bool(case and self._draft.effect([], [case]).passes)

    def _rechecked(self) -> Effect:
        finding = self._recheck(self._draft.edited_cell())
        if finding is None:
            return Effect(True)
        fault = finding.fault
        crashed_at = None if fault.status == Status.FAILED else fault.number or 0
        return Effect(False, (fault.found, fault.figures), crashed_at)

    def mends(self, unit: Unit, edit: Edit, *also_edited: Unit) -> bool:
        """First on the cases that have failed so far, which is quick. Then on all of them."""
        self._trial.beat()
        with edit.applied():
            if self._proofs >= MOST_PROOFS:
                return False
            if self._cases and not self._draft.effect([unit, *also_edited], self._cases).passes:
                return False
            self._proofs += 1
            finding = self._recheck(self._draft.edited_cell())
        if finding and finding.comparison and self._cases:
            self._cases.insert(0, finding.comparison)
        if finding and finding.fault.stops_work:  # That took as long as many proofs.
            self._proofs += MOST_PROOFS // 2
        return finding is None

    def first_mend(self) -> Edit | None:
        # An endless loop has kept the learner waiting already.
        self._budget = MOST_STEPS // 2 if self._finding.fault.stops_work else MOST_STEPS
        return next(
            (e for unit, e in self._afforded(self._candidates()) if self.mends(unit, e)), None
        )

    def is_borrowed(self, edit: Edit) -> bool:
        """A whole line of the model's can make up for slips on other lines."""
        return any(edit is one for found in self._borrowed.values() for one in found)

    def first_pair(self) -> list[Edit]:
        """One token that puts the failing case right, and another for the rest."""
        if not self._cases or self._finding.fault.stops_work:
            return []
        self._budget, self._proofs = self._spent() + PAIR_STEPS, MOST_PROOFS - 3 * MOST_FIRSTS
        tokens = [(unit, edit) for unit in self.units for edit in self._tokens(unit.node)]
        ran = [one for one in tokens if one[1].line in self.lines_run]
        firsts = (one for one in self._afforded(ran) if self._puts_the_case_right(*one))
        for unit, first in islice(firsts, MOST_FIRSTS):
            others = (one for one in tokens if one[1].changes[0][0] is not first.changes[0][0])
            with first.applied():
                for other, second in self._afforded(others):
                    if self.mends(other, second, unit):
                        return [first, second]
        return []

    def _puts_the_case_right(self, unit: Unit, edit: Edit) -> bool:
        with edit.applied():
            if not self._draft.effect([unit], self._cases[-1:]).passes:
                return False
        self._proofs += 1
        return not self._breaks_another_case(edit)

    def _afforded(self, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
        for candidate in candidates:
            if self._spent() > self._budget or self._proofs >= MOST_PROOFS:
                return
            self._tried += 1
            yield candidate

    def _spent(self) -> int:
        return self._draft.steps.steps + self._draft.steps.calls + self._tried * STEPS_AN_EDIT

    def _candidates(self) -> Iterator[Candidate]:
        """The likeliest kinds of edit first, and of each kind, those on lines that ran."""
        crashed_at = self._finding.fault.number
        kinds = [
            self._fillings,
            self._tokens,
            self._structure,
            self._other_tokens,
            self._from_the_model,
        ]
        if self._finding.fault.stops_work:  # In an endless loop, look first at what counts.
            kinds = [self._counting_lines, self._new_counters, *kinds]
        for kind in kinds:
            found = [(unit, edit) for unit in self.units for edit in kind(unit.node)]
            found.sort(key=lambda c: (c[1].line != crashed_at, c[1].line not in self.lines_run))
            if self._cases or not crashed_at:
                yield from found
            else:  # With no case to try them on quickly, only a few can be afforded.
                yield from (one for one in found if one[1].line == crashed_at)

    def _indents(self, tree: ast.stmt) -> Iterator[Edit]:
        for node in ast.walk(tree):
            yield from edits.indent_edits(node)
            yield from edits.branch_edits(node)

    def _counting_lines(self, tree: ast.stmt) -> Iterator[Edit]:
        """Edits where a name is set that a `while` tests."""
        tests = [slot.node.test for slot in edits.slots(tree, ast.While)]
        tested = {slips.name_of(node) for test in tests for node in ast.walk(test)}
        names = [slot.node for slot in edits.slots(tree, ast.Name)]
        lines = {n.lineno for n in names if n.id in tested and isinstance(n.ctx, ast.Store)}
        for edit in chain(self._indents(tree), self._tokens(tree)):
            if edit.line in lines and edit.line > min(test.lineno for test in tests):
                yield edit

    def _new_counters(self, tree: ast.stmt) -> Iterator[Edit]:
        for slot in edits.slots(tree, ast.While):
            yield from edits.counter_edits(slot.node)

    def _fillings(self, tree: ast.stmt) -> Iterator[Edit]:
        """For a `pass`, a `...` or an `if True`, which holds the place of something."""
        gaps = [slot for slot in edits.slots(tree) if edits.is_placeholder(slot)]
        for slot in (slot for slot in gaps if slot.field == "test"):
            yield from (slot.edit(edits.expression(n)) for n in model_edits.local_names(tree))
        lines = {slot.node.lineno for slot in gaps}
        for edit in self._from_the_model(tree) if gaps else ():
            if edit.line in lines and not edit.adds_a_line:
                yield edit

    def _tokens(self, tree: ast.stmt) -> Iterator[Edit]:
        relatives = self._relatives(tree)
        for node in sorted(ast.walk(tree), key=lambda node: isinstance(node, ast.Constant)):
            if not hasattr(node, "ctx") or slips.name_of(node).isupper():
                yield from edits.token_edits(node, relatives, edits.OPERATORS)

    def _structure(self, tree: ast.stmt) -> Iterator[Edit]:
        yield from self._indents(tree)
        for slot in edits.slots(tree):
            yield from edits.expression_edits(slot)
        for node in ast.walk(tree):
            yield from edits.line_edits(node)

    def _other_tokens(self, tree: ast.stmt) -> Iterator[Edit]:
        relatives = self._relatives(tree)
        for node in ast.walk(tree):
            if not isinstance(node, ast.Constant) and not slips.name_of(node).isupper():
                yield from edits.token_edits(node, relatives, edits.RARER_OPERATORS)
        chances = [float(chance) for case in self._cases[-1:] for chance in case.expected.values()]
        yield from model_edits.constant_edits(tree, self._model, chances)

    def _from_the_model(self, tree: ast.stmt) -> Iterator[Edit]:
        if tree not in self._borrowed:
            sources = self._model, tree  # They may have it right somewhere else.
            self._borrowed[tree] = [e for s in sources for e in model_edits.model_edits(tree, s)]
        yield from self._borrowed[tree]

    def _relatives(self, tree: ast.stmt) -> dict[str, list[str]]:
        """For each name, those that could have been meant in its place."""
        names = self._trial.yours.names()
        enums = [v for v in (self._trial.yours.space | names).values() if isinstance(v, EnumType)]
        nodes = list(chain(ast.walk(tree), ast.walk(self._model)))
        called = {slips.name_of(node.func) for node in nodes if isinstance(node, ast.Call)}
        attributes = {n.attr for n in nodes if isinstance(n, ast.Attribute) and n.attr.islower()}
        families = [
            *(list(enum.__members__) for enum in enums),
            sorted(name for name, value in names.items() if isinstance(value, int)),
            model_edits.local_names(tree),
            sorted(attributes & called),
            sorted(attributes - called),
        ]
        relatives = {name: list(others) for name, others in OPPOSITES.items()}
        for family in families:
            for name in family:
                relatives.setdefault(name, []).extend(one for one in family if one != name)
        if missing := getattr(self._finding.error, "name", None):  # It could be meant for anything.
            relatives[missing] = [name for family in families for name in family]
        return relatives
