"""Judge a challenge. The sealed labels stay in the judge, which scores the predictions itself."""

import hashlib
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.exercises.already_judged import AlreadyJudged
from autograder.exercises.known import KnownAnswers, Mistake
from autograder.exercises.parts import Part, Verdict, stopped_verdict
from autograder.exercises.workspace import Namespace, Workspace
from autograder.ladder import Bar, Ladder
from autograder.result import Outcome
from autograder.sandbox.fitted import Predict
from autograder.sandbox.outcomes import Raised, Stopped
from autograder.student.predictions import Scoring, fitted_model, predictions_of
from autograder.student.values import Wrong
from autograder.words import listed

from .paired_test import Scored
from .scores import labels_for

Rows = tuple[Any, np.ndarray]
Fault = Raised | Stopped | Wrong
FAILED_ON_SEALED = (
    "Your model worked on the practice rows, but gave no usable predictions for the sealed ones. "
    "What happened there is kept back. Does it cope with any number of rows, and with values that "
    "it has not seen, within the time and the memory?"
)
MORE_THAN_LUCK = "A bar is cleared only by a lead on the sealed rows that is more than luck."
ONLY_ON_PRACTICE = (
    "Your model is ahead of {} on the practice rows, but not clearly ahead on the sealed ones. "
    "Practice rows can flatter a model, by luck or because it was tuned on them. Aim for a wider "
    "lead: try other settings or another kind of model, and compare them by cross-validation on "
    "the training rows."
)


@dataclass(frozen=True)
class Baseline:
    name: str
    share: float
    fit: Callable[..., Any]


@dataclass(frozen=True)
class Terms:
    """This is what the author has set, apart from the code."""

    train: tuple[Any, Any]
    practice: tuple[Any, Any]
    sealed: tuple[Any, Any] | Callable[[np.random.Generator], tuple[Any, Any]]
    scoring: Scoring  # without its labels
    key: Path  # of the secret that seeds the sealed rows
    seconds: float | None
    memory_mb: float | None
    best: float | None


def checked_rows(rows: Any, name: str) -> Rows:
    if not isinstance(rows, tuple | list) or len(rows) != 2:
        raise ValueError(f"`{name}` should give a pair `(X, y)`")
    X, y = rows[0], np.asarray(rows[1])
    count = X.shape[0] if hasattr(X, "shape") else len(X)
    if y.shape != (count,) or not count:
        raise ValueError(f"`{name}` has {count} rows, but the shape of its `y` is {y.shape}")
    return X, np.array(y.tolist()) if y.dtype == object else y


class Challenge(Part):
    is_open_ended = True
    reference: Callable[..., Any]

    def __init__(
        self,
        reference: Callable[..., Any],
        baselines: Sequence[Baseline],
        terms: Terms,
        known: KnownAnswers,
        weight: float = 1,
    ) -> None:
        super().__init__([reference.__name__], known, weight)
        if not baselines:
            raise ValueError(f"`{self.label}` needs a baseline: add `@{self.label}.bar(...)`")
        self.reference, self.baselines, self.terms = reference, list(baselines), terms
        self.memory_mb = terms.memory_mb
        self.practice = checked_rows(terms.practice, "practice")
        self._models: dict[Callable[..., Any], Any] = {}
        self._mistaken: dict[Mistake, np.ndarray | Fault] = {}

    def prepare(self) -> None:
        """Score the baselines once a run, and refuse a score that points the wrong way."""
        y, scoring = self.practice[1], self.scoring
        perfect = y
        if scoring.method == "predict_proba":
            perfect = scoring.read(y[:, None] == np.array(scoring.labels), len(y))
        easiest = self.bars[0].practice
        if scoring.lead(scoring.of(y, perfect), easiest) < 0:
            other = "lower" if scoring.higher_is_better else "higher"
            raise CourseError(
                f"perfect predictions would lose to a baseline of `{self.label}`. "
                f'Should it have `better="{other}"`?'
            )
        for baseline in self._on_sealed.values():
            _ = baseline.resampled

    @cached_property
    def scoring(self) -> Scoring:
        scoring, y = self.terms.scoring, checked_rows(self.terms.train, "train")[1]
        fits = [*(baseline.fit for baseline in self.baselines), self.reference]
        ours = (predictions_of(self.our_model(f), self.practice[0], scoring.method) for f in fits)
        return replace(scoring, labels=labels_for(scoring, y, lambda: ours))

    @cached_property
    def bars(self) -> tuple[Bar, ...]:
        """Return the bars with their practice scores, the easiest first."""
        total = sum(baseline.share for baseline in self.baselines)
        bars = [
            Bar(b.name, b.share / total, self.scored(self.our_model(b.fit), self.practice).value)
            for b in self.baselines
        ]
        return tuple(sorted(bars, key=lambda bar: self.scoring.lead(bar.practice, 0)))

    def sealed_rows(self, seed: int) -> Rows:
        sealed = self.terms.sealed
        if callable(sealed):
            sealed = sealed(np.random.default_rng(seed))
        return checked_rows(sealed, "sealed")

    def our_model(self, fit: Callable[..., Any], seed: int = 0) -> Any:
        """Fit a model of the author's. The one with the usual seed is kept."""
        if not seed and fit in self._models:
            return self._models[fit]
        try:
            with warnings.catch_warnings(action="ignore"):
                model = fitted_model(fit, *self.terms.train, self.terms.scoring.method, seed)
        except Wrong as wrong:
            raise CourseError(f"`{fit.__name__}` is no answer. {wrong}") from None
        return model if seed else self._models.setdefault(fit, model)

    def scored(self, our_model: Any, rows: Rows) -> Scored:
        with warnings.catch_warnings(action="ignore"):
            given = predictions_of(our_model, rows[0], self.scoring.method)
        return Scored(self.scoring, rows[1], self.scoring.read(given, len(rows[1])))

    def stand_in(self) -> None:
        return None

    def for_feedback(self, marked: Verdict) -> Part:
        # No model is fitted twice. A verdict with a ladder quotes only a child that had seen no
        # secret. Without one, it may be the error of a cell in the marking child.
        return AlreadyJudged(self, marked) if marked.ladder else self

    def judge(self, workspace: Workspace) -> Verdict:
        answer = workspace.get(self.label)
        if answer is ...:
            return self.unanswered()
        if not callable(answer):  # its value is not quoted, as this child may have seen secrets
            problem = f"`{self.label}` should be a function that takes `X, y` and returns a model."
            return Verdict(Outcome.WRONG, problem)
        # This child has seen no secret before the sealed rows, and is not heard after them.
        with workspace.apart(self.terms.seconds, self.terms.memory_mb) as own:
            practice = self._on_practice(own)
            if not isinstance(practice, np.ndarray):
                return self._failed(practice)
            try:
                score = self.scoring.with_interval(self.practice[1], practice)
            except Wrong as wrong:
                return self._failed(wrong)
            sealed = self._predictions(own, self._sealed, same_model=True)
        name, higher = self.scoring.name, self.scoring.higher_is_better
        ladder = Ladder(name, higher, self.bars, score, best=self.terms.best)
        verdict = self._on_the_ladder(ladder, sealed)
        if verdict.is_right:
            return verdict
        told = self.diagnosed(self._mistake_like(practice), verdict.explanation)
        return replace(verdict, explanation=told.explanation, mistake=told.mistake)

    @cached_property
    def _sealed(self) -> Rows:
        if not callable(self.terms.sealed):
            return self.sealed_rows(0)
        if not self.terms.key.is_file():
            raise CourseError(f"`{self.terms.key.name}` is missing. Run `autograder sync`")
        secret = self.terms.key.read_bytes().strip() + self.label.encode()
        return self.sealed_rows(int.from_bytes(hashlib.sha256(secret).digest()))

    @cached_property
    def _on_sealed(self) -> dict[str, Scored]:
        return {b.name: self.scored(self.our_model(b.fit), self._sealed) for b in self.baselines}

    def _on_practice(self, workspace: Workspace) -> np.ndarray | Fault:
        return self._predictions(workspace, self.practice, same_model=False)

    def _predictions(
        self, workspace: Workspace, rows: Rows, same_model: bool
    ) -> np.ndarray | Fault:
        probe = Predict(method=self.scoring.method, same_model=same_model)
        calls = [((*self.terms.train, rows[0]), probe)]

        def ask() -> np.ndarray:
            (result,) = workspace.call_each(self.label, calls)
            if isinstance(result, Raised):
                kind, _, mistake = result.kind.partition(":")
                raise Wrong(result.message, mistake or None) if kind == "Wrong" else result
            return self.scoring.read(result.value, len(rows[1]))

        try:
            return workspace.step(ask)
        except (Raised, Stopped, Wrong) as fault:
            return fault

    def _on_the_ladder(self, ladder: Ladder, sealed: np.ndarray | Fault) -> Verdict:
        bars = [replace(b, sealed=self._on_sealed[b.name].value, cleared=False) for b in self.bars]
        failed = Verdict(Outcome.ERROR, FAILED_ON_SEALED, ladder=replace(ladder, bars=tuple(bars)))
        if not isinstance(sealed, np.ndarray):
            return failed
        theirs = Scored(self.scoring, self._sealed[1], sealed)
        try:
            score = self.scoring.with_interval(theirs.y, sealed, theirs.resampled)
        except Wrong:
            return failed
        bars = [replace(bar, cleared=theirs.clears(self._on_sealed[bar.name])) for bar in bars]
        ladder = replace(ladder, bars=tuple(bars), sealed=score)
        cleared = [bar for bar in bars if bar.cleared]
        if len(cleared) == len(bars):
            return Verdict(Outcome.RIGHT, share=1.0, ladder=ladder)
        words = f"Your model cleared {len(cleared)} of {len(bars)} bars. {MORE_THAN_LUCK}"
        assert ladder.practice
        led = [b for b in bars if self.scoring.is_ahead(ladder.practice.value, b.practice)]
        if missed := [bar.name for bar in led if not bar.cleared]:
            words += "\n" + ONLY_ON_PRACTICE.format(listed(missed, form="“{}”"))
        return Verdict(
            Outcome.PARTIAL if cleared else Outcome.WRONG,
            words,
            share=sum(bar.share for bar in cleared),
            ladder=ladder,
        )

    def _failed(self, fault: Fault) -> Verdict:
        if isinstance(fault, Stopped):
            return stopped_verdict(fault)
        if isinstance(fault, Wrong):
            verdict = self.diagnosed(self.named(fault) or self._mistake_like(fault), str(fault))
            return replace(verdict, mistake=verdict.mistake or fault.mistake)
        if fault.kind == "NotImplementedError":
            return self.unanswered()
        evidence = stopped_verdict(fault).explanation
        return self.diagnosed(self._mistake_like(fault), evidence, Outcome.ERROR)

    def _mistake_like(self, theirs: np.ndarray | Fault) -> Mistake | None:
        """Find the author's mistake that does the same on the practice rows."""
        for mistake in self.known.mistakes:
            if mistake not in self._mistaken:
                self._mistaken[mistake] = self._on_practice(Namespace({self.label: mistake.answer}))
            if _are_alike(self._mistaken[mistake], theirs):
                return mistake
        return None


def _are_alike(ours: np.ndarray | Fault, theirs: np.ndarray | Fault) -> bool:
    if isinstance(ours, np.ndarray) and isinstance(theirs, np.ndarray):
        is_close = partial(np.allclose, rtol=1e-6) if ours.dtype.kind == "f" else np.array_equal
        return bool(is_close(ours, theirs))
    if isinstance(ours, Raised) and isinstance(theirs, Raised):
        return (ours.kind, ours.message[:200]) == (theirs.kind, theirs.message[:200])
    return isinstance(ours, Wrong) and isinstance(theirs, Wrong) and str(ours) == str(theirs)
