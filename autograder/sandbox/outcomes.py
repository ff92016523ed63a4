"""What can come of running a student's code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.student.probes import Probe, changed, run_on_copies
from autograder.student.values import Wrong

OUT_OF_MEMORY = 86  # the child's exit status after a MemoryError


class Raised(Exception):
    """The student's code raised an exception. `lines` are the student's own lines only."""

    def __init__(self, kind: str, message: str, lines: Sequence[str] = ()) -> None:
        super().__init__(kind, message, list(lines))
        self.kind, self.message, self.lines = kind, message, list(lines)

    def __str__(self) -> str:
        return "\n".join([f"{self.kind}: {self.message}".removesuffix(": "), *self.lines])


class Lacking(Raised, AttributeError):
    """An AttributeError, so that `hasattr` works on a handle."""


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
Call = tuple[Sequence[Any], Probe]  # the arguments, and how to try the function on them


def name_of_error(error: BaseException) -> str:
    """A probe's complaint keeps its mistake's id on the way to the judge, as `Wrong:<id>`."""
    id = error.mistake if type(error) is Wrong else None
    return type(error).__name__ + f":{id}" * bool(id)


def call_on_copy(
    function: Callable[..., Any], arguments: Sequence[Any], probe: Probe, watch: bool
) -> Returned:
    """With `watch`, it also notices whether the call changed its arguments."""
    value, copies = run_on_copies(probe, function, arguments)
    return Returned(value, watch and changed(arguments, copies))
