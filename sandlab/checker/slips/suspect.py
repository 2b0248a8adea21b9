"""What a slip is given to look at."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from sandlab.checker.edits import Edit, Slot, slots
from sandlab.checker.trial import Finding
from sandlab.program.loading import Program
from sandlab.program.statements import Function


class Suspect(NamedTuple):
    """A function, or another definition, that took part in a failing case."""

    function: Any
    finding: Finding
    methods: set[str]  # of the whole assignment
    vocabulary: set[str]  # every name in the model answer
    program: Program
    should_return: bool = True
    top_level: Sequence[ast.stmt] = ()  # of its cell

    def nodes(self, kind: Any) -> Iterator[Any]:
        return (node for node in ast.walk(self.function) if isinstance(node, kind))

    def slots(self, kind: Any) -> Iterator[Slot]:
        return slots(self.function, kind)

    @property
    def parameters(self) -> list[str]:
        is_function = isinstance(self.function, Function)
        return [argument.arg for argument in self.function.args.args] if is_function else []


# A track's own slip may give a bare sentence, which is shown when nothing has been proved.
Slip = Callable[[Suspect], Iterator[Edit | str]]


def name_of(node: ast.AST) -> str:
    return getattr(node, "attr", getattr(node, "id", ""))
