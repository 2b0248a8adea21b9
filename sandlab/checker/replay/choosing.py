"""Which steps of a long run a replay shows."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

from sandlab.checker.replay.tracing import Call, LineTracer, Moment

MOST_STEPS = 150
FEW_STEPS = 60  # past this, a call that goes just as an earlier one did is stepped over
LAST_STEPS = 12  # are always shown, if the run came to an end
LOOPING_STEPS = 50  # are shown of a run that did not, from where it begins to repeat itself
CONSTRUCTORS = ("__init__", "__new__", "__post_init__")


class Selection(NamedTuple):
    """Of a run's moments, by their numbers."""

    shown: set[int]
    stepped_over: set[int]  # These count as part of the line that called them.


def select_for_case(run: LineTracer) -> Selection:
    moments = run.moments
    numbers = range(run.start, len(moments)) or range(len(moments))
    calls = [list(steps) for _, steps in groupby(numbers, lambda n: moments[n].call.root)]
    calls = calls[-1:] if run.error or run.was_stopped else _last_calls(calls, moments)
    wanted = [number for steps in calls for number in steps]
    ways = _ways([moments[number] for number in wanted] if len(wanted) > FEW_STEPS else [])
    firsts = {way: call for call, way in reversed(ways.items())}
    return select(run, wanted, lambda c: c in ways and firsts[ways[c]] is not c, MOST_STEPS)


def _last_calls(calls: list[list[int]], moments: Sequence[Moment]) -> list[list[int]]:
    """As many as fit. Making objects is only set-up, unless the case does nothing else."""
    kept: list[list[int]] = []
    seen = set()
    for steps in reversed(calls):
        code = moments[steps[0]].call.code
        if code.co_name not in CONSTRUCTORS:
            if code in seen and sum(map(len, kept)) + len(steps) > MOST_STEPS:
                break
            seen.add(code)
            kept.append(steps)
    return kept[::-1] or calls


def select(
    run: LineTracer, wanted: Sequence[int], is_dull: Callable[[Call], bool], most: int
) -> Selection:
    """At most `most` of the wanted moments. A dull call is stepped over, if it came back."""
    over = set()
    hidden: dict[Call | None, bool] = {None: False}
    previous = None
    for number in wanted:
        call = run.moments[number].call
        if call not in hidden:
            can_hide = call.caller is not None and call.has_returned
            hidden[call] = can_hide and (hidden[call.caller] or is_dull(call))
        if hidden[call] or hidden[previous]:  # The moment of coming back goes with the call.
            over.add(number)
        previous = call
    numbers = [number for number in wanted if number not in over]
    rounds = _rounds(numbers, run.moments)
    last = numbers[-LAST_STEPS:]
    if run.was_stopped and numbers:
        last_new = max(number for number in numbers if rounds[number] == 1)
        last = numbers[numbers.index(last_new) :][:LOOPING_STEPS]
    earlier = {number: rounds[number] for number in numbers if number < last[0]}
    return Selection({*_thinned(earlier, most - len(last)), *last}, over)


def _rounds(numbers: Sequence[int], moments: Sequence[Moment]) -> dict[int, int]:
    """For each moment, how often its line has run by then, in calls that went the same way."""
    ways = _ways([moments[number] for number in numbers])
    seen: Counter[Hashable] = Counter()
    rounds = {}
    for number in numbers:
        call, line = moments[number]
        seen[ways[call], line] += 1
        rounds[number] = seen[ways[call], line]
    return rounds


def _thinned(rounds: dict[int, int], most: int) -> list[int]:
    """The first rounds of each line, as many as fit."""
    if len(rounds) <= most:
        return list(rounds)
    limit = max(1, sorted(rounds.values())[most] - 1)
    return [number for number in rounds if rounds[number] <= limit][:most]


def _ways(moments: Sequence[Moment]) -> dict[Call, Hashable]:
    """For each call, the lines that it ran, and those of the calls that it made."""
    lines: dict[Call, set[Hashable]] = {}
    for call, line in moments:
        lines.setdefault(call, set()).add((id(call.code), line))
    for call in reversed(lines):
        if call.caller in lines:
            lines[call.caller] |= lines[call]
    return {call: (id(call.code), frozenset(ran)) for call, ran in lines.items()}
