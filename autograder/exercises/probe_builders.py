"""Each class here gives the cases of one kind of declared code the probe that suits them."""

import copy
import inspect
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from types import FunctionType
from typing import Any

from autograder.student.chance import MOST_CASES, Draws, allowed_gap
from autograder.student.models import Method, Predictions, steps_of
from autograder.student.plots import Drawing
from autograder.student.probes import Probe
from autograder.student.values.frames import has_table
from autograder.student.values.tensors import is_module, uses_torch

from .known import Case


class Results:
    """This builder judges a function by what a plain call returns. The others extend it."""

    options: tuple[str, ...] = ()  # that its decorator takes, beyond those of any function
    case_options: tuple[str, ...] = ()  # that `case` and `example` take, beyond the usual ones
    supplied: tuple[str, ...] = ()  # parameters that its probe fills in, if the reference has one

    def __init__(self, reference: Any, options: dict[str, Any]) -> None:
        self.reference, self.chosen = reference, options

    @cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.reference)

    @property
    def parameters(self) -> list[str]:
        """List the parameters that a case gives, which leaves out the one that the probe fills."""
        return [name for name in self.signature.parameters if name != self.supplied_parameter]

    @property
    def annotations(self) -> dict[str, Any]:
        found = self.signature.parameters.values()
        return {p.name: p.annotation for p in found if p.annotation is not p.empty}

    @property
    def supplied_parameter(self) -> str:
        return next((name for name in self.signature.parameters if name in self.supplied), "")

    def supplied_place(self, case: Case, keywords: Sequence[str]) -> int | None:
        """Return the supplied parameter's position, or None if it has to be passed by name."""
        place = list(self.signature.parameters).index(self.supplied_parameter)
        is_named = (
            self.signature.parameters[self.supplied_parameter].kind
            is inspect.Parameter.KEYWORD_ONLY
        )
        return None if is_named or place > len(case.arguments) - len(keywords) else place

    def cases(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> list[Case]:
        return [replace(case, probe=self.probe(case, keywords, **extras))]

    def probe(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> Probe:
        return Probe(keywords=keywords)

    def check(self, cases: Sequence[Case]) -> None:
        """Raise if these cases could not judge an answer fairly."""

    def has_labels(self, result: Any) -> bool:
        """Tell whether the result's entries are matched by name, so that order does not count."""
        return isinstance(result, dict) or has_table(result)


class Plain(Results):
    """Only a plain function can be judged by what it does to its arguments."""

    options = ("changes",)

    def cases(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> list[Case]:
        if not uses_torch(case.arguments):
            return super().cases(case, keywords, **extras)
        from .torch_cases import call_case

        is_plain = not (case.use or self.chosen.get("use") or self.chosen.get("verify"))
        return [call_case(case, self.reference, keywords, self.parameters, is_plain)]


class Model(Results):
    options, case_options = ("steps", "method"), ("new", "fit")

    def probe(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> Probe:
        model = Probe(keywords=keywords).run(self.reference, *copy.deepcopy(case.arguments))
        if is_module(type(model)):
            return Module(self.reference, self.chosen).probe(case, keywords, **extras)
        steps = self.chosen.get("steps", hasattr(model, "steps"))
        if steps is True:
            steps = [type(step) for step in steps_of(model)]
        fit = extras.get("fit", ())
        return Predictions(
            keywords=keywords,
            new=extras.get("new"),
            fit=fit if isinstance(fit, tuple) else (fit,),
            method=self.chosen.get(
                "method", "predict" if hasattr(model, "predict") else "transform"
            ),
            steps=tuple(dict.fromkeys(step.__name__ for step in steps or ())),
        )


class Module(Results):
    """This builder judges a PyTorch module. A case holds the arguments that make it."""

    case_options = ("new",)

    def probe(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> Probe:
        from .torch_cases import network_probe

        if case.use or self.chosen.get("use"):
            return Probe(keywords=keywords)
        return network_probe(case, self.reference, keywords, extras.get("new"))


class Plot(Results):
    options, supplied = ("exact_labels",), ("ax",)

    def probe(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> Probe:
        own = self.signature.parameters.get("ax")
        is_needed = own is not None and own.default is own.empty
        return Drawing(
            keywords=keywords,
            axes=is_needed,
            axes_at=self.supplied_place(case, keywords) if is_needed else None,
            exact_labels=self.chosen.get("exact_labels", False),
        )

    def has_labels(self, result: Any) -> bool:
        return any(isinstance(bar[0], str) for panel in result for bar in panel["bars"])


class Random(Results):
    options, supplied = ("draws", "measure"), ("rng", "seed", "random_state")

    def probe(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> Probe:
        chance, count = self.supplied_parameter, self.chosen.get("draws", Draws.count)
        allowed_gap(count)
        return Draws(
            keywords=keywords,
            count=count,
            chance=chance,
            chance_at=self.supplied_place(case, keywords) if chance else None,
            measure=self.chosen.get("measure"),
            ordered=self.chosen.get("ordered", True),
        )

    def has_labels(self, result: Any) -> bool:
        return False

    def check(self, cases: Sequence[Case]) -> None:
        if len(cases) > MOST_CASES:
            raise ValueError(f"a random function may have at most {MOST_CASES} cases and examples")


class Methods(Results):
    """This builder judges a class. Each method is a group of cases, with its own share of marks."""

    case_options = ("new", "settings")

    @cached_property
    def signature(self) -> inspect.Signature:
        if not hasattr(self.reference, "fit"):
            return inspect.Signature()
        _, *parameters = inspect.signature(self.reference.fit).parameters.values()
        return inspect.Signature(parameters)

    def cases(self, case: Case, keywords: tuple[str, ...], **extras: Any) -> list[Case]:
        if case.use or self.chosen.get("use"):
            return [replace(case, probe=Probe(keywords=keywords))]
        name = self.reference.__name__
        if not hasattr(self.reference, "fit") or case.group:
            raise ValueError(
                f"a case of `{name}` needs `use=`, unless it tries `fit` and has no group"
            )
        settings = extras.get("settings", {})
        model = self.reference(**settings)
        returned = Probe(keywords=keywords).run(model.fit, *copy.deepcopy(case.arguments))
        # Only what the student is told of can be asked for.
        told = re.findall(r"\w+", f"{self.reference.__doc__} {self.reference.fit.__doc__}")
        learned = tuple(n for n in vars(model) if n in told and n.endswith("_") and n[0] != "_")
        new = extras.get("new", case.arguments)
        if not isinstance(new, tuple):
            new = (new,)
        probes = [Method(name="fit", returns_self=returned is model)] if learned else []
        for method, code in vars(self.reference).items():
            if isinstance(code, FunctionType) and method != "fit" and not method.startswith("_"):
                given = new[: code.__code__.co_argcount - 1]
                checks_fit = returned is model and not learned
                probes.append(Method(name=method, new=given, returns_self=checks_fit))
        if not probes:
            raise ValueError(
                f"`{name}` has no method but `fit`, and its docstring names no attribute"
            )
        shared = {"keywords": keywords, "settings": settings, "learned": learned}
        return [replace(case, group=p.name, probe=replace(p, **shared)) for p in probes]


def usual_builder(reference: Any) -> type[Results]:
    if is_module(reference):
        return Module
    return Methods if isinstance(reference, type) else Plain
