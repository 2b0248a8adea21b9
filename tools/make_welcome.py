"""Record the animation that the README and the welcome notebook show."""

import math
from pathlib import Path

from sandlab import extras, record
from sandlab.sand.starting_scenes import Place, pictured

OUTPUT = Path(__file__).parent.parent / "notebooks" / "pictures" / "welcome.gif"


def welcome(at: Place) -> str:
    if at.reach(0.13, 0.86, 0.075, 0.14) < 1:
        return "SAND"
    if 0.03 < at.x < 0.2 and 0 < 0.68 - 1.1 * at.x - at.y < 0.035:
        return "BARRIER"
    if at.is_bowl(0.48, 0.5, 0.05, 0.08) or at.is_bowl(0.48, 0.28, 0.11, 0.11):
        return "BARRIER"
    if at.within(0.465, 0.495, 0.42, 0.56):
        return "FOUNTAIN"
    if at.within(0.47, 0.49, 0, 0.42):
        return "BARRIER"
    if at.y < 0.5 and (at.reach(0.48, 0.5, 0.05, 0.08) < 1):
        return "WATER"
    if at.y < 0.28 and at.reach(0.48, 0.28, 0.11, 0.11) < 1:
        return "WATER"
    if at.within(0.88, 1, 0.8, 0.825):
        return "BARRIER"
    if at.within(0.96, 1, 0.825, 0.96):
        return "LAVA"
    if at.x > 0.68 and at.y < 0.1 + 0.08 * math.sin(at.x * 50):
        return "FLOWER" if 0.76 < at.x < 0.84 else "PLANT"
    return "EMPTY"


if __name__ == "__main__":
    world = extras.world(180, 90)
    pictured(welcome, world, rich=True).put_into(world)
    record(world, OUTPUT, ticks=230, scale=3, seed=2)
