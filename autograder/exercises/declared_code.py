"""A declared function or class acts as the reference, and collects its cases and mistakes."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from autograder.sandbox.outcomes import Returned
from autograder.student.values import Rules, Wrong, as_array, uncomparable
from autograder.student.without import Without

from .code import edited
from .data_files import BEING_LOADED
from .functions import Function
from .known import Case, KnownAnswers
from .leaks.held_out import require_parameters
from .method_rules import MethodRules
from .probe_builders import Results

CASE_OPTIONS = ("label", "private", "group", "edge_case", "use")
FUNCTION_OPTIONS = (
    "weight",
    "tolerance",
    "use",
    "verify",
    "keeps_arguments",
    "ordered",
    "ignore_index",
    "groups",
    "held_out",
)
SORTING_NAMES = {"sorted", "sort_values", "nlargest", "nsmallest", "most_common", "argsort"}


class ParentExercise(Protocol):
    """This is what declared code needs of the exercise that it belongs to."""

    id: str
    title: str

    def self_check(self, check: Callable[..., Any]) -> Callable[..., Any]: ...


class DeclaredAnswer:
    """This holds a reference, and the other answers that are known to be right or wrong."""

    def __init__(
        self,
        exercise: ParentExercise,
        reference: Any,
        options: dict[str, Any],
        allowed: Sequence[str],
    ) -> None:
        if not callable(reference):
            raise TypeError("this is a decorator: write it on the line above a `def` or a `class`")
        self.exercise, self.__wrapped__, self.__name__ = exercise, reference, reference.__name__
        unknown = [name for name in options if name not in allowed]
        if unknown:
            raise TypeError(
                f"`{self.__name__}` has no option `{unknown[0]}`. Choose from: {', '.join(allowed)}"
            )
        self.known, self.method = KnownAnswers(), MethodRules.of(reference, options)

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        return self.__wrapped__(*arguments, **keywords)

    def self_check(self, check: Callable[..., Any]) -> Callable[..., Any]:
        return self.exercise.self_check(check)

    def in_words(self) -> Iterator[str]:
        """Yield the sentences that `sync` adds to the docstring."""
        return self.method.in_words()

    def mistake(self, id: Any, teaching: str = "", change: Mapping[str, str] | None = None) -> Any:
        """Declare wrong code: the function below, or the reference with a `change` to its text.

        Used bare, it takes the id from the function's name and the teaching from its docstring.
        """
        if callable(id):
            if not id.__doc__:
                raise ValueError(f"the mistake `{id.__name__}` needs a docstring, for the student")
            return self.mistake(id.__name__.replace("_", "-"), " ".join(id.__doc__.split()))(id)
        declare = self.known.mistake(id, teaching)
        return declare(edited(self.__wrapped__, change)) if change else declare

    def right(self, answer: Any) -> Any:
        """Declare another right answer, written differently, for the audit to try."""
        return self.known.right(answer)

    def equivalent(self, label: str, reason: str) -> None:
        self.known.equivalent(label, reason)


class DeclaredCode(DeclaredAnswer):
    def __init__(
        self,
        exercise: ParentExercise,
        reference: Any,
        builder: type[Results],
        options: dict[str, Any],
    ) -> None:
        allowed = [*FUNCTION_OPTIONS, "without", "dtypes", *builder.options]
        super().__init__(exercise, reference, options, allowed)
        self._builder = builder(reference, options)
        require_parameters(options.get("held_out", ()), self._builder.parameters, self.__name__)
        self._options = {name: options[name] for name in FUNCTION_OPTIONS if name in options}
        self._options["method"] = self.method
        self._written: list[tuple[Case, dict[str, Any], str | None]] = []
        self._notes: list[str] = []

    def __mro_entries__(self, _: Any) -> tuple[type]:
        return (self.__wrapped__,)  # so that a mistake can be a subclass

    def __deepcopy__(self, _: Any) -> "DeclaredCode":
        return self

    def __reduce__(self) -> Any:
        raise TypeError(f"the reference `{self.__name__}` is secret, so it cannot be an argument")

    def case(self, *arguments: Any, **named: Any) -> None:
        """Add a hidden case. A keyword that is no option of a case is passed to the function."""
        self._add(arguments, named, None)

    def example(self, *arguments: Any, advice: str = "", **named: Any) -> None:
        """Add a public case, which the self-check tries. `advice` is shown when it fails there."""
        self._add(arguments, named, advice)

    @cached_property
    def part(self) -> Function:
        hidden = [case for case, advice in self._cases if advice is None]
        if not hidden:
            raise ValueError(f"`{self.__name__}` needs a hidden `.case(...)`")
        # An example is graded too, unless it would make a group of its own.
        groups = {case.group for case in hidden}
        cases = [case for case, _ in self._cases if case.group in groups]
        self._builder.check(cases)
        return Function(self.__name__, self.__wrapped__, cases, self.known, **self._options)

    def notes_for_the_author(self) -> list[str]:
        order_is_settled = self._options.keys() & {"ordered", "ignore_index", "verify"}
        if order_is_settled or not self._names_used & SORTING_NAMES:
            return self._notes
        if not any(map(self._builder.has_labels, self.part.expected.values())):
            return self._notes
        return [
            *self._notes,
            f"`{self.__name__}` sorts, but an answer in any order earns the marks. Give it "
            "`ordered=True` if the order should count, or else `ordered=False`.",
        ]

    @property
    def examples(self) -> list[tuple[Case, str]]:
        return [(case, advice) for case, advice in self._cases if advice is not None]

    def _add(self, arguments: Sequence[Any], named: dict[str, Any], advice: str | None) -> None:
        ours = (*CASE_OPTIONS, *self._builder.case_options)
        ambiguous = [name for name in named if name in ours and name in self._builder.parameters]
        if ambiguous:
            raise TypeError(
                f"`{ambiguous[0]}=` is an option of a case, and a parameter of `{self.__name__}` "
                "too. Pass the argument by position"
            )
        keywords = {name: value for name, value in named.items() if name not in ours}
        options = {name: named[name] for name in CASE_OPTIONS if name in named}
        given = BEING_LOADED.get().portable((*arguments, *keywords.values()))
        case = Case(given, is_example=advice is not None, **options)
        extras = {name: named[name] for name in self._builder.case_options if name in named}
        self._written.append((case, extras | {"keywords": tuple(keywords)}, advice))

    @cached_property
    def _cases(self) -> list[tuple[Case, str | None]]:
        as_written = self._built(unannotated_as_arrays=False)
        if not self._names_used & {"np", "numpy"}:
            return as_written
        as_arrays = self._built(unannotated_as_arrays=True)
        if self._needs_arrays(as_written, as_arrays):
            self._notes.append(
                f"`{self.__name__}` gets its lists as NumPy arrays, since the reference needs "
                "them. Say so in the prompt, or annotate a parameter as `list` to prevent it."
            )
            return as_arrays
        return as_written

    def _built(self, unannotated_as_arrays: bool) -> list[tuple[Case, str | None]]:
        built = []
        for case, extras, advice in self._written:
            count = len(case.arguments) - len(extras["keywords"])
            positional = self._builder.parameters[:count]
            positional += [""] * (count - len(positional))  # those that go to `*arguments`
            names = [*positional, *extras["keywords"]]
            arguments = tuple(
                _as_array(value) if self._is_array(name, unannotated_as_arrays) else value
                for name, value in zip(names, case.arguments, strict=True)
            )
            has_use = bool(case.use or self._options.get("use"))
            with BEING_LOADED.get().at_hand(self.__wrapped__, arguments):
                cases = self._builder.cases(replace(case, arguments=arguments), **extras)
                built += [(self.method.applied_to(each, names, has_use), advice) for each in cases]
        return built

    def _is_array(self, name: str, by_default: bool) -> bool:
        annotation = self._builder.annotations.get(name)
        return by_default if annotation is None else "ndarray" in repr(annotation).lower()

    @property
    def _names_used(self) -> set[str]:
        """Return the global names and the attributes that the reference uses."""
        code = getattr(inspect.unwrap(self.__wrapped__), "__code__", None)
        return set(code.co_names) if code else set()

    def _needs_arrays(self, as_written: list[Any], as_arrays: list[Any]) -> bool:
        """Tell whether the reference works on arrays, but fails or differs on lists."""
        pairs = [
            (old, new)
            for (old, _), (new, _) in zip(as_written, as_arrays, strict=True)
            if list(map(type, old.arguments)) != list(map(type, new.arguments))
        ]
        trial = Function("", self.__wrapped__, [Case(())], use=self._options.get("use"))
        differs = False
        for old, new in pairs:
            free = (replace(c, probe=replace(c.probe, without=Without())) for c in (old, new))
            on_lists, on_arrays = (trial.try_ours(self.__wrapped__, case) for case in free)
            if not isinstance(on_arrays, Returned):
                return False
            if not isinstance(on_lists, Returned):
                differs = True
            elif not uncomparable(on_arrays.value):
                differs |= not new.probe.alike(on_lists.value, on_arrays.value, Rules())
        return differs


def _as_array(value: Any) -> Any:
    """Turn a list of numbers, or a list of words, into an array.

    Anything else stays as it is, because NumPy would turn a mixture into text.
    """
    if not isinstance(value, list):
        return value
    try:
        array = as_array(value, "it", numeric=False)
    except Wrong:
        return value
    is_mixed = array.dtype.kind == "U" and np.array(value, object).tolist() != array.tolist()
    return value if is_mixed else array
