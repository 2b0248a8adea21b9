"""Lazy random numbers, whose value is decided only as far as the code asks about it.

A roll starts as the whole range of its die, and splits only when the code asks something about
it. `roll < 40` is one question with two answers, however many sides the die has.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

# Decides a question whose answer is yes in `part` cases out of `whole`.
Decide = Callable[[int, int], bool]


class UnseenDice(BaseException):
    """The code uses chance in a way that cannot be followed branch by branch."""


class Lazy:
    """Behaves as `value()`, which it puts off working out for as long as it can."""

    __slots__ = ()

    def value(self) -> Any:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        return getattr(self.value(), name)


def settled(thing: Any) -> Any:
    """`thing` with every lazy number in it worked out."""
    kind = type(thing)
    if issubclass(kind, Lazy):
        return thing.value()
    if kind in (tuple, list, set, frozenset):
        return kind(map(settled, thing))
    return thing


def _forward(name: str, function: Callable[..., Any]) -> None:
    setattr(Lazy, f"__{name}__", lambda *arguments: function(*map(settled, arguments)))


def _forward_both_ways(name: str, function: Callable[..., Any]) -> None:
    _forward(name, function)
    _forward(f"r{name}", lambda mine, other: function(other, mine))


for _name in "add sub mul truediv floordiv mod pow lshift rshift and or xor".split():  # noqa: SIM905
    _forward_both_ways(_name, getattr(operator, f"__{_name}__"))
_forward_both_ways("divmod", divmod)
for _name in "lt le gt ge eq ne neg pos abs invert index contains getitem".split():  # noqa: SIM905
    _forward(_name, getattr(operator, _name))
_BUILT_IN: list[Any] = [int, float, bool, str, repr, hash, format, round, len, iter]
for _function in [*_BUILT_IN, math.floor, math.ceil, math.trunc]:
    _forward(_function.__name__, _function)


def _is_number(thing: Any) -> bool:
    return type(thing) in (int, float, bool, Fraction) and math.isfinite(thing)


class LazyInt(Lazy):
    """A whole number: `shift` plus one of the faces from `faces[0]` up to `faces[1] - 1`."""

    __slots__ = ("decide", "faces", "shift")
    __class__ = int  # type: ignore[assignment]  # so that isinstance(roll, int) holds

    def __init__(self, decide: Decide, faces: list[int], shift: int = 0) -> None:
        self.decide = decide
        self.faces = faces  # shared with every number made from this one
        self.shift = shift

    def _below(self, limit: int) -> bool:
        low, high = self.faces
        cut = limit - self.shift
        if not low < cut < high:
            return cut >= high
        below = self.decide(cut - low, high - low)
        self.faces[below] = cut
        return below

    def value(self) -> int:
        while self.faces[1] - self.faces[0] > 1:
            self._below(sum(self.faces) // 2 + self.shift)
        return self.faces[0] + self.shift

    def __lt__(self, other: Any) -> Any:
        return self._below(math.ceil(other)) if _is_number(other) else self.value() < other

    def __le__(self, other: Any) -> Any:
        return self._below(math.floor(other) + 1) if _is_number(other) else self.value() <= other

    def __gt__(self, other: Any) -> Any:
        return not self <= other

    def __ge__(self, other: Any) -> Any:
        return not self < other

    def __eq__(self, other: Any) -> Any:
        return self <= other and self >= other if _is_number(other) else self.value() == other

    def __ne__(self, other: Any) -> Any:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.value())

    def __add__(self, other: Any) -> Any:
        if type(other) is int:
            return LazyInt(self.decide, self.faces, self.shift + other)
        return self.value() + other

    def __sub__(self, other: Any) -> Any:
        return self + -other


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

    __slots__ = ("decide", "scale", "shift", "span")
    __class__ = float  # type: ignore[assignment]

    def __init__(self, decide: Decide, span: list[float], scale: float = 1, shift: float = 0):
        self.decide = decide
        self.span = span
        self.scale = scale
        self.shift = shift

    def value(self) -> float:
        raise UnseenDice("it uses the exact value of a random float")

    def __lt__(self, other: Any) -> Any:
        if not _is_number(other):
            return self.value() < other
        low, high = self.span
        cut = (other - self.shift) / self.scale
        below = cut >= high
        if low < cut < high:
            part, whole = _share(low, cut, high)
            below = part >= whole
            if 0 < part < whole:
                below = self.decide(part, whole)
                self.span[below] = cut
        return below == (self.scale > 0)

    def __gt__(self, other: Any) -> Any:
        return not self < other

    # A float never lands on one exact value.
    __le__ = __lt__
    __ge__ = __gt__

    def __mul__(self, other: Any) -> Any:
        if not _is_number(other):
            return self.value() * other
        return (
            LazyFloat(self.decide, self.span, self.scale * other, self.shift * other)
            if other
            else 0.0
        )

    def __add__(self, other: Any) -> Any:
        if not _is_number(other):
            return self.value() + other
        return LazyFloat(self.decide, self.span, self.scale, self.shift + other)

    __rmul__ = __mul__
    __radd__ = __add__

    def __truediv__(self, other: Any) -> Any:
        return self * (1 / other)

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return self * -1 + other

    def __floor__(self) -> int:
        ends = [end * self.scale + self.shift for end in self.span]
        low, high = math.floor(min(ends)), math.ceil(max(ends))
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if self < middle else (middle, high)
        return low

    def __ceil__(self) -> int:
        return math.floor(self) + 1

    def __int__(self) -> int:
        floor = math.floor(self)
        return floor if floor >= 0 else floor + 1

    def __floordiv__(self, other: Any) -> float:
        return float(math.floor(self / other))

    def __round__(self, digits: int | None = None) -> float:
        if digits is None:
            return math.floor(self + 0.5)
        return math.floor(self * 10**digits + 0.5) / 10**digits

    def __format__(self, form: str) -> str:
        # A leftover print must not cost the exact odds, so it shows a value that could be.
        return format(sum(self.span) / 2 * self.scale + self.shift, form)

    def __repr__(self) -> str:
        return format(self)

    __str__ = __repr__
