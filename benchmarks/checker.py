"""The checker's speed beside 10,000 sampled ticks, and whether its verdicts ever vary.

Usage: python -m benchmarks.checker [--repeats 100]
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from tests.checker.test_styles import EXACT, MANY_BRANCHES, SAMPLED
from tests.programs import LEARNER, answers, check_cells, check_file, learner, load

UNSEEN_DICE = "import random", "import random as r\nclass Own(r.Random): pass\nrandom = Own()"
PROGRAMS = {
    "right": LEARNER,
    "41% for 40%": learner("< 0.4", "< 0.41"),
    "right, with dice that must be sampled": learner(*UNSEEN_DICE),
    "sampled, 1/11 for 1/10": learner(*UNSEEN_DICE, "(1, 10)", "(0, 10)"),
}


def timed(work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def sample() -> None:
    simulator = load(LEARNER).ParticleSimulator
    for _ in range(10_000):
        sim = simulator.from_board_string("s...s\ns.w..\nbbbbb")
        sim.tick()
        str(sim)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--repeats", type=int, default=0)
    repeats = parser.parse_args().repeats
    baseline = timed(sample)
    # As in a notebook: the kernel remembers what it found for the earlier tasks.
    cells, known = answers(), {}
    each = {
        cell.task: timed(lambda task=cell.task: check_cells(cells, last=task, known=known))
        for cell in cells
    }
    slowest = max(each, key=each.get)
    times = {
        "10,000 sampled ticks": baseline,
        f"one task, the slowest ({slowest})": each[slowest],
        "all tasks, a workspace": timed(lambda: check_cells(cells)),
        **{
            f"all tasks, one file, {n}": timed(lambda t=t: check_file(t))
            for n, t in PROGRAMS.items()
        },
    }
    for name, seconds in times.items():
        print(f"{name}: {seconds:.2f} s ({seconds / baseline:.1f} x)")
    styles = {"dice that cannot be seen": UNSEEN_DICE, **EXACT, **SAMPLED, **MANY_BRANCHES}
    for name, edit in styles.items():
        plain, styled = (timed(partial(check_file, text)) for text in (LEARNER, learner(*edit)))
        print(f"right, {name}: {styled:.2f} s ({styled / plain:.1f} x the plain style)")
    for name, text in PROGRAMS.items() if repeats else ():
        with ThreadPoolExecutor(2) as pool:
            verdicts = set(map(repr, pool.map(check_file, [text] * repeats)))
        print(f"{name}: {len(verdicts)} distinct verdict(s) in {repeats} runs")


if __name__ == "__main__":
    main()
