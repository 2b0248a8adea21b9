"""Checks on measuring the rightward wind, and on a `tick` that has none."""

from fractions import Fraction
from numbers import Real
from typing import Any

from sandlab.checker import Snippet, Trial, how_often, plain

from .boards import BoardTicks, Rows, text_of

# Here the order of the columns makes no difference, so the usual results have to stand.
ONE_COLUMN = ["s .", "s s . .", "s . .", "w .", "b .", "f", "f .", ". p", "p f", "f r", "p . ."]
NO_DICE = ["sss ...", "s.s ... .b.", "fbf", "ss ss .. ..", "sssss ....."]
ONLY_FLAVORS = ["p.", ".r", "fp", "pf"]
MIRRORED = [".w.", "w.", "w..", "w.w", "ww.", "fpp", "pfp.", "s. .w", "w. ..", ".w. b..", "w..."]


def _exactly(value: Any) -> str:
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    return str(Fraction(float(value)).limit_denominator(10**6)) if is_number else plain(value)


def drift(trial: Trial) -> None:
    start = "from sandlab import ParticleSimulator\nsim = ParticleSimulator.from_board_string"
    rows = ["pf", "fp", "fpp", "ppf", "pfpp", "f"]
    trial.compare(Snippet(f'{start}("{row}")\ndrift(sim)', read=_exactly) for row in rows)


def calm(trial: Trial) -> None:
    trial.compare(BoardTicks("Calm", picture) for picture in [*NO_DICE, *ONE_COLUMN])
    trial.compare(BoardTicks("Calm", picture, with_lifespans=False) for picture in ONLY_FLAVORS)
    trial.compare([BoardTicks("Calm", "s . . .", ticks=3)])
    for picture, ticks in [*((picture, 1) for picture in MIRRORED), (".w.", 2), ("w.", 2)]:
        _require_symmetry(trial, BoardTicks("Calm", picture, ticks))
    case = BoardTicks("Calm", ".w.")
    if (futures := sorted(map(text_of, _exact_odds(trial, case)))) != ["..w", ".w.", "w.."]:
        trial.fail(
            f"Its futures are `{'`, `'.join(futures)}`. Water has to go left, stay or go right.",
            tried=case.tried,
            figures=case.figures(),
        )


def _exact_odds(trial: Trial, case: BoardTicks) -> dict[Rows, Any]:
    odds = trial.chances(case, most=20_000)
    if None in odds.values():
        trial.fail(
            "Its dice can fall in too many ways to follow, so we cannot show that it is fair.",
            "A `tick` with no wind needs very few rolls of its own.",
            tried=case.tried,
            figures=case.figures(),
        )
    return odds


def _mirror(rows: Rows) -> Rows:
    return tuple(row[::-1] for row in rows)


def _require_symmetry(trial: Trial, case: BoardTicks) -> None:
    other = BoardTicks(case.name, " ".join(row[::-1] for row in case.picture.split()), case.ticks)
    here, there = _exact_odds(trial, case), _exact_odds(trial, other)
    results = [*here, *map(_mirror, there)]
    pairs = {rows: (here.get(rows, 0), there.get(_mirror(rows), 0)) for rows in results}
    rows, (one, two) = max(pairs.items(), key=lambda pair: pair[1][0] - pair[1][1])
    if one != two:
        trial.fail(
            f"`{text_of(case.before())}` becomes `{text_of(rows)}` {how_often(one)}. In a mirror, "
            f"`{text_of(other.before())}` becomes `{text_of(_mirror(rows))}` {how_often(two)}. "
            "With no wind, the two would be equal.",
            tried=f"{case.tried} Then we did the same with its mirror image.",
            figures=[
                *case.figures(("After", rows, str(one))),
                other.figures()[0]._replace(title="In a mirror"),
                other.figures(("After", _mirror(rows), str(two)))[1],
            ],
        )
