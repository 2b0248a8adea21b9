"""What went wrong, such as a difference between two sets of odds, in words and pictures."""

from fractions import Fraction
from typing import Any

from sandlab.checker.cases import Case
from sandlab.checker.measure import Measured, Odds
from sandlab.program.cells import Cell
from sandlab.support.faults import Fault, Status

TOO_SLOW = "Your code is far too slow to check. Does it sleep, or do a lot of work on every call?"


def how_often(chance: Fraction, sampled: bool = False) -> str:
    if chance in (0, 1):
        return "always" if chance else "never"
    if sampled:
        return f"about {float(chance):.1%} of the time"
    if chance.denominator > 1000:
        return f"{float(chance):.2%} of the time"
    times = "1 time" if chance.numerator == 1 else f"{chance.numerator} times"
    return f"{times} in {chance.denominator} ({_percent(chance)})"


def _percent(chance: Fraction) -> str:
    return f"{float(chance) * 100:.3g}%"


def _short(chance: Fraction, sampled: bool = False) -> str:
    if chance in (0, 1):
        return how_often(chance)
    return f"about {_percent(chance)}" if sampled or chance.denominator > 1000 else str(chance)


def difference(case: Case, expected: Odds, yours: Measured) -> Fault:
    sampled = bool(yours.runs)

    def due(result: Any) -> Fraction:
        return expected.get(result, Fraction(0))

    def got(result: Any) -> Fraction:
        return yours.odds.get(result, Fraction(0))

    if yours.takes_turns:
        return Fault(
            Status.FAILED,
            case.tried,
            case.code,
            case.figures(),
            "Each result comes as often as it should, but they follow a pattern.",
            advice="Every call needs a fresh roll of its own, not a counter.",
        )
    too_rare = max(expected, key=lambda r: (not got(r), due(r) - got(r)))
    too_common = max(yours.odds, key=lambda r: (not due(r), got(r) - due(r)))
    if len(expected) == len(yours.odds) == 1:
        figures = case.figures(("Expected", too_rare, ""), ("Yours", too_common, ""))
        found = f"Expected: {case.describe(too_rare)}.\nYours: {case.describe(too_common)}."
        return Fault(
            Status.FAILED, case.tried, case.code, figures, found * bool(case.describe(too_rare))
        )

    def odds_of(result: Any) -> str:
        return f"should be: {_short(due(result))}\nyours: {_short(got(result), sampled)}"

    def sentence(result: Any) -> str:
        should = f"Expected {how_often(due(result))}" if due(result) else "Never expected"
        does = f"does it {how_often(got(result), sampled)}" if got(result) else "never does it"
        return f"{should}, but yours {does}: {case.describe(result) or result}."

    figures = case.figures(
        ("Expected", too_rare, odds_of(too_rare)), ("Yours", too_common, odds_of(too_common))
    )
    changes = [result for result in (too_rare, too_common) if result != case.before()]
    return Fault(Status.FAILED, case.tried, case.code, figures, "\n".join(map(sentence, changes)))


def nearly_note(case: Case, expected: Odds, yours: Measured) -> str:
    result = max(expected, key=lambda r: (r != case.before(), abs(expected[r] - yours.odds[r])))
    return (
        f"Close enough, though not exact. The rule gives this {how_often(expected[result])}: "
        f"{case.describe(result) or result}. Yours gives it {how_often(yours.odds[result])}."
    )


def sampled_note(reason: str) -> str:
    return f"This verdict is sampled, not exact: your code was run many times, because {reason}."


def our_fault(detail: str) -> Fault:
    found = "This is a fault in sandlab, not in your code. Please show it to your teacher."
    return Fault(Status.BLOCKED, tried=found, code=detail)


def clash_fault(name: str, earlier: Cell, later: Cell, line: int) -> Fault:
    return Fault(
        Status.FAILED,
        found=(
            f"`{name}` means one thing in {earlier.label} and another in {later.label}. "
            f"All your cells make one program, so this would break {earlier.label}."
        ),
        place=f"{later.label}, line {line}",
        line=later.lines[line - 1].strip(),
        advice=f"Use the `{name}` from {earlier.label}, or give this one a name of its own.",
    )
