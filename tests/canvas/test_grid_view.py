import pytest

from sandlab.canvas import GridView


def test_painting_stepping_and_clearing():
    view = GridView(lambda grid: grid[::-1], ["black", (255, 0, 0)], width=3, height=2)
    view._brush._down(0.5, 0.5)
    view._brush._up(1.5, 0.5)
    assert view.grid == [[1, 1, 0], [0, 0, 0]]
    view._brush._down(0.5, 0.5)
    view.step()
    assert view.grid == [[0, 0, 0], [0, 1, 0]]
    view.clear()
    assert view.grid == [[0, 0, 0], [0, 0, 0]]


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (lambda grid: [[7]], "has no color"),
        (lambda grid: grid * 2, "2 rows of 1"),
        (lambda grid: 3, "not a list of equal rows"),
        (lambda grid: grid.clear() or 1 / 0, "ZeroDivisionError"),
    ],
)
def test_a_wrong_step_is_shown_and_leaves_the_world(step, words):
    view = GridView(step, {".": "black", "#": "gold"}, ["#"])
    view.step()
    assert words in view._error.value and view.grid == [["#"]]
