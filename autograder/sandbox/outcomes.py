"""What can come of running a student's code."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

OUT_OF_MEMORY = 86  # the child's exit status after a MemoryError


class Raised(Exception):
    """The student's code raised an exception. `lines` are the student's own lines only."""

    def __init__(self, kind: str, message: str, lines: Sequence[str] = ()) -> None:
        super().__init__(kind, message, list(lines))
        self.kind, self.message, self.lines = kind, message, list(lines)

    def __str__(self) -> str:
        return "\n".join([f"{self.kind}: {self.message}".removesuffix(": "), *self.lines])


class Stopped(Exception):
    """The student's process died, or was ended at a limit. The message says which."""

    def __init__(self, message: str, *, timeout: bool = False, killed: bool = False) -> None:
        super().__init__(message)
        self.timeout = timeout
        self.killed = killed  # by someone else, so perhaps through no fault of the student's


@dataclass(frozen=True)
class Returned:
    value: Any
    changed_arguments: bool = False


Called = Returned | Raised


def call_on_copy(function: Callable[..., Any], arguments: Sequence[Any]) -> Returned:
    """Call with fresh copies, so that no case can spoil the next, and notice any change to them."""
    copies = [copy.deepcopy(argument) for argument in arguments]
    value = function(*copies)
    changed = any(
        isinstance(before, np.ndarray) and not np.array_equal(before, after)
        for before, after in zip(arguments, copies, strict=True)
    )
    return Returned(value, changed)
