"""The Bug hunt track's checks."""

from functools import partial

from . import forests, hunts, own_tests, wind

CHECKS = {
    "tests of falling": partial(own_tests.check, suspects="ABCDEF"),
    "tests of lifespans and edges": partial(own_tests.check, suspects="GHIJKL"),
    "tests of chance": partial(own_tests.check, suspects="MNOPQ", to_question=own_tests.COUNT),
    "Dunes": hunts.dunes,
    "Sparks": hunts.sparks,
    "forest": forests.forest,
    "crosses": forests.crosses,
    "crossing_rate": forests.crossing_rate,
    "THRESHOLD": forests.threshold,
    "drift": wind.drift,
    "Calm": wind.calm,
}
