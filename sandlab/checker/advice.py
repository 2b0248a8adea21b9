"""Advice on a fault. Each piece of it is given only when a run has shown it to be true."""

import ast

from sandlab.checker.edits import Edit
from sandlab.checker.mends import MendSearch, Recheck
from sandlab.checker.trial import Finding, Trial
from sandlab.program.cells import Cell, is_blank
from sandlab.support import errors
from sandlab.support.faults import Fault


def advised(
    cell: Cell, trial: Trial, finding: Finding, cleared: set[str], recheck: Recheck
) -> Fault:
    fault = finding.fault
    if fault.stops_work and fault.found != errors.LOOP_WENT_ON:
        return fault  # Only a loop can be run again at little cost.
    known = fault.advice
    search = MendSearch(cell, trial, finding, cleared, recheck)
    slips = list(search.slips())
    edits = [(unit, slip) for unit, slip in slips if isinstance(slip, Edit)]
    mend = next((edit for unit, edit in edits if search.mends(unit, edit)), None)
    slip = mend or next(
        (e for u, e in edits if e.is_certain and search.changes_the_case(u, e)), None
    )
    mend = mend or (None if slip else search.first_mend())
    slip = slip or _blank_left(search, mend)

    sentences = [known, slip.says if slip else ""]
    if not (known or slip or mend):
        sentences += [text for _, text in slips if isinstance(text, str)][:1]
    if mend:
        part = trial.setting.part
        goal = (
            f"`{part.rpartition('.')[2]}`"
            if part in trial.setting.track.introduced
            else "this task"
        )
        code = errors.clipped(cell.lines[mend.line - 1].strip()).replace("`", "'")
        sentences.append(
            f"One small change at line {mend.line} is enough for {goal} to pass: `{code}`"
        )
    advice, *rest = [sentence for sentence in sentences if sentence] or [""]
    if mend and not rest:
        advice, rest = "", [advice]
    pointed = mend or slip
    return fault._replace(
        advice=advice, mend="\n".join(rest), number=pointed.line if pointed else fault.number
    )


def _blank_left(search: MendSearch, mend: Edit | None) -> Edit | None:
    """A `...` that the failing case came to, unless the mend is somewhere else."""
    lines = {mend.line} if mend else search.lines_run
    for node in (node for unit in search.units for node in ast.walk(unit.node)):
        if isinstance(node, ast.Constant) and is_blank(node) and node.lineno in lines:
            return Edit(node.lineno, [], f"Line {node.lineno} still has a `...`.")
    return None
