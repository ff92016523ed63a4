"""Beside a reference, an author declares hidden cases and answers known to be right or wrong."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from autograder.student.probes import Probe
from autograder.student.values import is_tensor

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Case:
    arguments: tuple[Any, ...]
    label: str | None = None
    private: bool = False
    group: str = ""
    use: Callable[..., Any] | None = None
    probe: Probe = field(default_factory=Probe)
    is_example: bool = False  # if so, the self-check makes it public
    edge_case: str = ""  # names the stated edge that it tries, such as "ties"

    @property
    def size(self) -> int:
        return sum(_size(argument) for argument in self.arguments)

    def by_name(self, function: Callable[..., Any]) -> dict[str, Any]:
        """Return the arguments by the names of the function's parameters."""
        count = len(self.arguments) - len(self.probe.keywords)
        names = list(inspect.signature(function).parameters)[:count]
        names += [str(place) for place in range(len(names), count)]  # which go to `*arguments`
        return dict(zip([*names, *self.probe.keywords], self.arguments, strict=True))


def case(*arguments: Any, label: str | None = None, private: bool = False, group: str = "") -> Case:
    """Make a case from one call's arguments.

    Feedback shows `label` in place of arguments too large to read. It shows nothing of a
    `private` case: use that where the result is also a typed answer. Each `group` of cases earns
    its share of the marks by itself.
    """
    return Case(arguments, label, private, group)


@dataclass(frozen=True, eq=False)
class Mistake:
    id: str
    teaching: str
    answer: Any


class KnownAnswers:
    """This holds wrong answers that get a diagnosis, and other right ones that the audit tries.

    Declare the commonest mistake first: a synthetic class makes it most often.
    """

    def __init__(self) -> None:
        self.mistakes: list[Mistake] = []
        self.alternatives: list[Any] = []
        self.equivalents: dict[str, str] = {}

    def mistake(self, id: str, teaching: str) -> Callable[[Function], Function]:
        def declare(function: Function) -> Function:
            self.typed_mistake(function, id, teaching)
            return function

        return declare

    def right(self, function: Function) -> Function:
        self.typed_right(function)
        return function

    def typed_mistake(self, value: Any, id: str, teaching: str) -> None:
        self.mistakes.append(Mistake(id, teaching, value))

    def typed_right(self, value: Any) -> None:
        self.alternatives.append(value)

    def equivalent(self, label: str, reason: str) -> None:
        """Declare that the mutant which the audit calls `label` is a right answer too."""
        if not reason.strip():
            raise ValueError(f'say why "{label}" is a right answer too')
        self.equivalents[label] = reason


def _size(value: Any) -> int:
    if is_tensor(value):
        return value.numel()
    if isinstance(size := getattr(value, "size", None), int):
        return size
    if isinstance(value, list | tuple | range | set | dict):
        return sum(_size(item) for item in value)
    return 1
