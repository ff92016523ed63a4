"""This module describes code to run, and what can come of running it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.student.probes import Probe, changed, run_on_copies
from autograder.student.values import Wrong
from autograder.words import headline

OUT_OF_MEMORY, DISK_FULL, BROKEN = 86, 87, 88  # the child's exit status, when it gives up


@dataclass(frozen=True)
class Code:
    source: str
    label: str | None = None  # names the cell in tracebacks; without one it is never quoted
    keep_going: bool = False  # past a statement that fails, on to the next
    is_students: bool = False
    is_marked: bool = False  # by a person, so that its output is kept whatever came before it
    is_test: bool = False  # a plain one, of whose printing only the instructor's is kept
    sites: tuple[tuple[str, str], ...] = ()  # if it is a test's twin: see `twin.Site`
    place: float = -1  # the number of its cell in the handout; an added cell lies between two


@dataclass(frozen=True)
class QuotedLine:
    cell: str  # the label of its `Code`
    number: int
    text: str

    def __str__(self) -> str:
        return f"In {self.cell}, line {self.number}: `{self.text}`"


class Raised(Exception):
    """The student's code raised an exception. Only cells that have a label are in `lines`."""

    def __init__(
        self,
        kind: str,
        message: str,
        lines: Sequence[QuotedLine] = (),
        cause: str = "",
        values: str = "",
    ) -> None:
        super().__init__(kind, message, list(lines), cause, values)
        self.kind, self.message, self.lines = kind, message, list(lines)
        self.cause = cause  # in a teacher's words, where it is certain
        self.values = values  # what the failed line's variables held, where no cause is

    def __str__(self) -> str:
        said = [headline(self.kind, self.message), *map(str, self.lines), self.cause, self.values]
        return "\n".join(filter(None, said))


class Lacking(Raised, AttributeError):
    """The student's code raised AttributeError. This is one too, so `hasattr` works on a handle."""


class Stopped(Exception):
    """The student's process died, or was ended at a limit. The message says which."""

    def __init__(self, message: str, *, setting: str = "", killed: bool = False) -> None:
        super().__init__(message)
        self.setting = setting  # the field of `Limits` that it met, if any
        self.timeout = setting == "exercise_seconds"
        self.killed = killed  # by someone else, so perhaps through no fault of the student's


@dataclass(frozen=True)
class Returned:
    value: Any
    changed_arguments: bool = False
    form: str = ""  # its types, which the trip to the judge does not keep


@dataclass(frozen=True)
class ModuleParts:
    """This is all that a child gets of a corrected PyTorch module."""

    parameters: dict[str, Any]
    buffers: dict[str, Any]

    @classmethod
    def of(cls, module: Any) -> "ModuleParts":
        return cls(dict(module.named_parameters()), dict(module.named_buffers()))


Called = Returned | Raised
Call = tuple[Sequence[Any], Probe]  # the arguments, and how to try the function on them


def name_of_error(error: BaseException) -> str:
    """Name the error's kind. A probe's complaint keeps its mistake's id, as `Wrong:<id>`."""
    if type(error) is Wrong and error.mistake:
        return f"Wrong:{error.mistake}"
    return type(error).__name__


def form_of(value: Any, depth: int = 0) -> str:
    """Describe the types in a value.

    A tuple and an array may be equal, and yet code that uses one can fail on the other.
    """
    if isinstance(value, np.ndarray):
        return f"array of {value.dtype.kind}"
    if isinstance(value, tuple | list) and value and depth < 2:
        items = value[:8] if isinstance(value, tuple) else value[:1]
        return f"{type(value).__name__}({', '.join(form_of(item, depth + 1) for item in items)})"
    return type(value.item() if isinstance(value, np.generic) else value).__name__


def call_on_copy(
    function: Callable[..., Any], arguments: Sequence[Any], probe: Probe, watch: bool
) -> Returned:
    """Call the function on copies of the arguments. With `watch`, note whether it changed them."""
    value, copies = run_on_copies(probe, function, arguments)
    has_changed = watch and changed(probe.to_keep(arguments), probe.to_keep(copies))
    return Returned(value, has_changed, form_of(value))
