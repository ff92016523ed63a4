"""These are the rules about how an answer works: `without=`, `changes=` and `dtypes=`."""

import builtins
import inspect
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import wraps
from typing import Any

from autograder.errors import CourseError
from autograder.sandbox.outcomes import Called, Raised
from autograder.sandbox.updates import Updated, overwrite
from autograder.student.in_place import RETURNED, InPlace
from autograder.student.probes import Probe, changed, copy_of
from autograder.student.values.tensors import uses_torch
from autograder.student.without import LOOPS, MISTAKES, Without
from autograder.words import listed

from .known import Case
from .workspace import Workspace

NO_LOOPS = (
    "Use no loops: no `for`, `while` or comprehension, and no stand-in for one, such as `map`, "
    "`apply`, `np.vectorize` or `np.apply_along_axis`."
)


@dataclass(frozen=True)
class MethodRules:
    reference: Any
    without: Without
    changes: tuple[str, ...]
    dtypes: bool

    @classmethod
    def of(cls, reference: Any, options: Mapping[str, Any]) -> "MethodRules":
        without, changes = (_names(options, option) for option in ("without", "changes"))
        for name in changes:
            if name not in inspect.signature(reference).parameters:
                raise ValueError(f"`changes` names `{name}`, which is none of its parameters")
        package, _, lesson = reference.__module__.partition(".")
        helpers = f"{lesson.partition('.')[0]}_" if without and package == "solutions" else ""
        return cls(reference, Without(without, helpers), changes, options.get("dtypes", False))

    def applied_to(self, case: Case, names: Sequence[str], has_use: bool) -> Case:
        """Give the case a probe that applies the rules. `names` are those of its arguments."""
        is_seen = has_use or case.probe.sees_changes
        probe = self._in_place(case, names) if self.changes and not is_seen else case.probe
        return replace(case, probe=replace(probe, without=self.without))

    def require_obeyed(self, cases: Sequence[Case], results: Iterable[Called]) -> None:
        """Refuse a reference that does not keep to its own rules."""
        breaks = f"the reference `{self.reference.__name__}` breaks its own rule"
        for result in results:
            if isinstance(result, Raised):
                if result.kind.removeprefix("Wrong:") in MISTAKES:
                    rule = f"`without={list(self.without.names)}`"
                    raise CourseError(f"{breaks} {rule}. A student would be told: {result.message}")
                return  # its error is the real problem, and is reported with its case
        probes = [case.probe for case in cases if isinstance(case.probe, InPlace)]
        for name in self.changes:
            if probes and not any(name in probe.must_change for probe in probes):
                raise CourseError(
                    f"{breaks} `changes={list(self.changes)}`: no case leaves `{name}` changed. "
                    f"Pass an array, a list or a dict, and update it as `{name} -= ...` does"
                )

    def require_known_names(self) -> None:
        """This imports the libraries, so it is for `sync`, and not for every grader."""
        for name in set(self.without.names) - {LOOPS}:
            _require_known(name)

    def in_words(self) -> Iterator[str]:
        """Yield the sentences that tell a student the rules."""
        if forbidden := [name for name in self.without.names if name != LOOPS]:
            yield f"Do not use {listed(forbidden, 'or')}."
        if LOOPS in self.without.names:
            yield NO_LOOPS
        if self.changes:
            yield f"Update {listed(self.changes)} in place."
        if self.dtypes:
            yield "The dtype of each array counts, as well as its values."

    def updating(self, workspace: Workspace, label: str) -> Callable[..., Any]:
        """Stand in for an answer in another process, so that a `use` sees its updates."""

        def call(*arguments: Any, **keywords: Any) -> Any:
            places = self._places_in_call(arguments, keywords)
            given = (*arguments, *keywords.values())
            probe = InPlace(
                keywords=(*keywords,), without=self.without, places=places, returns=True
            )
            (result,) = workspace.call_each(label, [(given, probe)])
            if isinstance(result, Raised):
                raise result
            for name, place in places.items():
                overwrite(given[place], result.value[name])
            return result.value[RETURNED]

        return call

    def reporting_updates(self) -> Callable[..., Any]:
        """Wrap the reference for a caller in another process, who must see its updates."""

        @wraps(self.reference)
        def call(*arguments: Any, **keywords: Any) -> Any:
            if uses_torch([arguments, keywords]):  # whose changes are always carried back
                return self.reference(*arguments, **keywords)
            given = [*arguments, *keywords.values()]
            places = self._places_in_call(arguments, keywords).values()
            for place in places:
                given[place] = copy_of(given[place])  # the values of a table may be read-only
            value = Probe(keywords=(*keywords,)).call(self.reference, given)
            return Updated(value, {place: given[place] for place in places})

        return call

    def _places_in_call(self, arguments: Sequence[Any], keywords: Iterable[str]) -> dict[str, int]:
        parameters = list(inspect.signature(self.reference).parameters)
        return self._places([*parameters[: len(arguments)], *keywords])

    def _places(self, names: Sequence[str]) -> dict[str, int]:
        return {name: names.index(name) for name in self.changes if name in names}

    def _in_place(self, case: Case, names: Sequence[str]) -> Probe:
        places, after = self._places(names), [copy_of(each) for each in case.arguments]
        returned = None
        with suppress(Exception):  # which is reported when the case is tried
            returned = case.probe.call(self.reference, after)
        moved = (name for name, at in places.items() if changed([case.arguments[at]], [after[at]]))
        return InPlace(
            keywords=case.probe.keywords,
            places=places,
            must_change=tuple(moved),
            returns=returned is not None,
        )


def _names(options: Mapping[str, Any], option: str) -> tuple[str, ...]:
    names = options.get(option, ())
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise TypeError(f"`{option}` takes a list of names, each in quotes")
    return tuple(names)


def _require_known(name: str) -> None:
    """Refuse a name in `without` that cannot be imported.

    A name that stands for nothing would forbid nothing, and no one would notice.
    """
    try:
        pkgutil.resolve_name(f"builtins.{name}" if hasattr(builtins, name.split(".")[0]) else name)
    except (ImportError, AttributeError, ValueError):
        raise CourseError(
            f"`without` names `{name}`, which cannot be imported. Write a name in full, as "
            '`import` takes it, such as "sklearn" or "numpy.linalg.lstsq", or else "loops"'
        ) from None
