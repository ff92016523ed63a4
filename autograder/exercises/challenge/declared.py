"""A declared challenge acts as its model answer, and collects its bars and its known answers."""

import inspect
from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from autograder.exercises.declared_code import DeclaredAnswer, ParentExercise

from . import SEALED_KEY
from .part import Baseline, Challenge, Terms, checked_rows
from .scores import scoring_for

NEEDED = ("train", "practice", "sealed", "score")
AMOUNTS = ("seconds", "memory_mb")
OPTIONS = (*NEEDED, "better", "method", *AMOUNTS, "best", "weight")


class DeclaredChallenge(DeclaredAnswer):
    def __init__(self, exercise: ParentExercise, reference: Any, options: dict[str, Any]) -> None:
        super().__init__(exercise, reference, options, OPTIONS)
        for name in NEEDED:
            if name not in options:
                raise TypeError(f"the challenge `{self.__name__}` needs `{name}=`")
        for name in AMOUNTS:
            if name in options and not (
                isinstance(options[name], int | float) and options[name] > 0
            ):
                raise ValueError(f"`{name}` should be a number above zero")
        checked_rows(options["train"], "train")
        self.terms = Terms(
            options["train"],
            options["practice"],
            options["sealed"],
            scoring_for(options["score"], options.get("better"), options.get("method")),
            Path(inspect.getfile(reference)).with_name(SEALED_KEY),
            options.get("seconds"),
            options.get("memory_mb"),
            options.get("best"),
        )
        self._weight = options.get("weight", 1)
        self._baselines: list[Baseline] = []
        self.rows_code = ""  # which makes the public rows for the self-check; `sync` finds it

    def bar(self, name: str, share: float = 1) -> Callable[[Any], Any]:
        """Declare a baseline, written like an answer. To beat it earns its share of the points."""
        if not isinstance(name, str) or any(name == other.name for other in self._baselines):
            raise ValueError('each bar needs a name of its own, as in `.bar("a small tree")`')
        if not share > 0:
            raise ValueError(f"the share of the bar {name!r} must be above zero")

        def declare(fit: Any) -> Any:
            self._baselines.append(Baseline(name, share, fit))
            return fit

        return declare

    @cached_property
    def part(self) -> Challenge:
        return Challenge(self.__wrapped__, self._baselines, self.terms, self.known, self._weight)

    def notes_for_the_author(self) -> list[str]:
        return []

    def in_words(self) -> Iterator[str]:
        terms, scoring = self.terms, self.terms.scoring
        way = "higher" if scoring.higher_is_better else "lower"
        yield (
            f"Return a fitted model with `{scoring.method}`. Its {scoring.name} is measured on "
            f"sealed rows, and {way} is better."
        )
        bars = "; ".join(f"{bar.name} ({bar.share:.0%})" for bar in self.part.bars)
        yield f"Each baseline that it beats by more than luck earns a share of the points: {bars}."
        if terms.seconds:
            yield f"Fitting may take {terms.seconds:g} seconds, and so may predicting."
        if terms.memory_mb:
            yield f"The notebook may use {terms.memory_mb:g} MB of memory in all."
