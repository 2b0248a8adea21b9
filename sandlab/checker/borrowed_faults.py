"""A rewritten method may still use a wrong table or helper of the version that it replaces."""

import ast
from collections.abc import Sequence

from sandlab.checker.verdicts import Verdict
from sandlab.program.cells import Cell, parts_written
from sandlab.support.faults import Fault


def with_its_origin(
    verdict: Verdict, cell: Cell, replaced: list[tuple[int, Fault | None]], cells: Sequence[Cell]
) -> Verdict:
    """`replaced` has the task and the fault of each wrong method that this cell writes again."""
    if (fault := verdict.fault) is None:
        return verdict
    alike = {task for task, old in replaced if old and _symptom(old) == _symptom(fault)}
    used = {node.id for node in ast.walk(cell.tree) if isinstance(node, ast.Name)}
    for origin in (one for one in cells if one.task in alike and not one.syntax_fault()):
        classes = {node.name for node in origin.tree.body if isinstance(node, ast.ClassDef)}
        if borrowed := used & parts_written(origin) - classes - parts_written(cell):
            advice = (
                f"This cell uses `{min(borrowed)}` from task {origin.task}, which goes wrong in "
                "just this way. Mend that task first."
            )
            return verdict._replace(fault=fault._replace(advice=advice, mend="", number=None))
    return verdict


def _symptom(fault: Fault) -> tuple[object, ...]:
    return fault.tried, fault.code, fault.found, list(fault.figures)
