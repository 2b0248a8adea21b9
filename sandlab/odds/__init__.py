"""Exact odds: run a function down every branch of its `random` calls."""

from sandlab.odds.branches import TooManyBranches, odds
from sandlab.odds.futures import Outcomes, outcomes
from sandlab.odds.rolls import UnseenDice

__all__ = ["Outcomes", "TooManyBranches", "UnseenDice", "odds", "outcomes"]
