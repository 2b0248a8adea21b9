"""The baseline for Turbo: the same rules, written by hand for Numba."""

import numpy as np
from numba import njit

EMPTY, BARRIER, SAND, FOUNTAIN, WATER, PLANT, FLOWER, FIRE = range(8)
NAMES = ["EMPTY", "BARRIER", "SAND", "FOUNTAIN", "WATER", "PLANT", "FLOWER", "FIRE"]
u64 = np.uint64


@njit(inline="always")
def roll(state, sides):
    state ^= state << u64(13)
    state ^= state >> u64(7)
    state ^= state << u64(17)
    return state, (state >> u64(32)) * u64(sides) >> u64(32)


@njit(cache=True)
def tick(flavors, lifespans, width, height, state):
    stride = u64(height + 1)
    for x in range(1, width + 1):
        for y in range(1, height + 1):
            here = u64(x) * stride + u64(y)
            flavor = flavors[here]
            if flavor <= BARRIER:
                continue
            up, down, left, right = here + u64(1), here - u64(1), here - stride, here + stride
            if flavors[down] == EMPTY:
                flavors[down], lifespans[down] = flavor, lifespans[here]
                flavors[here], lifespans[here] = EMPTY, -1
            elif flavor == WATER:
                state, rolled = roll(state, 3)
                side = left if rolled == 1 else right
                if rolled and flavors[side] == EMPTY:
                    flavors[side], flavors[here] = WATER, EMPTY
            elif flavor > WATER:
                if flavor == FIRE:
                    for side in (up, down, left, right):
                        if flavors[side] == PLANT or flavors[side] == FLOWER:
                            state, rolled = roll(state, 10)
                            if rolled < 4:
                                flavors[side], lifespans[side] = FIRE, 10
                else:
                    state, rolled = roll(state, 10)
                    side = up if rolled == 0 else left if rolled == 1 else right
                    if rolled < 3 and flavors[side] == EMPTY:
                        flavors[side], lifespans[side] = flavor, 150 if flavor == PLANT else 75
                lifespans[here] -= 1
                if lifespans[here] == 0:
                    flavors[here], lifespans[here] = EMPTY, -1
    return state


class Handwritten:
    def __init__(self, sim):
        self.size = sim.width, sim.height
        flavors = np.full((sim.width + 2, sim.height + 1), BARRIER, dtype=np.uint8)
        lifespans = np.full(flavors.shape, -1, dtype=np.int16)
        numbers = {name: number for number, name in enumerate(NAMES)}
        for x, column in enumerate(sim.particles, start=1):
            flavors[x, 1:] = [numbers[particle.flavor.name] for particle in column]
            lifespans[x, 1:] = [particle.lifespan for particle in column]
        self.flavors, self.lifespans = flavors.ravel(), lifespans.ravel()
        self.state = 0x9E3779B97F4A7C15

    def tick(self):
        self.state = tick(self.flavors, self.lifespans, *self.size, u64(self.state))
