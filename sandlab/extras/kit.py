"""New flavors and new rules for any simulator, which itself stays as it is."""

import inspect
import re
from collections.abc import Callable
from enum import StrEnum
from typing import Any

from sandlab.extras import additions
from sandlab.extras.additions import Appearance, Diagonal, OpenEnum, Rule
from sandlab.extras.character import Character
from sandlab.extras.method_copier import Copier
from sandlab.sand import adapter
from sandlab.simulator import ParticleSimulator
from sandlab.support.objects import functions_of
from sandlab.support.pictures import Color, is_color
from sandlab.support.sizes import checked_size

MOST_FLAVORS = 60
LONGEST_LIFESPAN = 10_000


class Kit:
    """Holds a `ParticleSimulator`, `Particle`, `ParticleFlavor` and `Direction` to add to."""

    def __init__(self, simulator: type = ParticleSimulator) -> None:
        if not isinstance(simulator, type):
            raise TypeError("A Kit builds on a class, as in Kit(ParticleSimulator).")
        sample = simulator(1, 1)
        adapter.require_simulator(sample)
        particle = type(sample.particles[0][0])
        sides = {side.name: side for side in sample.get_neighbors(0, 0)}
        self.Direction: Any = OpenEnum("Direction", sides | dict(Diagonal.__members__))
        self.ParticleFlavor: Any = OpenEnum("ParticleFlavor", adapter.flavors_by_name(sample))
        self.LETTER_TO_PARTICLE = adapter.flavors_by_letter(sample)
        fresh = map(particle, self.ParticleFlavor)
        self.LIFESPANS = {one.flavor: one.lifespan for one in fresh if one.lifespan != -1}
        self.Character: Any = type("Character", (Character,), {})

        self.Particle = _on_top_of(
            particle,
            additions.ParticleAdditions,
            RULES={},
            LOOKS={},
            BLANK=self.ParticleFlavor.EMPTY,
        )
        self.ParticleSimulator = _on_top_of(
            simulator,
            additions.SimulatorAdditions,
            DIRECTIONS=sides,
            LETTER_TO_PARTICLE=self.LETTER_TO_PARTICLE,
        )
        copier = Copier()
        copier.replace(particle, self.Particle)
        copier.replace(simulator, self.ParticleSimulator)
        if lifespans := adapter.look_up(sample, "LIFESPANS"):
            self.LIFESPANS |= lifespans
            copier.replace(lifespans, self.LIFESPANS)
        copier.copy_members(particle, self.Particle.__bases__[1])
        copier.copy_members(simulator, self.ParticleSimulator.__bases__[1])

    def flavor(
        self,
        name: str,
        letter: str | None = None,
        color: Color | None = None,
        lifespan: int | None = None,
    ) -> Callable[[Rule], Rule]:
        """Make the function below the whole turn of the flavor `name`, new or old.

        A new flavor needs a letter and a color. With a lifespan, it fades and dies as fire does.
        """
        if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w{0,29}", name, re.ASCII):
            raise ValueError('A flavor needs a name of one word, as in @flavor("OIL", ...).')
        name = name.upper()
        known = self.ParticleFlavor.__members__.get(name)
        if known is None and (letter is None or color is None):
            raise ValueError(f"{name} is a new flavor, so it needs a letter and a color.")
        if known is None and len(self.ParticleFlavor) >= MOST_FLAVORS:
            raise ValueError(f"A world can have at most {MOST_FLAVORS} flavors.")
        if letter is not None:
            letter = self._free_letter(letter, known)
        if color is not None and not is_color(color):
            raise ValueError(f"A color is three numbers from 0 to 255, not {color!r}.")
        if lifespan not in (None, -1):
            checked_size("A lifespan", lifespan, LONGEST_LIFESPAN)

        def add(rule: Rule) -> Rule:
            _require_rule(rule)
            member = _new_member(name) if known is None else known
            self.ParticleFlavor.__members__[name] = member
            self.Particle.RULES[member] = rule
            if known is None:
                self._give_look(member, color, lifespan or -1)
            elif color or lifespan:
                before = self.Particle(known)
                self._give_look(member, color or before.color(), lifespan or before.lifespan)
            if letter is not None:
                self._give_letter(letter, member)
            # Whatever looks for a program's dice looks through its methods.
            setattr(self.Particle, f"_{name}_rule", rule)
            return rule

        return add

    def _give_look(self, flavor: Any, color: Any, lifespan: int) -> None:
        red, green, blue = map(int, color)
        self.Particle.LOOKS[flavor] = Appearance((red, green, blue), lifespan)
        self.LIFESPANS.pop(flavor, None)
        if lifespan != -1:
            self.LIFESPANS[flavor] = lifespan

    def _free_letter(self, letter: Any, flavor: Any) -> str:
        one = letter.lower() if isinstance(letter, str) else ""
        if len(one) != 1 or not one.isprintable() or one.isspace():
            raise ValueError(f'A flavor\'s letter is one character, such as "o", not {letter!r}.')
        owner = self.LETTER_TO_PARTICLE.get(one, flavor)
        if owner != flavor:
            taken = " ".join(self.LETTER_TO_PARTICLE)
            raise ValueError(f"The letter {one!r} is {owner.name}'s. These are taken: {taken}")
        return one

    def _give_letter(self, letter: str, flavor: Any) -> None:
        letters = self.LETTER_TO_PARTICLE
        for old in [old for old in letters if letters[old] == flavor and old != letter]:
            del letters[old]
        letters[letter] = flavor

    def reopen(self, cls: type) -> type:
        """A class decorator: the body of `class Particle:` goes into this kit's own Particle."""
        target = getattr(self, cls.__name__)
        for name, value in vars(cls).items():
            if name not in ("__dict__", "__weakref__", "__module__", "__doc__"):
                setattr(target, name, value)
        for function in functions_of(cls):
            for cell in function.__closure__ or ():
                if cell.cell_contents is cls:  # This is how `super()` finds its place.
                    cell.cell_contents = target
        return target


def _on_top_of(original: type, addition: type, **constants: Any) -> Any:
    """Three layers: room for `reopen`, our additions, and copies of the original's methods."""
    copies = type(original.__name__, (original,), {})
    return type(original.__name__, (addition, copies), constants)


def _new_member(name: str) -> Any:
    make: Any = StrEnum
    return make("ParticleFlavor", [name], module=__name__)[name]


def _require_rule(rule: Any) -> None:
    try:
        inspect.signature(rule).bind("self", "neighbors")
    except (TypeError, ValueError):
        raise TypeError("Under @flavor goes a function like `def oil(self, neighbors):`") from None
