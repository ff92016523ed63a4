"""Judges a model that a function returns, and a class with `fit` and other methods."""

import copy
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from .error_causes.names import set_without_self
from .probes import Probe
from .values import Rules, Wrong, as_sequence, compare, is_same, kind_of, show, show_call
from .values.readers import unlabelled
from .without import unwatched


@dataclass(kw_only=True)
class Predictions(Probe):
    """Judges the model that a function returns, by what it makes of `new` and by its steps."""

    new: Any = None  # by default, the rows that it was fitted on
    fit: tuple[Any, ...] = ()  # what to fit it on, if the function returns it unfitted
    method: str = "predict"
    steps: tuple[str, ...] = ()  # the classes that it must be built from

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        new = copy.deepcopy((self.fit or arguments)[0]) if self.new is None else self.new
        model = self.call(function, arguments)
        if isinstance(model, type) or not hasattr(model, self.method):
            wanted = f"a model that has `{self.method}`"
            raise Wrong(f"The result should be {wanted}, but it is {kind_of(model)}.")
        if self.fit:
            model.fit(*self.fit)
        try:
            answers = getattr(model, self.method)(new)
        except Exception as error:
            if type(error).__name__ == "NotFittedError":
                raise Wrong(
                    "The model has not been fitted. Call `fit` before you return it.", "not-fitted"
                ) from None
            raise
        # Any subclass of a step will do, and so will any way of naming the output's columns.
        return unlabelled(answers), [[c.__name__ for c in type(s).__mro__] for s in steps_of(model)]

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        answers, steps = as_sequence(got, "the result", 2)
        lineages = [step for step in steps if isinstance(step, list)] if type(steps) is list else []
        for name in self.steps:
            if not any(name in lineage for lineage in lineages):
                has = ", ".join(f"`{str(each[0])[:60]}`" for each in lineages[:12] if each)
                raise Wrong(
                    f"The model should have a `{name}` step, but it is made of {has}.",
                    "step-missing",
                )
        compare(answers, expected[0], f"what the model's `{self.method}` gives", rules)

    def alike(self, first: Any, second: Any, rules: Rules) -> bool:
        def lacking(result: Any) -> list[bool]:
            return [name not in repr(result[1]) for name in self.steps]

        is_pair = type(first) is tuple and len(first) == 2
        return is_pair and is_same(first[0], second[0], rules) and lacking(first) == lacking(second)

    def describe(self, name: str, arguments: Sequence[Any]) -> str:
        fitted = f".{show_call('fit', self.fit)}" if self.fit else ""
        new = "<the same rows>" if self.new is None else show(self.new)
        return f"`{show_call(name, arguments, self.keywords)}{fitted}.{self.method}({new})`"

    def inputs(self, arguments: Sequence[Any]) -> list[Any]:
        return [*arguments, *self.fit, self.new]

    def values_in(self, result: Any) -> Any:
        return result[0] if type(result) is tuple and result else result

    def for_self_check(self, expected: Any) -> Any:
        return expected[0], []


def steps_of(model: Any) -> Iterator[Any]:
    """Yield the estimators in a Pipeline, a ColumnTransformer or a FeatureUnion, at any depth."""
    chosen = getattr(model, "best_estimator_", None)  # a search has one
    if chosen is not None:
        yield model
        yield from steps_of(chosen)
        return
    for holder in ("steps", "transformers", "transformer_list"):
        inner = getattr(model, holder, None)
        if isinstance(inner, list):
            for entry in inner:
                yield from steps_of(entry[1])
            yield from steps_of(getattr(model, "remainder", None))
            return
    if model is not None and not isinstance(model, str):  # such as "passthrough"
        yield model


@dataclass(kw_only=True)
class Method(Probe):
    """Judges one method of a class. The arguments are those of `fit`, which is called first."""

    name: str
    settings: dict[str, Any] = field(default_factory=dict)  # the arguments of the class itself
    new: tuple[Any, ...] = ()  # the arguments of the method
    learned: tuple[str, ...] = ()  # the attributes that `fit` has to set
    returns_self: bool = False  # whether `fit` has to, for this method's marks
    lent: dict[str, Any] = field(default_factory=dict)  # right values for those attributes

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        model = function(**self.settings)
        if self.lent:
            with suppress(Exception), unwatched():
                self.call(model.fit, arguments)
            for name, value in self.lent.items():
                setattr(model, name, value)
        elif self.call(model.fit, arguments) is not model and self.returns_self:
            raise Wrong(
                "`fit` should end with `return self`, so that calls can be chained.",
                "fit-without-return",
            )
        if self.name != "fit":
            return getattr(model, self.name)(*self.new)
        for name in self.learned:
            if not hasattr(model, name):
                problem = f"After `fit`, the model should have the attribute `{name}`."
                if _is_only_a_variable(name, model.fit):
                    problem += f" {set_without_self('fit', name)}"
                raise Wrong(problem, "attribute-missing")
        return {name: getattr(model, name) for name in self.learned}

    def compare(self, got: Any, expected: Any, rules: Rules) -> None:
        if self.name != "fit":
            compare(got, expected, f"the result of `{self.name}`", rules)
            return
        for name, value in expected.items():
            compare(got.get(name) if type(got) is dict else None, value, name, rules)

    def describe(self, name: str, arguments: Sequence[Any]) -> str:
        made = show_call(name, list(self.settings.values()), list(self.settings))
        then = "" if self.name == "fit" else f".{show_call(self.name, self.new)}"
        return f"`{made}.{show_call('fit', arguments, self.keywords)}{then}`"

    def inputs(self, arguments: Sequence[Any]) -> list[Any]:
        return [*arguments, *self.new]

    def after_corrected_fit(self, reference: Any, arguments: Sequence[Any]) -> Probe | None:
        if self.name == "fit" or not self.learned:
            return None
        learning = replace(self, name="fit", returns_self=False)
        return replace(self, lent=learning.run(reference, *copy.deepcopy(arguments)))


def _is_only_a_variable(name: str, method: Any) -> bool:
    """Tell whether the method sets a variable of this name, and mentions no such attribute."""
    code = getattr(method, "__code__", None)
    if code is None or name in code.co_names:
        return False
    parameters = code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
    return name in code.co_varnames + code.co_cellvars and name not in parameters
