"""The worlds that a learner's tests are run on. Each is the finished one, with methods changed."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from sandlab import Particle, ParticleSimulator
from sandlab.bugs import right_methods as right
from sandlab.bugs import wrong_methods as wrong

CANVAS_SIZE = 60, 40


class World:
    def __init__(self, about: str, **methods: Callable[..., Any]) -> None:
        self.about = about
        self._methods = methods

    @contextmanager
    def in_force(self) -> Iterator[None]:
        """Inside the block, the finished classes have these methods, however they were imported."""
        with ExitStack() as undo:
            for name, method in self._methods.items():
                owner = Particle if name in vars(Particle) else ParticleSimulator
                undo.callback(setattr, owner, name, vars(owner)[name])
                setattr(owner, name, method)
            yield


RIGHT_WORLDS = [
    World("is the finished simulator"),
    World(
        "rolls its dice with `random.random()`, and its `str` has no newline at the end",
        flow=right.flow_by_fractions,
        grow=right.grow_by_fractions,
        burn=right.burn_by_fractions,
        __str__=right.text_with_no_last_newline,
    ),
    World(
        "rolls its dice with `randint` and `choices`, and its `tick` passes over EMPTY cells",
        flow=right.flow_by_randint,
        grow=right.grow_by_choices,
        tick=right.tick_past_empty_cells,
    ),
]

SUSPECTS = {
    "A": World("Sand leaves a copy behind when it falls.", move_into=wrong.copy_into),
    "B": World("Sand falls all the way down in one tick.", tick=wrong.tick_from_the_top),
    "C": World("Barriers fall.", action=wrong.action_of_barriers_too),
    "D": World("Sand falls into a barrier, and destroys it.", tick=wrong.tick_through_barriers),
    "E": World("Sand falls into sand, so two grains become one.", fall=wrong.fall_into_sand),
    "F": World("A stack comes apart: only its lowest grain falls.", tick=wrong.tick_lowest_only),
    "G": World("Whatever ages lives one tick too long.", decrement_lifespan=wrong.age_slowly),
    "H": World("Whatever ages dies one tick too soon.", decrement_lifespan=wrong.age_quickly),
    "I": World("Flowers never die.", decrement_lifespan=wrong.age_all_but_flowers),
    "J": World("Falling makes a particle young again.", move_into=wrong.move_and_renew),
    "K": World(
        "Sand drops through the floor, and comes in at the top.", valid_index=wrong.no_floor
    ),
    "L": World("On a wide board, the right-hand columns get no turn.", tick=wrong.tick_a_square),
    "M": World("Water goes right less often than left.", flow=wrong.flow_with_two_rolls),
    "N": World("Fire spreads 1 time in 2.", burn=wrong.burn_half_the_time),
    "O": World("Fire does not spread to flowers.", burn=wrong.burn_only_plants),
    "P": World("One roll decides for all of a fire's neighbors.", burn=wrong.burn_with_one_roll),
    "Q": World("Plants sprout upward 2 times in 10.", grow=wrong.grow_up_too_often),
}


def suspect(letter: str, picture: str | None = None) -> ParticleSimulator:
    """An empty world with that suspect's bug in it, or else the board in `picture`."""
    if (key := str(letter).strip().upper()) not in SUSPECTS:
        first, *_, last = SUSPECTS
        raise ValueError(f'A suspect is a letter from "{first}" to "{last}", not {letter!r}.')

    class SuspectWorld(ParticleSimulator):
        def tick(self) -> None:
            with SUSPECTS[key].in_force():
                ParticleSimulator.tick(self)

    return (
        SuspectWorld(*CANVAS_SIZE) if picture is None else SuspectWorld.from_board_string(picture)
    )
