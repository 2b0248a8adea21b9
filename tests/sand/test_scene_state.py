"""Scene format 2: particles' own state."""

import codecs
from enum import Enum

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandlab import ParticleSimulator, load_scene, save_scene
from sandlab.extras import Kit
from tests.programs import DATA
from tests.sand.test_scenes import opened

pytestmark = pytest.mark.filterwarnings("error")
FORMAT_2 = (DATA / "format_2.scene").read_text()
Mood = Enum("Mood", "CALM CROSS")
kit = Kit()


@kit.flavor("COAL", "c", (9, 9, 9), state={"heat": 5})
def coal(self, neighbors):
    self.note = self.way = None


members = [*Mood, *kit.ParticleFlavor, *kit.Direction.__members__.values()]
items = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(), st.text(), st.sampled_from(members)
)


@given(items | st.lists(items) | st.lists(items).map(tuple))
def test_state_round_trips_exactly(tmp_path_factory, value):
    sim = kit.ParticleSimulator.from_board_string("c.\n.c")
    sim.particles[0][1].heat = sim.particles[1][1].note = value
    path = tmp_path_factory.mktemp("scene") / "a.scene"
    save_scene(sim, path)
    assert held(load_scene(path, kit.ParticleSimulator)) == held(sim)


def held(sim):
    return [repr(sorted(vars(one).items())) for column in sim.particles for one in column]


def test_format_2_reads_the_same_however_it_was_saved(tmp_path):
    clean = opened(tmp_path, FORMAT_2, kit.ParticleSimulator)
    (left,), (right,) = clean.particles
    assert (left.heat, right.heat, left.note) == (7, 2.5, ["OW, 1=2", True])
    assert right.way is kit.Direction.UP
    for data in [codecs.BOM_UTF8 + FORMAT_2.replace("\n", "\r\n").encode(), FORMAT_2.upper()]:
        assert held(opened(tmp_path, data, kit.ParticleSimulator)) == held(clean)
    save_scene(clean, tmp_path / "b.scene")
    assert (tmp_path / "b.scene").read_text() == FORMAT_2


def test_a_world_with_no_state_is_still_format_1(tmp_path):
    save_scene(kit.ParticleSimulator.from_board_string("s"), tmp_path / "a.scene")
    assert (tmp_path / "a.scene").read_text().startswith("sandlab scene 1\n")


@pytest.mark.parametrize(
    "value", [{1: 2}, [[1]], [0] * 101, "a" * 1001, 10**99, object()], ids=type
)
def test_what_cannot_be_saved_is_named_and_the_rest_is_kept(tmp_path, value):
    sim = kit.ParticleSimulator.from_board_string("c")
    sim.particles[0][0].heat, sim.particles[0][0].note = 8, value
    with pytest.warns(UserWarning, match="lacks `note` where it is"):
        save_scene(sim, tmp_path / "a.scene")
    assert load_scene(tmp_path / "a.scene", kit.ParticleSimulator).particles[0][0].heat == 8


def test_state_that_a_simulator_cannot_use_is_named(tmp_path):
    sand = FORMAT_2.replace("COAL", "SAND")
    with pytest.warns(UserWarning, match="`heat`, `note`, `way`, which this simulator cannot use"):
        assert len(vars(opened(tmp_path, sand, ParticleSimulator).particles[0][0])) == 2
    with pytest.warns(UserWarning, match="keeps but has no code for"):
        assert opened(tmp_path, sand, Kit().ParticleSimulator).particles[0][0].heat == 7
    for old, new in [("way", "action"), ("way", "RULES"), ("Direction.UP", "Gone.UP")]:
        with pytest.warns(UserWarning, match="cannot use and has left out"):
            opened(tmp_path, FORMAT_2.replace(old, new), kit.ParticleSimulator).tick()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("0=7", "2=7", "off its grid"),
        ("0=7", "0=print(7)", "damaged"),
        ("0=7", "0=[[7]]", "damaged"),
        ("heat", "__class__", "damaged"),
    ],
)
def test_bad_state_is_refused(tmp_path, old, new, complaint):
    with pytest.raises(ValueError, match=complaint):
        opened(tmp_path, FORMAT_2.replace(old, new), kit.ParticleSimulator)


@pytest.mark.parametrize("name", ["forest", "forest v1.2"])
def test_a_name_with_no_ending_gets_one(tmp_path, name):
    save_scene(ParticleSimulator(3, 2), tmp_path / name)
    assert [path.name for path in tmp_path.iterdir()] == [f"{name}.scene"]
    assert load_scene(tmp_path / name).width == 3
