"""Run notebooks to their ends on a built site, with the model answers, and play every canvas.

Usage: python -m tools.try_site SITE [--firefox] [--mistakes] [NOTEBOOK ...]

With --mistakes, it compares the browser's verdict on each known mistake with this Python's instead.
"""

import argparse
import re
import sys
import time
from pathlib import Path

from playwright.sync_api import expect

from sandlab.course import notebook_files
from sandlab.course.handouts import handouts
from sandlab.course.verify_notebooks import LACKS_AN_ANSWER, STOPPED
from tests.browser import lab as labs
from tests.browser.site import SiteLab, hosted
from tests.programs import RUNNER, TRACKS, answers

ERROR = re.compile(r"^(error|stderr): ", re.MULTILINE)
BROKEN_PICTURES = "[...document.querySelectorAll('.jp-Cell img')].some(img => !img.naturalWidth)"


def run_notebook(lab: SiteLab, name: str, path: Path) -> list[str]:
    notebook, troubles = notebook_files.read(path), []
    tasks = {id(cell): asked for cell, asked, _ in notebook_files.task_cells(notebook)}
    lab.open(name)
    for index, cell in enumerate(notebook["cells"]):
        if cell["cell_type"] != "code":
            continue
        asked, wanted = tasks.get(id(cell)), ""
        if asked and (answer := asked.task.answers.get(asked.name, asked.task.answer)):
            lab.set_source(index, notebook_files.cell_text(asked, answer))
            wanted = ": passed."
        lab.run(index)
        shown = lab.said(index)
        if wanted not in shown or any(p.search(shown) for p in (STOPPED, LACKS_AN_ANSWER, ERROR)):
            troubles.append(f"cell {index + 1}: {shown[:600]}")
        elif shown.endswith(("<Sandbox>", "<SnakeGame>", "<GoGame>", "<GridView>")):
            troubles += [f"cell {index + 1}: {error}" for error in play(lab.widget(index))]
    if lab.page.evaluate(BROKEN_PICTURES):
        troubles.append("a picture is missing")
    lab.command("docmanager:save")
    lab.page.evaluate(f"{labs.NOTEBOOK}.sessionContext.shutdown()")
    lab.page.evaluate(f"{labs.NOTEBOOK}.dispose()")
    lab.page.wait_for_timeout(2000)  # JupyterLab notes which notebooks are open, a little later.
    return troubles


def play(widget: labs.Widget) -> list[str]:
    widget.canvas.click()
    if widget.button("Play").count():
        widget.button("Play").click()
    widget.page.wait_for_timeout(1500)
    if widget.button("Pause").count():
        widget.button("Pause").click()
        expect(widget.button("Pause")).to_have_count(0)
    is_drawn = widget.canvas.evaluate(
        "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
    )
    return list(filter(None, [widget.error.inner_text(), "nothing is drawn" * (not is_drawn)]))


def compare_mistakes(lab: SiteLab) -> list[str]:
    lab.open("01_particles.ipynb")
    troubles, count = [], 0
    for track in TRACKS:
        known = {}
        for task in track.required:
            for edit in (mistake.edits[0] for mistake in task.mistakes):
                cells = answers(track, {task.number: edit})[: task.number]
                here = RUNNER.check(track, cells, task.number, known)[-1].text()
                there = lab.verdict(track, cells)
                count += 1
                troubles += [f"here:\n{here}\nthere:\n{there}"] * (here != there)
    print(f"{count - len(troubles)} of {count} verdicts are the same, word for word.")
    return troubles


def main() -> int:
    parser = argparse.ArgumentParser()
    parser.add_argument("site", type=Path)
    parser.add_argument("notebooks", nargs="*")
    parser.add_argument("--firefox", action="store_true")
    parser.add_argument("--mistakes", action="store_true")
    arguments = parser.parse_args()
    given = {n.as_posix(): path for n, path in handouts(None).items() if n.suffix == ".ipynb"}
    launch = labs.firefox if arguments.firefox else labs.chromium
    with hosted(arguments.site) as host, launch() as browser:
        lab = SiteLab(browser, host.address)
        troubles = compare_mistakes(lab) if arguments.mistakes else []
        for name in () if arguments.mistakes else arguments.notebooks or given:
            started = time.monotonic()
            found = run_notebook(lab, name, given[name])
            print(f"{name}: {len(found)} troubles, {time.monotonic() - started:.0f} s", flush=True)
            troubles += [f"{name}, {trouble}" for trouble in found]
        troubles += [f"It asked for {address}" for address in lab.outside]
    print(*troubles, sep="\n\n")
    return int(bool(troubles))


if __name__ == "__main__":
    sys.exit(main())
