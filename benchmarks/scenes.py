"""The worlds that Turbo is measured on."""

import random

from sandlab import ParticleSimulator

MIXED = {".": 50, "w": 15, "s": 12, "b": 8, "p": 8, "r": 5, "f": 1, "n": 1}
NEARLY_EMPTY = {".": 99, "s": 0.5, "w": 0.5}


def scene(shares: dict[str, float], side: int) -> ParticleSimulator:
    dice = random.Random(0)
    rows = ("".join(dice.choices(list(shares), list(shares.values()), k=side)) for _ in range(side))
    return ParticleSimulator.from_board_string("\n".join(rows))
