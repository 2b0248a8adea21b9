"""A shared page of the mixed scene at 600 x 600: its loop, its frames and its memory.

Usage: python -m benchmarks.shared_page [SECONDS]
"""

import statistics
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import timeit

from benchmarks.scenes import MIXED, scene
from benchmarks.turbo_canvas import browser_megabytes
from sandlab import FastSimulator, share
from tests.browser.lab import LAPTOP, chromium

TICKS = 200
# Counts the pictures that the page puts on its canvas.
COUNT_FRAMES = """() => {
    const context = document.getElementById('world').getContext('2d'), put = context.putImageData;
    window.shown = 0;
    context.putImageData = (...values) => { window.shown++; put.apply(context, values); };
}"""
TIME_TICKS = """async ticks => {
    const world = await PackedWorld.unpack(document.getElementById('tables').textContent);
    return Array.from({length: ticks}, () => {
        const started = performance.now();
        world.tick();
        return performance.now() - started;
    });
}"""


def frames_a_second(page, seconds: float) -> float:
    read = "[window.shown, performance.now()]"
    first, started = page.evaluate(read)
    time.sleep(seconds)
    last, ended = page.evaluate(read)
    return 1000 * (last - first) / (ended - started)


def opened(browser, path: Path):
    page = browser.new_page(viewport=LAPTOP)
    page.goto(path.as_uri())
    page.evaluate(COUNT_FRAMES)
    time.sleep(1)
    return page


def compare_loops(browser, sim, html: str) -> None:
    page = browser.new_page()
    page.set_content(html.replace(' type="module"', "").replace("then(playPage", "then(null"))
    quick = FastSimulator(sim, seed=0)
    first = quick.particles.cells.copy()
    quick.tick(TICKS)
    numba, javascript = [], []
    for _ in range(5):
        quick.particles.cells[:] = first
        numba.append([1000 * timeit(quick.tick, number=1) for _ in range(TICKS)])
        javascript.append(page.evaluate(TIME_TICKS, TICKS))
    # The best of the five, tick by tick, leaves out what else the machine was doing.
    ours, theirs = (statistics.mean(map(min, *runs)) for runs in (javascript, numba))
    print(f"a tick: JavaScript {ours:.1f} ms, Numba {theirs:.1f} ms, {ours / theirs:.2f} x")
    page.close()


def compare_frames(browser, path: Path) -> None:
    only_draws = path.with_name("only_draws.html")
    only_draws.write_text(path.read_text("utf-8").replace("world.tick();", ""), "utf-8")
    rates = {path: [], only_draws: []}
    for _ in range(3):
        for one in rates:
            rates[one].append(frames_a_second(page := opened(browser, one), 4))
            page.close()
    playing, drawing = map(statistics.mean, rates.values())
    print(f"frames a second: {playing:.1f}, only drawing {drawing:.1f}, {playing / drawing:.0%}")


def watch_memory(browser, path: Path, seconds: float) -> None:
    page = opened(browser, path)
    tools = page.context.new_cdp_session(page)
    for part in range(1, 6):
        rate = frames_a_second(page, seconds / 5)
        heap = tools.send("Runtime.getHeapUsage")["usedSize"] / 1e6
        memory = f"browser {browser_megabytes()} MB, JavaScript heap {heap:.1f} MB"
        print(f"after {part * seconds / 5:.0f} s: {rate:.1f} frames a second, {memory}", flush=True)


def main(seconds: float) -> None:
    with TemporaryDirectory() as folder, chromium() as browser:
        page = share(sim := scene(MIXED, 600), Path(folder, "mixed.html"))
        print(f"the page: {page.size}")
        compare_loops(browser, sim, page.path.read_text("utf-8"))
        compare_frames(browser, page.path)
        if seconds:
            watch_memory(browser, page.path, seconds)


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 300)
