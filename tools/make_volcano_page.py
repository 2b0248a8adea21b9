"""Make the page that the README links to. A test says when it has to be made again."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sandlab import extras, save_scene
from sandlab.cli import main

OUTPUT = Path(__file__).parent.parent / "docs" / "volcano.html"


def make(output: Path) -> None:
    with TemporaryDirectory() as folder:
        save_scene(extras.world(180, 135, scene="volcano"), scene := Path(folder, "volcano.scene"))
        if status := main(["share", str(scene), "-o", str(output)]):
            raise SystemExit(status)


if __name__ == "__main__":
    make(OUTPUT)
