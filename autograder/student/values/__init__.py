"""The self-checks and the judge share this one model of values, so that they cannot disagree.

Each kind of value is one class, which says how it is compared, shown, written as code and sent.
"""

from . import containers, files, frames, scalars, tensors  # noqa: F401  (each enters its kinds)
from .readers import as_array, as_choice, as_choices, as_number, as_sequence, as_typed_number
from .table import (
    Rules,
    Wrong,
    compare,
    expect,
    is_same,
    is_tensor,
    kind_for,
    kind_of,
    plain,
    show,
    show_call,
    uncomparable,
)

__all__ = [
    "Rules",
    "Wrong",
    "as_array",
    "as_choice",
    "as_choices",
    "as_number",
    "as_sequence",
    "as_typed_number",
    "compare",
    "expect",
    "is_same",
    "is_tensor",
    "kind_for",
    "kind_of",
    "plain",
    "show",
    "show_call",
    "uncomparable",
]
