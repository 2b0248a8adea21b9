import codecs

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandlab import ParticleSimulator, load_scene, save_scene
from sandlab.extras import examples
from sandlab.sand.scenes import Scene
from tests.programs import DATA, LEARNER, learner, load

Rich = examples.kit.ParticleSimulator
FORMAT_1 = (DATA / "format_1.scene").read_text()
cells = st.tuples(st.sampled_from(list(examples.kit.ParticleFlavor)), st.integers(-3, 400))
grids = st.integers(1, 6).flatmap(
    lambda height: st.lists(st.lists(cells, min_size=height, max_size=height), min_size=1)
)


def contents(sim):
    return [[(one.flavor.name, one.lifespan) for one in column] for column in sim.particles]


def opened(tmp_path, data, simulator=None):
    (tmp_path / "a.scene").write_bytes(data if isinstance(data, bytes) else data.encode())
    return load_scene(tmp_path / "a.scene", simulator)


@given(grids)
def test_scenes_round_trip_exactly(tmp_path_factory, grid):
    sim = Rich(len(grid), len(grid[0]))
    for particles, column in zip(sim.particles, grid, strict=True):
        for particle, (flavor, lifespan) in zip(particles, column, strict=True):
            particle.flavor, particle.lifespan = flavor, lifespan
    path = tmp_path_factory.mktemp("scene") / "a.scene"
    save_scene(sim, path)
    again = load_scene(path)
    assert (type(again), contents(again)) == (Rich, contents(sim))


def test_format_1_opens_in_anyones_simulator(tmp_path):
    expected = [[("BARRIER", -1), ("FIRE", 10)], [("BARRIER", -1), ("EMPTY", -1)]]
    other_letters = load(learner(".sbwpfnr", "0123456z")).ParticleSimulator
    for simulator in (None, load(LEARNER).ParticleSimulator, other_letters):
        sim = opened(tmp_path, FORMAT_1, simulator)
        assert contents(sim) == [*expected, [("BARRIER", -1), ("FIRE", 7)]]
    assert Scene.of(opened(tmp_path, FORMAT_1)).text() == FORMAT_1


@pytest.mark.parametrize("text", [FORMAT_1, "s.z\nbbb\n"])
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    clean = contents(opened(tmp_path, text))
    for data in [
        codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        text.encode("utf-16"),
        text.upper().replace("\n", " \n\n\t"),
    ]:
        assert contents(opened(tmp_path, data)) == clean


def test_every_truncation_is_refused(tmp_path):
    for length in range(2, len(FORMAT_1) - 1):
        with pytest.raises(ValueError, match="cut short"):
            opened(tmp_path, FORMAT_1[:length])


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("scene 1", "scene 3", "format 3"),
        ("FIRE", "PLASMA", "has PLASMA, which this simulator lacks"),
        ("size 3 2", "size 3 99999", "height must be"),
        ("size 3 2", "size 4 2", "4 wide"),
        ("2=7", "3=7", "off its grid"),
        ("2=7", "2=__import__", "damaged"),
        ("f.f", "f.x", "row 1, column 3"),
    ],
)
def test_a_bad_scene_is_refused_by_name(tmp_path, old, new, complaint):
    with pytest.raises(ValueError, match=complaint):
        opened(tmp_path, FORMAT_1.replace(old, new))


def test_a_failed_save_loses_nothing(tmp_path):
    sim = opened(tmp_path, FORMAT_1)
    sim.particles[1][0].lifespan = None
    with pytest.raises(ValueError, match=r"\(1, 0\) cannot be saved"):
        save_scene(sim, tmp_path / "a.scene")
    with pytest.raises(ValueError, match=r"ends in \.scene"):
        save_scene(ParticleSimulator(1, 1), tmp_path / "task_01.py")
    assert [path.read_text() for path in tmp_path.iterdir()] == [FORMAT_1]


def test_a_missing_scene_names_those_that_are_there(tmp_path):
    save_scene(ParticleSimulator(1, 1), tmp_path / "mine.scene")
    with pytest.raises(FileNotFoundError, match=r"scenes there are: mine\.scene"):
        load_scene(tmp_path / "my_world.scene")
