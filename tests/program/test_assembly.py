import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sandlab.program.assembly import assemble
from sandlab.program.cells import Cell
from sandlab.program.statements import copied
from tests.programs import SAND, answers, load


def assembled(*bodies):
    cells = [Cell(task, f"%%task {task}\n{body}") for task, body in enumerate(bodies, start=1)]
    return assemble(cells, {"A"})


@given(st.permutations(answers()))
def test_the_order_in_which_cells_ran_makes_no_difference(cells):
    assert assemble(cells, SAND.names).text == assemble(answers(), SAND.names).text


def test_the_assembled_answers_are_an_ordinary_module():
    sim = load(assemble(answers(), SAND.names).text).ParticleSimulator.from_board_string("s\n.")
    sim.tick()
    assert str(sim) == ".\ns\n"


def test_classes_merge_and_the_later_task_wins():
    source = assembled(
        "class A(dict):\n    def f(self): return 1\n    def g(self): return 1",
        "class A:\n  # Why.\n  def f(self):\n    return '''a\n  b'''\n  def g(self):\n    ...",
        "class A:\n\tx = 1; y = 2\n\tdef h(self, other: A):\n\t\tif self.y:\n\t\t\treturn super().copy()",
    )
    a = load(source.text).A()
    assert (a.f(), a.g(), a.h(a), a.x, a.y) == ("a\n  b", 1, {}, 1, 2)
    assert "    # Why.\n    def f" in source.text


def test_trial_code_is_left_out_but_what_definitions_need_is_kept():
    source = assembled(
        "class A:\n    def f(self): return squares[2]\nsquares = {}\n"
        "for n in range(3):\n    squares[n] = n * n\na = A()\nprint(a.f())\n%time a.f()",
        "a = A().f()\nlimit = 3\nwhile True: pass",
    )
    module = load(source.text)
    assert (module.A().f(), module.limit, hasattr(module, "a")) == (4, 3, False)
    assert source.clashes == []


def test_a_class_waits_for_what_a_later_member_needs():
    source = assembled(
        "class A: pass", "LIMIT = 4\nclass A:\n    def f(self, n=LIMIT): return n", "B = A()"
    )
    assert load(source.text).B.f() == 4


@pytest.mark.parametrize(
    ("first", "second", "clash"),
    [
        ("def roll(): return 1", "def roll(): return 2", True),
        ("def roll(): return 1", "def roll():  # Again.\n    return 1", False),
        ("import random as roll", "from random import random as roll", True),
        ("import math as roll", "import os, math as roll", False),
        ("roll = 1", "roll = 2", True),
    ],
)
def test_a_name_bound_two_ways_is_reported_and_the_first_kept(first, second, clash):
    source = assembled(f"{first}\ndef use(): return roll", second)
    assert [(c.name, c.earlier.task, c.later.task) for c in source.clashes] == [
        ("roll", 1, 2)
    ] * clash
    assert not clash or second not in source.text


def test_magics_are_scratch_code_and_do_nothing_inside_a_function():
    source = assembled("!ls\nclass A:\n    def f(self):\n        %time 1\n        return (7\n% 4)")
    assert load(source.text).A().f() == 3
    assert [demo.node.lineno for demo in source.demos] == [2]


def test_a_copied_tree_is_equal_and_shares_no_node():
    tree = ast.parse("def f(a, *, b=1):\n    return {**a, b: [x for x in f'{a!r}']}")
    twin = copied(tree)
    assert ast.dump(twin, include_attributes=True) == ast.dump(tree, include_attributes=True)
    assert not set(ast.walk(tree)) & set(ast.walk(twin))
