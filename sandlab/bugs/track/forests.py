"""Checks on the forest fire experiment. The worlds here are rigged, so that they are quick."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from itertools import product
from numbers import Real
from typing import Any

import sandlab
from sandlab import Particle, ParticleFlavor, ParticleSimulator
from sandlab.checker import Case, Program, Snippet, Tiles, Trial, plain, same_truth

from .boards import board, lines, rows_of, text_of, tiles_of

TOLERANCE = 0.03  # benchmarks/threshold.py measures the threshold, and how far estimates stray.
NEVER = 10**9


class NewForest(Snippet):
    def __init__(self, size: int, density: float) -> None:
        super().__init__(f"forest({size}, {density})", read=self._rows_or_text)

    @staticmethod
    def _rows_or_text(value: Any) -> Hashable:
        return rows_of(value) if hasattr(value, "particles") else plain(value)

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [one if isinstance(one, str) else tiles_of(one) for one in results]

    def describe(self, result: Any) -> str:
        return f"it returns {result}" if isinstance(result, str) else f"`{text_of(result)}`"


def forest(trial: Trial) -> None:
    sizes = [(3, 1), (3, 0), (5, 1), (2, 0.25), (2, 0.6), (2, 0.05), (3, 0.5)]
    trial.compare(NewForest(size, density) for size, density in sizes)


class SureFire(ParticleSimulator):
    """Once `wait` ticks have gone by, each fire lights the plants beside it and goes out."""

    wait = 0

    def tick(self) -> None:
        self.wait -= 1
        if self.wait >= 0:
            return
        cells = product(range(self.width), range(self.height))
        for x, y in [
            (x, y) for x, y in cells if self.particles[x][y].flavor == ParticleFlavor.FIRE
        ]:
            self.particles[x][y] = Particle(ParticleFlavor.EMPTY)
            for near in self.get_neighbors(x, y).values():
                if near.flavor == ParticleFlavor.PLANT:
                    near.flavor = ParticleFlavor.FIRE


class Crossing(Case):
    code = "crosses(sim)"

    def __init__(self, picture: str, wait: int = 0) -> None:
        self.picture, self.wait = picture, wait
        self.tried = "In this world, each tick moves the fire on to the plants beside it."
        if wait == NEVER:
            self.tried = "In this world, the fire neither spreads nor goes out."
        elif wait:
            self.tried = f"In this world, the fire waits for {wait} ticks, and then spreads."

    def run(self, program: Program) -> Hashable:
        sim = SureFire.from_board_string(lines(self.picture))
        sim.wait = self.wait
        self.set_up_is_over(lambda: tiles_of(rows_of(sim, with_lifespans=False)))
        return plain(program["crosses"](sim))

    def accepts(self, expected: Any, yours: Any) -> bool:
        return yours != "None" and same_truth(expected, yours)

    def before(self) -> Any:
        return rows_of(board(self.picture), with_lifespans=False)

    def draw(self, results: list[Any]) -> list[Tiles | str]:
        return [one if isinstance(one, str) else tiles_of(one) for one in results]


def crosses(trial: Trial) -> None:
    pictures = [
        "fp fb",
        "fb fb",
        "fb fp",
        "fpp fbb fbb",
        "fbp fpb fbp",
        "fbb fpp fbb",
        "fpppp fbbbb",
    ]
    pictures += ["fpppb fbbbp", "fb fb fp fb", "fppbb fbpbb fbppp", "fbp fbp fbp", "fb. fbb fbb"]
    trial.compare(map(Crossing, pictures))
    trial.compare(Crossing("fp fb", wait) for wait in (140, 160, NEVER))


class Repeats(Case):
    """`crossing_rate`, with a note of what it asks of `forest`, Turbo and `crosses`."""

    def __init__(self, size: int, density: float, answers: tuple[bool, ...]) -> None:
        self.size, self.density, self.answers = size, density, answers
        self.code = f"crossing_rate({size}, {density}, {len(answers)})"
        self.tried = f"We rigged `crosses` to answer {', '.join(map(str, answers))}, and ran this:"

    def run(self, program: Program) -> Hashable:
        asked, burnt, in_turbo = [], [], []

        def forest(size: int, density: float) -> ParticleSimulator:
            asked.append(f"forest({plain(size)}, {plain(density)})")
            return ParticleSimulator(1, 1)

        def turbo(sim: Any, seed: int | None = None) -> Any:
            in_turbo.append(sim)
            return sim

        def crosses(sim: Any) -> bool:
            burnt.append(sim)
            return self.answers[(len(burnt) - 1) % len(self.answers)]

        function = program["crossing_rate"]
        with _rigged(getattr(function, "__globals__", {}), forest, crosses, turbo):
            rate = function(self.size, self.density, len(self.answers))
        return (
            f"returns {plain(round(float(rate), 6) if isinstance(rate, Real) else rate)}\n"
            f"calls {', '.join(dict.fromkeys(asked[:9])) or 'no forest(...)'}\n"
            f"different forests given to crosses: {len(set(burnt))}\n"
            f"of those, in a FastSimulator: {len(set(burnt) & set(in_turbo))}"
        )


@contextmanager
def _rigged(names: dict[str, Any], forest: Any, crosses: Any, turbo: Any) -> Iterator[None]:
    before, real = dict(names), sandlab.FastSimulator
    names |= {name: turbo for name, value in before.items() if value is real}
    names |= {"forest": forest, "crosses": crosses}
    vars(sandlab)["FastSimulator"] = turbo
    try:
        yield
    finally:
        del vars(sandlab)["FastSimulator"]
        names |= before


def crossing_rate(trial: Trial) -> None:
    trial.compare(
        [
            Repeats(30, 0.6, (True, False, True, True)),
            Repeats(20, 0.45, (False, False, True, False, False)),
            Repeats(10, 0.1, (False, False)),
            Repeats(10, 0.9, (True,)),
        ]
    )


def threshold(trial: Trial) -> None:
    yours, ours = trial.yours["THRESHOLD"], trial.model["THRESHOLD"]
    if not isinstance(yours, Real) or not 0 < float(yours) < 1:
        trial.fail(f"`THRESHOLD` is a density, a number between 0 and 1. Yours is {plain(yours)}.")
    if round(abs(float(yours) - ours), 9) > TOLERANCE:
        trial.fail(
            f"Our own measurement, of forests 30 wide, is more than {TOLERANCE} from {yours}.",
            "Find where your curve passes 0.5. If it is jagged there, measure again with more "
            "trials, and with densities that are closer together.",
        )
