"""A workspace is the judge's view of a notebook's names, in whichever process they live."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, Protocol, TypeVar

from autograder.sandbox.outcomes import Call, Called, Raised, call_on_copy, name_of_error
from autograder.student.probes import Probe
from autograder.student.without import Without

T = TypeVar("T")


class Workspace(Protocol):
    def get(self, name: str) -> Any:
        """Return the name's value, or `...` when it has none."""

    def call_each(self, name: str, calls: Sequence[Call], watch: bool = False) -> list[Called]:
        """Make each call. With `watch`, each result also says whether its arguments changed."""

    def forbid(self, without: Without) -> None:
        """Hold each call through a handle to this rule, until another is given."""

    def step(self, action: Callable[[], T]) -> T:
        """Do the action with a fresh allowance of time. If it raises Stopped, others may follow."""

    def rerun(self, action: Callable[[], T]) -> T:
        """Take a step for an experiment of ours, whose time is not the student's."""

    def apart(
        self, seconds: float | None, memory_mb: float | None
    ) -> AbstractContextManager["Workspace"]:
        """Open a copy with these limits, from which nothing that the code does comes back."""


class Namespace:
    """This workspace is in our own process: an instructor's kernel, or code from `solutions`."""

    def __init__(self, names: Mapping[str, Any]) -> None:
        self._names = names

    def get(self, name: str) -> Any:
        return self._names.get(name, ...)

    def call_each(self, name: str, calls: Sequence[Call], watch: bool = False) -> list[Called]:
        return [try_here(self._names[name], *call, watch) for call in calls]

    def forbid(self, without: Without) -> None:
        """There are no handles here, so the caller's own watch sees every call."""

    def step(self, action: Callable[[], T]) -> T:
        return action()

    def rerun(self, action: Callable[[], T]) -> T:
        return action()

    def apart(
        self, seconds: float | None, memory_mb: float | None
    ) -> AbstractContextManager[Workspace]:
        return nullcontext(self)


def try_here(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    probe: Probe = Probe(),  # noqa: B008
    watch: bool = False,
) -> Called:
    try:
        # Known mistakes divide by zero and the like on purpose.
        with warnings.catch_warnings(action="ignore"):
            return call_on_copy(function, arguments, probe, watch)
    except Exception as error:
        return Raised(name_of_error(error), str(error))
