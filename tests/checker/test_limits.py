"""Code that hangs, quits or floods costs only its own task."""

import pytest

from tests.programs import LEARNER, check_file, learner, not_passed

MISBEHAVING = [
    ("while True: pass", "timed_out", "endless loop"),
    ("while True:\n            try:\n                while True: pass\n            except BaseException: pass", "timed_out", "endless loop"),
    ("import time; time.sleep(99)", "timed_out", "too long"),
    ("input('Which way?')", "crashed", "input()"),
    ("exit()", "crashed", "exit()"),
    ("import os; os._exit(0)", "crashed", "os._exit"),
    ("self.fall(neighbors)", "crashed", "recursion"),
    ("while True: print('{\"tasks\": []}' * 99)", "crashed", "printed too much"),
    ("hoard = []\n        while True: hoard.append(b'x' * 10**8)", "crashed", "memory"),
    ("raise KeyboardInterrupt", "crashed", "interrupted"),
]  # fmt: skip


@pytest.mark.parametrize(("code", "status", "words"), MISBEHAVING)
def test_misbehaving_costs_only_its_own_task(code, status, words):
    start = "def fall(self, neighbors):\n"
    verdicts = check_file(learner(start, f"{start}        {code}\n"), last=15)
    assert not_passed(verdicts) == {11: status}
    assert words in verdicts[11].message


def test_a_hang_in_action_is_met_once():
    verdicts = check_file(learner("self.fall(neighbors)", "while True: pass"))
    assert not_passed(verdicts) == {15: "timed_out"}
    assert "line 92, in action" in verdicts[15].message


@pytest.mark.parametrize("line", ["import os; os._exit(1)", "input()", "import nothing_like_it"])
def test_a_bad_top_level_line_costs_no_task_and_is_named(line):
    verdicts = check_file(f"{line}\n{LEARNER}", last=5)
    assert not_passed(verdicts) == {}
    assert f"mine.py, line 1: `{line}`" in verdicts[5].message


def test_a_line_that_crashes_in_a_class_costs_only_its_method():
    verdicts = check_file(
        learner("move_into(self, other)", "move_into(self, other=nobody)"), last=12
    )
    assert not_passed(verdicts) == {4: "crashed"}
    assert "nobody" in verdicts[4].message
