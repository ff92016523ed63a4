"""The plain record of a model's scores, beside those of the baselines that it had to beat."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Score:
    """A score, with the ends of its 95% interval. `low` is always the smaller number."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Bar:
    name: str
    share: float  # of the part's points, from 0 to 1
    practice: float  # the baseline's score on the practice rows
    sealed: float | None = None
    cleared: bool | None = None  # on the sealed rows, so a self-check does not know


@dataclass(frozen=True)
class Ladder:
    """Sealed scores belong here and in no message, because only these can be held back."""

    metric: str  # the score's name, such as "AUC"
    higher_is_better: bool
    bars: tuple[Bar, ...]  # the easiest comes first
    practice: Score | None = None
    sealed: Score | None = None
    best: float | None = None  # the best possible score
