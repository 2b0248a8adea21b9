"""Advice on a fault. Each piece of it is given only when a run has shown it to be true."""

import ast

from sandlab.checker.edits import Edit
from sandlab.checker.mends import MendSearch, Recheck
from sandlab.checker.trial import Finding, Trial
from sandlab.program.cells import Cell, is_blank
from sandlab.support import errors
from sandlab.support.faults import Fault

MAY_BE_ELSEWHERE = "If that line is already as you meant it, the slip may be on another."


def advised(
    cell: Cell, trial: Trial, finding: Finding, cleared: set[str], recheck: Recheck
) -> Fault:
    fault = finding.fault
    search = MendSearch(cell, trial, finding, cleared, recheck)
    found = list(search.slips())
    slips = [(unit, slip) for unit, slip in found if isinstance(slip, Edit)]
    mend = next((edit for unit, edit in slips if search.mends(unit, edit)), None)
    mend = mend or search.first_mend()
    # A slip that is not the whole cause is told only where nothing else has been shown to be.
    near = (
        one for one in slips if mend is None or (one[1].is_certain and one[1].line == mend.line)
    )
    slip = mend if mend and mend.says else next((e for u, e in near if search.helps(u, e)), None)
    slip = slip or _blank_left(search, mend)

    unproved = [text for _, text in found if isinstance(text, str) and not mend]
    advice, *more = list(filter(None, [fault.advice, slip and slip.says])) or unproved[:1] or [""]
    enough, line = _what_is_enough(cell, trial, search, mend, bool(fault.advice))
    number = line or (slip.line if slip else fault.number)
    return fault._replace(advice=advice, mend="\n".join([*more, *enough]), number=number)


def _what_is_enough(
    cell: Cell, trial: Trial, search: MendSearch, mend: Edit | None, is_explained: bool
) -> tuple[list[str], int | None]:
    """Sentences on it, and the line if changing one line is enough."""
    if mend and not (search.is_borrowed(mend) and _is_a_whole_line(cell, mend)):
        return [_enough(cell, trial, mend)], mend.line
    if mend is None and is_explained:
        return [], None
    lines = sorted({edit.line for edit in search.first_pair()})
    if len(lines) == 1:
        return [_both_enough(trial, lines, None)], lines[0]
    if mend is None:
        return [_both_enough(trial, lines, None)] if lines else [], None
    if lines and mend.line not in lines:
        return [_both_enough(trial, lines, mend)], mend.line
    return [_enough(cell, trial, mend), MAY_BE_ELSEWHERE], mend.line


def _is_a_whole_line(cell: Cell, mend: Edit) -> bool:
    """In place of one of the learner's, and not of a gap."""
    is_a_gap = cell.lines[mend.line - 1].strip() in ("pass", "...")
    parent, field, _ = mend.changes[0]
    is_whole = field in ("body", "orelse") or isinstance(parent, ast.Return)
    return is_whole and not (mend.adds_a_line or is_a_gap)


def _goal(trial: Trial) -> str:
    part = trial.setting.part
    return f"`{part.rpartition('.')[2]}`" if part in trial.setting.track.introduced else "this task"


def _both_enough(trial: Trial, lines: list[int], mend: Edit | None) -> str:
    where = f"lines {lines[0]} and {lines[1]}" if lines[1:] else f"line {lines[0]}"
    enough = f"Two small changes, at {where}, are enough for {_goal(trial)} to pass."
    return f"{enough} So is a larger one at line {mend.line}." if mend else enough


def _enough(cell: Cell, trial: Trial, mend: Edit) -> str:
    lines = [] if mend.adds_a_line else mend.lines_changed()
    if len(lines) > 1:
        where = f"to lines {lines[0]} and" if len(lines) == 2 else f"within lines {lines[0]} to"
        return f"A change {where} {lines[-1]} is enough for {_goal(trial)} to pass."
    change = f"One more line {mend.adds_a_line}" if mend.adds_a_line else "One small change at"
    code = errors.clipped(cell.lines[mend.line - 1].strip()).replace("`", "'")
    enough = f"{change} line {mend.line} is enough for {_goal(trial)} to pass."
    quoting = f"Line {mend.line} is:" if mend.adds_a_line else "As it stands, that line is:"
    return f"{enough} {quoting} `{code}`"


def _blank_left(search: MendSearch, mend: Edit | None) -> Edit | None:
    """A `...` that the failing case came to, unless the mend is somewhere else."""
    lines = {mend.line} if mend else search.lines_run
    for node in (node for unit in search.units for node in ast.walk(unit.node)):
        if isinstance(node, ast.Constant) and is_blank(node) and node.lineno in lines:
            return Edit(node.lineno, [], f"Line {node.lineno} still has a `...`.")
    return None
