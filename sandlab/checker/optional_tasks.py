"""Checking an optional cell. It has no right answer, so it must only survive a smoke test."""

from collections.abc import Collection
from functools import partial

from sandlab.checker import limits
from sandlab.checker.explain import clash_fault
from sandlab.checker.loader import Loader
from sandlab.checker.second_module import second_source
from sandlab.checker.steps import Result
from sandlab.program.cells import Cell
from sandlab.support.errors import Complaint, crash_fault, is_dangerous
from sandlab.support.faults import Fault, Status
from sandlab.support.step_limit import placing_loops


def try_out(loader: Loader, cell: Cell, stand_ins: Collection[str]) -> Result:
    track = loader.track
    smoke_test = track.checks.SMOKE_TESTS[cell.task]
    with loader.at(track.required[-1].number, stand_ins) as first:
        try:
            program = loader.second_module(first)
            source = second_source(track, loader.cells)
            faults = [clash_fault(*c) for c in source.clashes if cell in (c.earlier, c.later)]
            faults += [problem.fault for problem in program.problems if problem.origin[0] == cell]
            notes = [
                f"Your cell for {problem.origin[0].label} does not load. {problem.fault.found}"
                for problem in program.problems
                if problem.origin[0] != cell
            ]
            if faults:
                return Result(faults[0], notes)
            work = partial(loader.limited, partial(smoke_test, program, cell))
            return Result(None, [placing_loops(work, 10 * limits.CALL_STEPS), *notes])
        except Complaint as complaint:
            return Result(Fault(Status.FAILED, found=str(complaint)))
        except BaseException as error:
            fault = crash_fault(error)
            tried = "\n".join(getattr(error, "__notes__", []))
            return Result(fault._replace(tried=tried, stops_work=is_dangerous(error)))
