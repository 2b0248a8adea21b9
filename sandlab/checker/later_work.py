"""Can later tasks build on this one? The model's later answers are run on top of it."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import islice

from sandlab.checker.cases import Case
from sandlab.checker.stand_ins import model_program, model_to_compare_with, stand_in
from sandlab.checker.track import Task, Track
from sandlab.checker.trial import ONE_POINT, Comparison, Setting, Trial, Wrong
from sandlab.program.loading import Program

LATER_WORK = "later work"  # in place of a part's name
CASES_A_PART = 6
SAMPLED_FROM = 40  # the first cases of each list
MOST_RESULTS = 4  # A case with many is slow, and tells no more.


def later_parts(track: Track, task: Task) -> list[str]:
    """What later tasks write. None if they ignore this task's parts, or rewrite and test them."""
    others, own = track.required[task.number :], track.written_in(task)
    later = [part for other in others for part in track.written_in(other)]
    is_built_on = any(part.partition(".")[0] in other.answer for part in own for other in others)
    return list(dict.fromkeys(later)) if is_built_on and set(later).isdisjoint(own) else []


def add_later_work(program: Program, setting: Setting) -> None:
    track = setting.track
    program.space |= program.names()  # A constant may stand in a class that is about to go.
    begun = {
        part.partition(".")[0] for part, task in track.introduced.items() if task <= setting.task
    }
    later = later_parts(track, track.task(setting.task))
    if setting.with_own_later_work:
        later = [part for part in later if not program.has(part)]
    else:
        for name in track.names - begun:
            program.space.pop(name, None)
    methods = [part for part in setting.stand_ins if "." in part]
    stand_in(track, program, [*later, *methods], None, with_helpers=True)


class Sampler(Trial):
    """Goes through a part's check only to collect some of its cases."""

    def __init__(self, setting: Setting) -> None:
        yours, model = (
            model_program(setting.track, None),
            model_to_compare_with(setting.track, None),
        )
        super().__init__(setting, yours, model, beat=lambda: None)
        self.found: list[tuple[Case, Fraction, dict[str, object]]] = []

    def compare(self, cases: Iterable[Case], slack: Fraction = ONE_POINT, new: str = "") -> None:
        self.found += [(case, slack, self._replaced) for case in islice(cases, SAMPLED_FROM)]

    def sample(self) -> list[Comparison]:
        self.run()
        chosen = []
        for case, slack, replaced in self.found[:: -(-len(self.found) // CASES_A_PART) or 1]:
            with self.replacing(replaced):
                chosen.append(self.comparison(case, slack))
        return [one for one in chosen if len(one.expected) <= MOST_RESULTS]


@cache
def sample_of(track: Track, part: str) -> list[Comparison]:
    with suppress(Exception, SystemExit):  # A check that is broken says so at its own task.
        return Sampler(Setting(track, track.required[-1].number, part)).sample()
    return []


class LaterTrial(Trial):
    """Its program has the model's later parts, and runs a few of the cases of each."""

    def _check(self) -> None:
        track = self.setting.track
        for part in later_parts(track, track.task(self.setting.task)):
            for comparison in sample_of(track, part):
                with self.replacing(comparison.replaced):
                    finding = self.judge(comparison)
                if finding:
                    tried = (
                        f"Later tasks cannot be built on this yet. We added our own `{part}` "
                        f"to your code, and it went wrong.\n{finding.fault.tried}"
                    )
                    raise Wrong(finding._replace(fault=finding.fault._replace(tried=tried)))
