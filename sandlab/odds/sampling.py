"""Judging a sample, for dice that cannot be followed branch by branch."""

import math
from collections import Counter
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

# By Chernoff's bound a fair count strays this far with odds under e ** -36, or 2.4e-16. A check
# makes fewer than four million such comparisons, so it errs less than once in a billion.
PROOF = 36


def surprise(count: int, runs: int, chance: float, slack: float = 0) -> float:
    """Minus the log of a bound on getting `count`, if the true odds are `chance` ± `slack`."""
    seen = count / runs
    nearest = min(max(seen, chance - slack), chance + slack)
    total = 0.0
    for got, due in ((seen, nearest), (1 - seen, 1 - nearest)):
        if got > 0:
            total += got * math.log(got / due) if due > 0 else math.inf
    return runs * total


def worst_surprise(counts: Counter[Any], odds: Mapping[Any, Fraction], slack: float = 0) -> float:
    if not counts.keys() <= odds.keys():
        return math.inf
    runs = counts.total()
    return max(surprise(counts[key], runs, float(chance), slack) for key, chance in odds.items())


def could_be(counts: Counter[Any], odds: Mapping[Any, Fraction], slack: float = 0) -> bool:
    """False only if the counts prove that these are not the odds."""
    return worst_surprise(counts, odds, slack) < PROOF


def shares(counts: Counter[Any]) -> dict[Any, Fraction]:
    runs = counts.total()
    return {result: Fraction(count, runs) for result, count in counts.items()}
