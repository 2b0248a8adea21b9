"""Saying why a world cannot be shared, and what to change."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from sandlab.sand.share.cases import NewCase
from sandlab.sand.turbo.layout import FLAVOR_BITS
from sandlab.sand.turbo.probe import State
from sandlab.sand.turbo.purity import Unfaithful
from sandlab.support import errors
from sandlab.support.faults import Fault, Status
from sandlab.support.objects import enum_name
from sandlab.support.pictures import UNKNOWN_COLOR, Figure, Tile
from sandlab.support.time_limit import Stopped

if TYPE_CHECKING:
    from sandlab.sand.share.learning import LearnedWorld

HEADLINE = "No page was written."
OFF_THE_GRID = Tile("#", (60, 60, 60))
OUT_OF_SIGHT = Tile(" ", (255, 255, 255))

# Turbo's reasons, by some of their words. The first that fits is used.
MANY_CASES = "different cases|seconds to learn|tables would take"
MANY_STATES = "particles have over"
WHAT_TO_CHANGE = {
    "there is no|does not call `action`": "Finish the tasks that write it, up to task 12.",
    MANY_CASES: (
        "Let that rule ask less. Look at one neighbor, picked at random, and not at the sum of "
        "them all; keep a number such as a heat whole, with few values; and compare flavors with "
        "`==` or `in [...]`, which ask less than `is`, `.name` or a set."
    ),
    MANY_STATES: (
        "If it should not go so far, mend the rule that sets it. If it should, stop it at an end, "
        "and keep it whole: `max(number, 0)` is never below 0, and `min` sets a top likewise."
    ),
    "cannot be changed": "Make them ordinary attributes, as task 5 has them.",
    "barrier that lies off": (
        "Beyond the edge, every neighbor is a BARRIER, and a rule has to leave BARRIER as it is. "
        "Test a neighbor's flavor before you change it. Most rules move only into EMPTY."
    ),
    "one barrier lies": "Have `get_neighbors` make a new BARRIER for each place off the grid.",
    "` holds a": "Keep only numbers, text, True, False, None, flavors, or tuples of these.",
    "rolls dice when|differs from side": (
        "Roll only in a rule, and keep the result in the particle's lifespan or its state."
    ),
    "questions": (
        "A loop that rolls until it is lucky has no last case. Make a list of the choices that "
        "would do, and pick one with `random.choice`."
    ),
    "`paint`": "Have `paint` change only cells near the click, in the same way each time.",
    "`color`": "Keep each of the three between 0 and 255, with `min` and `max`.",
    "`tick`|`get_neighbors`|its neighbors": (
        "Keep `tick` and `get_neighbors` as tasks 10 and 12 have them, and do the rest in a rule."
    ),
    "global variable|besides": (
        "A rule may change only particles. Take that out, or keep it in a particle's own state."
    ),
    "it uses `": "Take that out of the rules, and out of whatever they call.",
}
IN_GENERAL = (
    "A rule may use its particle, its neighbors, `random`, `math` and your own functions and "
    "constants. Dice that can be followed include `random()`, `randrange` and `choice`."
)
A_CLIP_WILL_DO = "A clip, from `record`, needs no such table."


class CannotShare(errors.Explained):
    def __init__(self, fault: Fault) -> None:
        super().__init__(f"{HEADLINE}\n\n{fault.text()}")
        self.fault = fault


@contextmanager
def explaining(doing: Callable[[], Fault], world: "LearnedWorld") -> Iterator[None]:
    """`doing` says what was being tried, and is called only if that goes wrong."""
    try:
        yield
    except Unfaithful as reason:
        fitting = (text for words, text in WHAT_TO_CHANGE.items() if re.search(words, str(reason)))
        cause, cure, fault = "", "", doing()
        if re.search(MANY_STATES, str(reason)):
            cause, fault = _widest(world), Fault(Status.FAILED)  # No one case is to blame.
        elif re.search(MANY_CASES, str(reason)) and world.tally.cases:
            cause, cure = _busiest(world)
        found = (
            "A page holds a table of all that the rules can do. This world's cannot be made, "
            f"because {reason}.{cause}"
            f"\nWhat to change: {cure or next(fitting, IN_GENERAL)}\n{A_CLIP_WILL_DO}"
        )
        raise CannotShare(fault._replace(found=found)) from None
    except (Exception, Stopped, SystemExit) as error:
        tried = doing()
        crash = errors.crash_fault(error)._replace(tried=tried.tried, figures=tried.figures)
        raise CannotShare(crash) from error


def _widest(world: "LearnedWorld") -> str:
    """A sentence on the attribute that has had the most values."""
    values = defaultdict(list)
    for flavor, lifespan, *own in world.states.all:
        for name, value in [("lifespan", lifespan), *own]:
            values[flavor, name].append(value)
    (whose, name), its = max(values.items(), key=lambda item: len(set(item[1])))
    numbers = [value for value in its if type(value) in (int, float)]
    span = f", from {min(numbers):,.6g} to {max(numbers):,.6g}" if numbers else ""
    forever = " A lifespan of -1 has to stay -1." * (name == "lifespan" and min(numbers) < -1)
    most = (
        f" So far {enum_name(whose)}'s `{name}` has had the most values: {len(set(its)):,}{span}."
    )
    return most + _home_of_rule(world, whose) + forever


def _busiest(world: "LearnedWorld") -> tuple[str, str]:
    """Sentences on the rule that has had the most cases, and its cure if one is known."""
    ((flavor, cases),) = world.tally.cases.most_common(1)
    most = f" The most, {cases:,}, are turns of {enum_name(flavor)}."
    cause, cure = world.tally.cause(flavor)
    return most + _home_of_rule(world, flavor) + cause, cure


def _home_of_rule(world: "LearnedWorld", flavor: Any) -> str:
    rule = getattr(world.states.cls, "RULES", {}).get(flavor)
    file = getattr(getattr(rule, "__code__", None), "co_filename", "")
    return f" Its rule is in {file.strip('<>')}." if file.startswith("<task") else ""


def described(state: State) -> str:
    flavor, lifespan, *own = state
    held = [("lifespan", lifespan)] * (lifespan != -1) + own
    values = ", ".join(f"{name} {errors.clipped(enum_name(value))}" for name, value in held)
    return f"{enum_name(flavor)} ({values})" if values else enum_name(flavor)


def called_on(method: str, state: State) -> Fault:
    return Fault(Status.FAILED, f"We called `{method}` on a cell of {described(state)}.")


def given_a_turn(world: "LearnedWorld", case: NewCase) -> Fault:
    """The neighborhood, as a picture and in words."""
    states, margin = world.states, world.study.margin
    letters = {name: letter for letter, (name, _) in reversed(world.flavors.items())}
    colors = dict(enumerate(world.colors))
    cells = dict(zip(world.tracer.steps, case.cells, strict=True))

    def tile(cell: int | None) -> Tile:
        if cell is None or cell == states.wall:
            return OFF_THE_GRID if cell else OUT_OF_SIGHT
        letter = letters.get(enum_name(states[cell][0]), "?")
        _, usual = world.flavors.get(letter, ("", UNKNOWN_COLOR))
        return Tile(letter, colors.get(cell >> FLAVOR_BITS, usual))

    def in_words(cell: int) -> str:
        return "off the grid (#)" if cell == states.wall else described(states[cell])

    span = range(-margin, margin + 1)
    picture = [[tile(cells.get((dx, dy))) for dx in span] for dy in reversed(span)]
    sides = [
        f"{enum_name(side)} is {in_words(cell)}"
        for side, step in world.study.probe.offsets.items()
        if (cell := cells[step]) != world.empty
    ]
    around = f"{'; '.join(sides)}. Any other neighbor" if sides else "Every neighbor"
    tried = (
        "A page has to know every case, even one that you have never met. We gave a turn to the "
        f"{in_words(case.cells[0])} in the middle. {around} is "
        f"{in_words(world.empty)}."
    )
    tried += _home_of_rule(world, states[case.cells[0]][0])
    return Fault(Status.FAILED, tried, figures=[Figure("Its neighborhood", picture)])
