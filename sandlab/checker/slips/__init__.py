"""Python slips that can spoil any task. Each has a mend, which is tried before it is told."""

from sandlab.checker.slips import dice, names, notation, returns
from sandlab.checker.slips.returns import value_is_wanted
from sandlab.checker.slips.suspect import Slip, Suspect, name_of

__all__ = ["SLIPS", "Slip", "Suspect", "name_of", "value_is_wanted"]

SLIPS: list[Slip] = [
    names.misspelt_name,
    names.never_set,
    names.missing_self,
    names.self_for_a_function,
    names.outside_name_for_self,
    notation.or_with_a_constant,
    notation.or_between_inequalities,
    notation.auto_not_called,
    notation.not_called,
    returns.missing_return,
    returns.return_on_some_paths,
    notation.comparison_for_assignment,
    notation.two_signs_for_a_step,
    notation.sign_for_and_or,
    notation.brackets_for_a_call,
    notation.dot_for_a_key,
    notation.loop_over_a_number,
    notation.text_for_a_constant,
    notation.text_for_a_member,
    dice.randint_includes_its_end,
    dice.choice_without_a_list,
    dice.rolled_only_once,
]
