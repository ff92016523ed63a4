"""Ranks a class on a challenge's sealed scores, and scales the charts that show it."""

import statistics
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

from autograder.ladder import Bar, Ladder, Score
from autograder.ladder.drawing import written
from autograder.rules.standing import Standing

TICKS = 5
PADDING = 0.05  # of the scores' spread, at each end of an axis


@dataclass(frozen=True)
class Entry:
    student: str
    link: str
    sealed: Score
    ladder: Ladder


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

    def along(self, value: float) -> float:
        """Place a score on an axis, from 0 at its worse end to 1 at its better."""
        worst, best = self._axis
        return min(max((self._sign * value - worst) / (best - worst), 0), 1)

    @property
    def ticks(self) -> list[float]:
        worst, best = self._axis
        return [self._sign * (worst + (best - worst) * n / (TICKS - 1)) for n in range(TICKS)]

    @property
    def off_the_scale(self) -> int:
        return sum(self._sign * entry.sealed.value < self._axis[0] for entry in self.entries)

    @cached_property
    def _axis(self) -> tuple[float, float]:
        """Its ends are scores times `_sign`. One wild model must not flatten everyone else."""
        fixed = [self.ladder.best, *(v for b in self.ladder.bars for v in (b.practice, b.sealed))]
        marks = [self._sign * value for value in fixed if value is not None]
        marks.append(self._sign * statistics.median(entry.sealed.value for entry in self.entries))
        scores = [self._sign * v for e in self.entries for v in (e.sealed.low, e.sealed.high)]
        scores += [self._sign * own.value for e in self.entries if (own := e.ladder.practice)]
        best = max(marks + scores)
        floor = min(marks) - (best - min(marks))
        worst = min(marks + [score for score in scores if score >= floor])
        padding = PADDING * (best - worst or abs(best) or 1)
        return worst - padding, best + padding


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
