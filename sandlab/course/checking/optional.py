"""An optional cell has no right answer. It passes if it loads, and survives a trial run."""

from collections.abc import Collection

from sandlab.course.cells import Cell
from sandlab.course.checking import limits
from sandlab.course.checking.explain import clash_fault
from sandlab.course.checking.loader import Loader
from sandlab.course.checking.steps import Result
from sandlab.course.program import is_dangerous
from sandlab.course.second_module import load_second, second_program
from sandlab.course.verdicts import Fault, Status, crash_fault
from sandlab.crashes import Complaint
from sandlab.guard import guarded


def try_out(loader: Loader, cell: Cell, stand_ins: Collection[str]) -> Result:
    track = loader.track
    trial = track.checks.TRIALS[cell.task]
    with loader.at(track.required[-1].number, stand_ins) as first:
        try:
            with guarded(limits.STATEMENT_SECONDS):
                program = second_program(first)
            source = load_second(program, loader.cells, loader.run)
            faults = [clash_fault(*c) for c in source.clashes if cell in (c.earlier, c.later)]
            faults += [problem.fault for problem in program.problems if problem.origin[0] == cell]
            notes = [
                f"Your cell for {problem.origin[0].label} does not load. {problem.fault.found}"
                for problem in program.problems
                if problem.origin[0] != cell
            ]
            if faults:
                return Result(faults[0], notes)
            with guarded(limits.STATEMENT_SECONDS):
                return Result(None, [trial(program, cell), *notes])
        except Complaint as complaint:
            return Result(Fault(Status.FAILED, found=str(complaint)))
        except BaseException as error:
            fault = crash_fault(limits.real_cause(error))
            tried = "\n".join(getattr(error, "__notes__", []))
            return Result(fault._replace(tried=tried, stops_work=is_dangerous(error)))
