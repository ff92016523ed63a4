"""Ranks a class on a challenge's sealed scores, and scales the charts that show it."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from autograder.ladder import Bar, Ladder, Score
from autograder.ladder.drawing import written
from autograder.rules.standing import Standing

TICKS = 5
FAR = 10  # times the median distance from the class's median
PADDING = 0.05  # of the scores' spread, at each end of an axis


@dataclass(frozen=True)
class Entry:
    student: str
    link: str
    sealed: Score
    ladder: Ladder


@dataclass(frozen=True)
class Axis:
    worst: float
    best: float

    def holds(self, score: float) -> bool:
        return min(self.worst, self.best) <= score <= max(self.worst, self.best)

    def along(self, score: float) -> float:
        """Place a score from 0 at the worse end to 1 at the better, or on the nearer edge."""
        return min(max((score - self.worst) / (self.best - self.worst), 0), 1)

    @property
    def ticks(self) -> list[float]:
        return [self.worst + (self.best - self.worst) * n / (TICKS - 1) for n in range(TICKS)]


class Ranking:
    """One challenge's entries, of which the best comes first."""

    def __init__(self, title: str, entries: list[Entry]) -> None:
        self.title, self.ladder = title, entries[0].ladder
        self._sign = 1 if self.ladder.higher_is_better else -1
        self.entries = sorted(entries, key=lambda entry: -self._sign * entry.sealed.value)
        self._places: dict[float, int] = {}
        for place, entry in enumerate(self.entries, start=1):
            self._places.setdefault(entry.sealed.value, place)

    def place_of(self, entry: Entry) -> int:
        """Equal scores share a place."""
        return self._places[entry.sealed.value]

    def written(self, value: float) -> str:
        return written(value, self.ladder)

    def cleared_by(self, bar: Bar) -> int:
        bars = (each for entry in self.entries for each in entry.ladder.bars)
        return sum(each.name == bar.name and bool(each.cleared) for each in bars)

    def drop(self, practice: float, sealed: float) -> float:
        """Return how much worse the sealed score is, whichever way is better."""
        return self._sign * (practice - sealed)

    @property
    def drop_of_class(self) -> float | None:
        pairs = [(own.value, e.sealed.value) for e in self.entries if (own := e.ladder.practice)]
        return self._median_drop(pairs)

    @property
    def drop_of_baselines(self) -> float | None:
        pairs = [(bar.practice, bar.sealed) for bar in self.ladder.bars if bar.sealed is not None]
        return self._median_drop(pairs)

    def _median_drop(self, pairs: list[tuple[float, float]]) -> float | None:
        return statistics.median(self.drop(*pair) for pair in pairs) if pairs else None

    @cached_property
    def with_baselines(self) -> Axis:
        """The axis of the ranking, which has room for every baseline and for the intervals."""
        fixed = [self.ladder.best, *(bar.sealed for bar in self.ladder.bars)]
        ends = [end for entry in self.entries for end in (entry.sealed.low, entry.sealed.high)]
        return self._axis(ends, [value for value in fixed if value is not None])

    @cached_property
    def close_up(self) -> Axis:
        """The axis of practice against sealed, which fits the class alone, as drops are small."""
        scores = [own for entry in self.entries for own in (entry.sealed, entry.ladder.practice)]
        return self._axis([own.value for own in scores if own], [])

    def _axis(self, scores: list[float], fixed: list[float]) -> Axis:
        """Leave out scores far worse than the class's, so one wild model flattens no others."""
        typical = statistics.median(self._sign * entry.sealed.value for entry in self.entries)
        values = [self._sign * score for score in scores]
        floor = typical - FAR * statistics.median(abs(value - typical) for value in values)
        shown = [value for value in values if value >= floor] + [self._sign * v for v in fixed]
        worst, best = min(shown), max(shown)
        padding = PADDING * (best - worst or abs(best) or 1)
        return Axis(self._sign * (worst - padding), self._sign * (best + padding))

    @property
    def off_the_scale(self) -> int:
        return sum(not self.with_baselines.holds(entry.sealed.value) for entry in self.entries)


def rankings(standings: Iterable[Standing], link_to: Callable[[str], str]) -> list[Ranking]:
    """Rank each challenge, among those whose attempt that counts has a sealed score."""
    found: dict[tuple[str, ...], list[Entry]] = {}
    for standing in standings:
        for exercise in standing.result.exercises:
            for part in exercise.parts:
                if part.ladder and (sealed := part.ladder.sealed):
                    title = exercise.title or exercise.id
                    title += f": {part.name}" if len(exercise.parts) > 1 else ""
                    # Results of older checks may be in another metric, which cannot be compared.
                    key = title, *exercise.place, part.ladder.metric
                    entry = Entry(standing.student, link_to(standing.student), sealed, part.ladder)
                    found.setdefault(key, []).append(entry)
    return [Ranking(key[0], entries) for key, entries in found.items()]
