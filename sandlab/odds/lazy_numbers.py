"""Lazy random numbers, whose value is decided only as far as the code asks about it.

A roll starts as the whole range of its die, and splits only when the code asks something about
it. `roll < 40` is one question with two answers, however many sides the die has.
"""

import math
import operator
import random
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, partialmethod
from numbers import Real
from typing import Any

from sandlab.odds import following
from sandlab.odds.following import Decide as Decide
from sandlab.odds.following import UnseenDice as UnseenDice
from sandlab.odds.following import ask, refuse

Operator = Callable[[Any, Any], Any]

MOST_FACES = 1 << 20  # of a roll whose exact value is wanted


class Lazy:
    """Behaves as `value()`, which it puts off working out for as long as it can."""

    __slots__ = ()

    def value(self) -> Any:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            getattr(self.__class__, name)  # Libraries look for hooks that no number has.
        return getattr(self.value(), name)

    def __copy__(self) -> Any:
        return self

    def __deepcopy__(self, memo: Any) -> Any:
        return self

    def __reduce_ex__(self, protocol: Any) -> Any:
        return operator.getitem, ((self.value(),), 0)


def settled(thing: Any) -> Any:
    """`thing` with every lazy number in it worked out."""
    kind = type(thing)
    if issubclass(kind, Lazy):
        return thing.value()
    if kind in (tuple, list, set, frozenset):
        return kind(map(settled, thing))
    return thing


def forward(cls: type, name: str, function: Callable[..., Any]) -> None:
    """Give `cls` a special method that works on settled values."""
    setattr(cls, f"__{name}__", lambda *arguments: function(*map(settled, arguments)))


def _reflected(function: Operator) -> Operator:
    return lambda mine, other: function(other, mine)


for _name in "add sub mul truediv floordiv mod divmod pow lshift rshift and or xor".split():  # noqa: SIM905
    _operator: Any = getattr(operator, f"__{_name}__", divmod)
    forward(Lazy, _name, _operator)
    forward(Lazy, f"r{_name}", _reflected(_operator))
for _name in "lt le gt ge eq ne neg pos abs invert index".split():  # noqa: SIM905
    forward(Lazy, _name, getattr(operator, _name))
_BUILT_IN: list[Any] = [int, float, bool, str, repr, hash, format, round, pow]
for _function in [*_BUILT_IN, math.floor, math.ceil, math.trunc]:
    forward(Lazy, _function.__name__, _function)


def _is_number(thing: Any) -> bool:
    kind = type(thing)
    return kind is int or ((kind is float or issubclass(kind, Real)) and math.isfinite(thing))


class LazyInt(Lazy):
    """One of the faces from `faces[0]` up to `faces[1] - 1`, put through `formula`.

    A formula only rises or only falls, so any comparison cuts the faces in two. The faces are
    equally likely, unless they are the whole part of the float `source`.
    """

    __slots__ = ("faces", "formula", "source")

    def __init__(
        self, faces: list[int], formula: Callable[[int], Any] = int, source: Any = None
    ) -> None:
        self.faces = faces  # shared with every number made from this one
        self.formula = formula
        self.source = source

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return type(self.formula(self.faces[0]))  # so that isinstance(roll, int) holds

    def _cut(self, face: int) -> bool:
        """Is the roll below this face?"""
        low, high = self.faces
        if self.source is not None:
            below = bool(self.source < face)
        elif following.current:
            below = ask(face - low, high - low)
        else:
            below = random.randrange(low, high) < face
        self.faces[below] = face
        return below

    def value(self) -> Any:
        faces = self.faces
        while self.formula(faces[0]) != self.formula(faces[1] - 1):
            if faces[1] - faces[0] > MOST_FACES and following.current:
                refuse("it uses the exact value of a very large random number")
            self._cut((faces[0] + faces[1]) // 2)
        return self.formula(faces[0])

    def _compare(self, test: Operator, other: Any) -> Any:
        if type(other) is not int and not _is_number(other):
            return test(self.value(), other)
        formula, low, high = self.formula, self.faces[0], self.faces[1] - 1
        first, last = test(formula(low), other), test(formula(high), other)
        if first == last:
            return first
        if formula is int and type(other) is int:  # The answer changes at `other`, or just after.
            low, high = max(low, other - 1), min(high, other + 1)
        while high - low > 1:
            middle = (low + high) // 2
            if test(formula(middle), other) == first:
                low = middle
            else:
                high = middle
        return first if self._cut(high) else last

    def __lt__(self, other: Any) -> Any:
        return self._compare(operator.lt, other)

    def __le__(self, other: Any) -> Any:
        return self._compare(operator.le, other)

    def __gt__(self, other: Any) -> Any:
        return self._compare(operator.gt, other)

    def __ge__(self, other: Any) -> Any:
        return self._compare(operator.ge, other)

    def __eq__(self, other: Any) -> Any:
        is_plain = self.formula is int and type(other) is int
        if is_plain and not self.faces[0] <= other < self.faces[1]:
            return False  # The usual answer, down a chain of `elif`s.
        return self <= other and self >= other if _is_number(other) else self.value() == other

    def __ne__(self, other: Any) -> Any:
        return self < other or self > other if _is_number(other) else self.value() != other

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __hash__(self) -> int:
        return hash(self.value())

    def then(self, step: Callable[[Any], Any]) -> "LazyInt":
        formula = self.formula
        return LazyInt(self.faces, lambda face: step(formula(face)), self.source)

    def _combine(self, function: Operator, other: Any) -> Any:
        if _is_number(other) and other:
            return self.then(lambda mine: function(mine, other))
        return function(self.value(), other)

    __add__ = partialmethod(_combine, operator.add)
    __sub__ = partialmethod(_combine, operator.sub)
    __mul__ = partialmethod(_combine, operator.mul)
    __truediv__ = partialmethod(_combine, operator.truediv)
    __floordiv__ = partialmethod(_combine, operator.floordiv)
    __radd__ = partialmethod(_combine, _reflected(operator.add))
    __rsub__ = partialmethod(_combine, _reflected(operator.sub))
    __rmul__ = partialmethod(_combine, _reflected(operator.mul))


def whole_roll(faces: list[int], formula: Callable[[int], Any] = int, source: Any = None) -> Any:
    roll = LazyInt(faces, formula, source)
    follower = following.current
    return follower.settle(roll) if follower and follower.settle else roll


@lru_cache(maxsize=4096)
def exactly(number: float) -> Fraction:
    """The fraction that was meant: 2/5 for 0.4, and 1/3 for 1 / 3."""
    return Fraction(number).limit_denominator(10**9)


@lru_cache(maxsize=4096)
def _share(low: float, cut: float, high: float) -> tuple[int, int]:
    share = (exactly(cut) - exactly(low)) / (exactly(high) - exactly(low))
    return share.numerator, share.denominator


class LazyFloat(Lazy):
    """A float: `shift` plus `scale` times a number from `span[0]` to `span[1]`."""

    __slots__ = ("scale", "shift", "span")
    __class__ = float  # type: ignore[assignment]

    def __init__(self, span: list[float], scale: float = 1, shift: float = 0) -> None:
        self.span = span
        self.scale = scale
        self.shift = shift

    def value(self) -> float:
        low, high = self.span
        if low != high:
            if following.current:
                refuse("it uses the exact value of a random float")
            self.span[:] = [random.uniform(low, high)] * 2
        return self.span[0] * self.scale + self.shift

    def __lt__(self, other: Any) -> Any:
        if not (_is_number(other) and following.current):
            return self._compare_exactly(operator.lt, other)
        low, high = self.span
        cut = float((other - self.shift) / self.scale)
        below = cut >= high
        if low < cut < high:
            part, whole = _share(low, cut, high)
            below = part >= whole
            if 0 < part < whole:
                below = ask(part, whole)
                self.span[below] = cut
        return below == bool(self.scale > 0)

    def __gt__(self, other: Any) -> Any:
        return not self < other if _is_number(other) else self._compare_exactly(operator.gt, other)

    def _compare_exactly(self, test: Operator, other: Any) -> Any:
        test(0.5, other)  # What no float can be compared with is an error, whatever the roll.
        return test(self.value(), other)

    # A float never lands on one exact value.
    __le__ = __lt__
    __ge__ = __gt__

    def __mul__(self, other: Any) -> Any:
        if not _is_number(other):
            return self.value() * other
        return LazyFloat(self.span, self.scale * other, self.shift * other) if other else 0.0

    def __add__(self, other: Any) -> Any:
        if not _is_number(other):
            return self.value() + other
        return LazyFloat(self.span, self.scale, self.shift + other)

    __rmul__ = __mul__
    __radd__ = __add__

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return self * -1 + other

    def _floor(self, formula: Callable[[int], Any] = int) -> Any:
        ends = sorted(end * self.scale + self.shift for end in self.span)
        low = math.floor(ends[0])
        return whole_roll([low, max(low + 1, math.ceil(ends[1]))], formula, self)

    __floor__ = _floor

    def __ceil__(self) -> Any:
        return self._floor(lambda face: face + 1)

    def __trunc__(self) -> Any:
        return self._floor(lambda face: face + (face < 0))

    def __int__(self) -> int:
        return operator.index(self.__trunc__())

    def __floordiv__(self, other: Any) -> Any:
        return (self / other)._floor(float)

    def __round__(self, digits: int | None = None) -> Any:
        if digits is None:
            return (self + 0.5)._floor()
        return (self * 10**digits + 0.5)._floor(lambda face: face / 10**digits)

    def __format__(self, form: str) -> str:
        if not following.current:
            return format(self.value(), form)
        # A leftover print must not cost the exact odds, so it shows a value that could be.
        following.current.showed_a_guess = True
        return format(sum(self.span) / 2 * self.scale + self.shift, form)

    def __repr__(self) -> str:
        return format(self)

    __str__ = __repr__


class _IntType(type):
    def __call__(cls, *arguments: Any, **options: Any) -> Any:
        if len(arguments) == 1 and not options:
            if type(roll := arguments[0]) is LazyFloat:
                return math.trunc(roll)
            if type(roll) is LazyInt:
                return roll.then(int)
        return int(*arguments, **options)

    def __instancecheck__(cls, thing: Any) -> bool:
        return isinstance(thing, int)

    def __subclasscheck__(cls, other: type) -> bool:
        return issubclass(other, int)


class PatientInt(int, metaclass=_IntType):
    """Stands in for `int`, which would settle `int(random() * 100)` in a hundred branches."""
