"""The Save, Record and Share buttons destroy nothing."""

from playwright.sync_api import expect

from sandlab import ParticleSimulator, record, save_scene, share
from sandlab.go import Game, save_sgf

SANDBOX = "from sandlab import *\nSandbox(ParticleSimulator(30, 20), turbo=False)"


def double_click_on(widget, label, name):
    widget.button(label).click()
    confirm = widget.root.locator(".sandlab-files .sandlab-primary")
    expect(confirm).to_have_text(label)
    expect(confirm).to_be_visible()
    widget.root.get_by_role("combobox", name="The file's name").fill(name)
    confirm.dblclick()


def test_a_double_click_destroys_nothing_and_save_offers_the_opened_name(lab):
    earlier = ParticleSimulator.from_board_string("sw")
    save_scene(earlier, lab.folder / "bomb.scene")
    record(earlier, lab.folder / "bomb.gif", ticks=1, turbo=False)
    share(earlier, lab.folder / "bomb.html")
    save_sgf(Game(5), lab.folder / "bomb.sgf")
    lab.open_new("saving.ipynb", SANDBOX, "GoGame()")

    for cell, label, ending in [
        (0, "Save", "scene"),
        (0, "Record", "gif"),
        (0, "Share", "html"),
        (1, "Save", "sgf"),
    ]:
        if label == "Save":
            lab.run(cell)
        widget = lab.widget(cell)
        before = (lab.folder / f"bomb.{ending}").read_bytes()
        (essay := lab.folder / f"essay.{ending}").write_text("my essay")
        double_click_on(widget, label, essay.name)
        expect(widget.root).to_contain_text(f"{essay.name} exists already, and is not")
        widget.press("Cancel")

        double_click_on(widget, label, "bomb")
        if label == "Record":
            widget.press("Stop")
        expect(widget.root).to_contain_text(f"is kept as sandlab-earlier/bomb.1.{ending}")
        kept = (lab.folder / "sandlab-earlier").glob(f"*.{ending}")
        assert [path.read_bytes() for path in kept] == [before]
        assert essay.read_text() == "my essay"

    # Here too, since opening a notebook takes most of the time.
    save_scene(ParticleSimulator(30, 20), lab.folder / "crater.scene")
    lab.run(0)
    widget = lab.widget(0)
    widget.name_a_file("Open", "crater")
    widget.button("Save").click()
    box = widget.root.locator(".sandlab-files input")
    expect(box).to_have_value("crater.scene")

    widget.root.locator(".sandlab-files .sandlab-primary").click()
    expect(box).to_be_hidden()
    # The second half of a slow double click lands on whatever was under the bar.
    switch = widget.root.get_by_label("Character")
    switch.hover()
    lab.page.mouse.down(click_count=2)
    lab.page.mouse.up(click_count=2)
    expect(switch).not_to_be_checked()
    switch.check()
