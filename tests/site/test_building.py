"""The parts of `sandlab site` that need no download. tests/browser builds a whole one."""

import pytest

from sandlab.cli import main
from sandlab.course import new_course
from sandlab.site import output_folder, runtime, wheels
from tests.handed_in import write_all, zipped


def test_the_browser_is_asked_for_nothing_that_it_cannot_have():
    names = {requirement.name for requirement in wheels.needed(wheels.declared())}
    assert {"ipycanvas", "numpy", "sgfmill"} <= names
    assert names.isdisjoint({"imageio-ffmpeg", "jupyterlab", "numba", "pillow", "psutil"})


def test_requirements_are_followed_as_the_browser_would_read_them(tmp_path):
    index = {
        ("plot", "1"): ["colors<2", "forks; os_name == 'nt'", "fonts; extra == 'text'"],
        ("colors", "2"): [],
        ("colors", "1"): ["wasm_help; sys_platform == 'emscripten'"],
        ("fonts", "1"): [],
        ("wasm_help", "1"): [],
    }

    def fetch(wanted):
        for name, specifier in wanted.items():
            name = name.replace("-", "_")
            version = next(v for n, v in index if n == name and v in specifier)
            lines = "".join(f"Requires-Dist: {line}\n" for line in index[name, version])
            path = tmp_path / f"{name}-{version}-py3-none-any.whl"
            path.write_bytes(zipped({f"{name}-{version}.dist-info/METADATA": lines}))
            yield path

    found = wheels.resolve(
        ["colors", "plot[text]", "fast; sys_platform != 'emscripten'"], [], fetch
    )
    assert [w.name.partition("-py3")[0] for w in found] == [
        "colors-1",
        "fonts-1",
        "plot-1",
        "wasm_help-1",
    ]


def test_a_course_goes_in_with_its_settings_and_tracks(tmp_path):
    new_course.new(tmp_path / "life")
    runtime.add_sandlab(tmp_path / "root", tmp_path / "life")
    for name in ["sandlab.toml", "tracks/life/__init__.py", "notebooks/01_life.ipynb"]:
        copy = tmp_path / "root" / "sandlab-course" / name
        assert copy.read_bytes() == (tmp_path / "life" / name).read_bytes()
    assert "--course course" in (tmp_path / "life/.github/workflows/pages.yml").read_text()


def test_a_new_edition_replaces_only_what_the_last_one_wrote(tmp_path):
    output = tmp_path / "output"
    output_folder.replace(output, write_all(tmp_path / "one", {"index.html": "1", "old/a.js": ""}))
    write_all(output, {"CNAME": "mine", "b.js": "mine"})
    with pytest.raises(FileExistsError, match=r"b\.js is not from"):
        output_folder.replace(output, write_all(tmp_path / "two", {"index.html": "2", "b.js": ""}))
    assert (output / "index.html").read_text() == "1"
    output_folder.replace(output, write_all(tmp_path / "three", {"index.html": "3"}))
    left = {path.name: path.read_text() for path in output.iterdir() if path.suffix != ".json"}
    assert left == {"index.html": "3", "CNAME": "mine", "b.js": "mine"}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-o", "mine"], "did not write"),
        (["-o", "mine/index.html"], "is a file"),
        (["-o", "nowhere/site"], "there is no folder"),
        (["-o", "life/notebooks/site", "--course", "life"], "would be handed out"),
        (["-o", "site", "--course", "mine"], "is not a course"),
        (["-o", "site"], "needs npm"),
    ],
)
def test_what_is_wrong_is_said_before_any_work(arguments, words, tmp_path, monkeypatch, capsys):
    new_course.new(tmp_path / "life")
    write_all(tmp_path, {"mine/index.html": "mine"})
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["site", *arguments]) == 2
    assert words in capsys.readouterr().err
    assert sorted(tmp_path.rglob("*")) == before
