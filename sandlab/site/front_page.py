"""A site's front page: a shared world to play in, while the kernel's files load behind it."""

from pathlib import Path

from sandlab import extras
from sandlab.sand.share.page import write_page
from sandlab.support.templates import render

TITLE = "Learn Python by building this"
POLICY = "default-src 'none';"  # A shared page may fetch nothing. This one needs its own site.


def write(path: Path, start: str, ahead: list[str]) -> None:
    """`start` is the address of the first notebook, and `ahead` are those of the files to load."""
    world = extras.world(180, 135, scene="volcano")
    write_page(world, path, TITLE, ("Start the course", start), False, lambda *progress: None)
    top, end, rest = path.read_text("utf-8").rpartition("</body>")
    script = Path(__file__).with_name("load_ahead.js").read_text("utf-8")
    loader = render("site/load_ahead.html", ahead=ahead, script=script)
    top = top.replace(POLICY, f"{POLICY} connect-src 'self';", 1)
    path.write_text(top + loader + end + rest, "utf-8")
