"""Checking an optional cell. It has no right answer, so it must only survive a smoke test."""

import ast
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial

from sandlab.checker import limits, model_guard, slips
from sandlab.checker.edits import Edit
from sandlab.checker.explain import clash_fault
from sandlab.checker.loader import Loader
from sandlab.checker.steps import Result, step_name
from sandlab.checker.track import Track
from sandlab.checker.trial import Finding
from sandlab.program.cells import Cell
from sandlab.program.statements import Function
from sandlab.support.errors import Complaint, annotations_of, crash_fault, is_dangerous
from sandlab.support.faults import Fault, Status
from sandlab.support.step_limit import placing_loops

MOST_SLIPS = 4
USES_THE_MODEL = (
    "This runs sandlab's own finished code, in place of yours. Your classes are here already: "
    "take out the import from `sandlab`."
)


def try_out(loader: Loader, cell: Cell, stand_ins: Collection[str]) -> Result:
    """A slip is told if the cell passes once it is mended, or if it is one whatever was meant."""
    result = _smoke_tested(loader, cell, stand_ins)
    fault = result.fault
    if fault and fault.stops_work:
        return result
    tree = ast.parse("\n".join(cell.lines))
    edits = _slips(loader, tree, stand_ins, fault)
    evident = list({edit.says: 0 for edit in edits if edit.is_evident})[:MOST_SLIPS]
    if fault is None:
        return result._replace(notes=[*result.notes[:1], *evident, *result.notes[1:]])
    if fault.status != Status.FAILED or fault.number:
        is_here = fault.place.startswith(f"{cell.label},")
        says = (edit.says for edit in edits if edit.is_evident and edit.line == fault.number)
        return result._replace(
            fault=fault._replace(advice=fault.advice or next(says, "") * is_here)
        )
    trials = [[edit] for edit in edits[:MOST_SLIPS]]
    if len(certain := [edit for edit in edits if edit.is_certain]) > 1:
        trials.append(certain)
    for together in trials:
        loader.steps.still_working()
        with ExitStack() as undo:
            for edit in together:
                undo.enter_context(edit.applied())
            mended = replace(cell, text=f"{cell.text.splitlines()[0]}\n{ast.unparse(tree)}")
        cells = [mended if other == cell else other for other in loader.cells]
        aside = Loader(loader.track, cells, loader.steps.aside())
        if not _smoke_tested(aside, mended, stand_ins, is_brief=True).fault:
            advice = "\n".join(edit.says for edit in together)
            return result._replace(fault=fault._replace(advice=advice, number=together[0].line))
    return result._replace(fault=fault._replace(advice="\n".join([*evident, fault.advice]).strip()))


def _slips(
    loader: Loader, tree: ast.Module, stand_ins: Collection[str], fault: Fault | None
) -> list[Edit]:
    track, finding = loader.track, Finding(fault or Fault(Status.PASSED))
    kinds = [*slips.SLIPS, *getattr(track.checks, "SLIPS", [])]
    functions = [node for node in ast.walk(tree) if isinstance(node, Function)]
    undecorated = Edit(0, [(function, "decorator_list", []) for function in functions])
    with loader.at(track.required[-1].number, stand_ins) as first, undecorated.applied():
        suspects = [
            slips.Suspect(node, finding, track.method_names, set(), first, False, tree.body)
            for node in functions
        ]
        found = [slip for kind in kinds for one in suspects for slip in kind(one)]
    plain = _plain_variables(tree)
    edits = (slip for slip in found if isinstance(slip, Edit))
    return [edit for edit in edits if edit.is_evident or edit.line not in plain]


def _plain_variables(tree: ast.AST) -> set[int]:
    """The lines that set one. As a new attribute, any of them would count as a change."""
    nodes = list(ast.walk(tree))
    mentioned = {getattr(node, "attr", None) for node in nodes}
    mentioned |= {node.value for node in nodes if isinstance(node, ast.Constant)}
    stored = (n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store))
    return {name.lineno for name in stored if name.id not in mentioned}


def smoke_step(track: Track, cells: Sequence[Cell], cell: Cell) -> str:
    return step_name(cells, track.tasks[-1].number, f"smoke test of {cell.label}")


def _smoke_tested(
    loader: Loader, cell: Cell, stand_ins: Collection[str], is_brief: bool = False
) -> Result:
    """If it `is_brief`, the test may give up sooner on a cell that has not passed yet."""
    track = loader.track
    smoke_test = track.checks.SMOKE_TESTS[cell.task]
    with loader.at(track.required[-1].number, stand_ins) as first:
        try:
            program = loader.second_module(first)
            source = loader.optional_source
            faults = [clash_fault(*c, cell) for c in source.clashes if cell in (c.earlier, c.later)]
            faults += [problem.fault for problem in program.problems if problem.origin[0] == cell]
            notes = [
                f"Your cell for {problem.origin[0].label} does not load. {problem.fault.found}"
                for problem in program.problems
                if problem.origin[0] != cell
            ]
            if faults:
                return Result(faults[0], notes)
            work = partial(loader.limited, partial(smoke_test, program, cell, is_brief))
            return Result(None, [placing_loops(work, 10 * limits.CALL_STEPS), *notes])
        except model_guard.UsedModel as error:
            where = crash_fault(error)
            return Result(where._replace(status=Status.FAILED, found=USES_THE_MODEL))
        except Complaint as complaint:
            return Result(Fault(Status.FAILED, found=str(complaint), **annotations_of(complaint)))
        except BaseException as error:
            fault = crash_fault(error)._replace(**annotations_of(error))
            return Result(fault._replace(stops_work=is_dangerous(error)))
