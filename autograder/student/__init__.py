"""This package ships to students. It holds self-checks, hints and the rules for comparing."""

from .draws import my_letters, own_numbers
from .notes import Note
from .selfchecks import SelfChecks, expect_call
from .values import (
    Wrong,
    as_array,
    as_choice,
    as_choices,
    as_number,
    as_sequence,
    as_typed_number,
    expect,
)
from .variables import expect_share

__all__ = [
    "Note",
    "SelfChecks",
    "Wrong",
    "as_array",
    "as_choice",
    "as_choices",
    "as_number",
    "as_sequence",
    "as_typed_number",
    "expect",
    "expect_call",
    "expect_share",
    "my_letters",
    "own_numbers",
]
