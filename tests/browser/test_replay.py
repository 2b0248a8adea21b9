import nbformat
from playwright.sync_api import expect

from sandlab.grading.feedback_page import feedback_page
from tests.browser.lab import NOTEBOOK
from tests.checker.test_replay import FLOW, FRESH_ROLLS, in_track, report_of
from tests.programs import SAND

MARKED = """root => [...root.querySelectorAll('.sl-listing div')]
    .filter(line => line.checkVisibility() && getComputedStyle(line, '::before').content.includes('▶'))
    .map(line => line.querySelector('span').textContent)"""


def shown(replay, selector):
    return replay.locator(f"{selector}:visible")


def press_button(replay, left, top=24):
    """Back and Next are drawn by the style sheet, so they have no element to find."""
    replay.locator("form").click(position={"x": left, "y": top})


def test_a_replay_steps_by_keyboard_with_no_kernel_and_on_a_feedback_page(lab):
    page, keys = lab.page, lab.page.keyboard
    lab.open_new(
        "watching.ipynb",
        "from sandlab import *\nwatch(ParticleSimulator.from_board_string('s\\n.'))",
        "0",
    )
    expect(lab.run(0)).to_contain_text("Turn 1 of 2")
    lab.command("docmanager:save")
    page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    page.reload()
    replay = lab.cell(0).locator(".sl-replay")
    expect(replay.locator("form")).to_be_visible()
    page.locator("#jupyterlab-splash").wait_for(state="detached")
    page.evaluate(
        f"{NOTEBOOK}.sessionContext.ready.then(() => {NOTEBOOK}.sessionContext.shutdown())"
    )

    replay.locator(".sl-turn").first.focus()
    keys.press("ArrowDown")  # JupyterLab would go to the next cell.
    expect(shown(replay, ".sl-title")).to_have_text("Turn 2 of 2: the SAND at (0, 1)")
    expect(shown(replay, ".sl-board")).to_have_text("s.")
    keys.press("Tab")
    for _ in range(11):
        keys.press("ArrowRight")
    assert replay.evaluate(MARKED) == ["other.flavor = self.flavor"]
    expect(shown(replay, ".sl-board")).to_have_text("ss")
    keys.press("ArrowLeft")
    expect(shown(replay, ".sl-board")).to_have_text("s.")

    # A copy that this JupyterLab has not signed loses its style sheet.
    copy = nbformat.read(lab.folder / "watching.ipynb", as_version=4)
    copy.cells[1].source = "1"
    nbformat.write(copy, lab.folder / "untrusted.ipynb")
    lab.open("untrusted.ipynb")
    output = lab.cell(0).locator(".jp-OutputArea")
    expect(shown(output, "pre")).to_contain_text("other.flavor = self.flavor")
    expect(shown(output, "input")).to_have_count(0)

    feedback = page.context.new_page()
    feedback.set_content(feedback_page(report_of(in_track(SAND, 16, FRESH_ROLLS, FLOW))))
    replay = feedback.locator(".sl-replay")
    for key in ["Tab", "Enter", "Tab", "ArrowRight", "ArrowRight", "ArrowRight"]:
        feedback.keyboard.press(key)
    expect(shown(replay, ".sl-notes")).to_contain_text("random.randrange(3) gives 0.")
    press_button(replay, 50)
    assert replay.evaluate(MARKED) == ["right = neighbors[Direction.RIGHT]"]
    press_button(replay, 140)
    expect(shown(replay, ".sl-notes")).to_contain_text("The condition is false.")
