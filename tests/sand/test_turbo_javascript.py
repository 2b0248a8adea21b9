import random

import numpy as np
import pytest

from benchmarks.scenes import MIXED, scene
from sandlab import FastSimulator, extras
from sandlab.sand.turbo import engine, kernel
from tests.programs import learner, load
from tests.sand.node import as_ints, as_text, node
from tests.sand.test_turbo import FAITHFUL

SWEEP = """(arrays, here, end, key, idle) => {
  const [cells, ...others] = arrays.map(ints);
  return [turboKernel.sweep(cells, ...others, here, end, BigInt(key), idle), text(cells)];
}"""


class KernelInNode:
    def __init__(self, call):
        self.call = call
        self.FINISHED, self.NEEDS_AGEING = call("() => [turboKernel.FINISHED, turboKernel.NEEDS_AGEING]")  # fmt: skip
        self.stops = set()

    def roll(self, key, salt):
        return self.call("(key, salt) => turboKernel.roll(BigInt(key), salt)", str(key), salt)

    def sweep(self, cells, table, aged, spare, here, end, key, idle):
        used = [cells, table[: np.flatnonzero(table)[-1] + 200], aged[:1000], spare]
        stop, after = self.call(SWEEP, list(map(as_text, used)), here, end, str(key), idle)
        cells[:] = as_ints(after)
        self.stops.add(stop[0])
        return stop


@pytest.fixture(scope="module")
def call():
    with node() as call:
        yield call


def test_it_rolls_numbas_dice(call):
    keys = [0, 2**31, 2**32 - 1, 2**32, *(random.getrandbits(57) for _ in range(300))]
    for key in keys:
        salt = random.randrange(200)
        assert KernelInNode(call).roll(key, salt) == kernel.roll(key, salt)


def sinking():
    program = load(learner(*FAITHFUL["sinking, by a swap"]))
    return program.ParticleSimulator.from_board_string("pf.wr\n.srbp\nwwpr.")


@pytest.mark.parametrize("make", [lambda: scene(MIXED, 12), lambda: extras.world(12, 12, "volcano"), sinking])  # fmt: skip
def test_it_stops_to_be_taught_and_gives_numbas_world(call, make, monkeypatch):
    def played():
        quick = FastSimulator(make(), seed=1)
        quick.turbo._key |= 2**32 - 1  # The low half of the key overflows during the first tick.
        quick.turbo._key -= 3 * len(quick.particles.cells) // 2
        quick.tick(12)
        assert quick.fallback_reason is None
        return quick.particles.cells.tolist()

    wanted, in_node = played(), KernelInNode(call)
    monkeypatch.setattr(engine, "load_kernel", lambda: in_node)
    assert played() == wanted
    assert in_node.stops == {kernel.FINISHED, kernel.NEEDS_RULE, kernel.NEEDS_AGEING}
