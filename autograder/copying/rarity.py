"""Count how many students share each thing, to tell how surprising it is that two of them do."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from .work import Answer

FEW = 8  # students; something shared by more than this does not point at one pair
SMALLEST_CLASS = 20  # a smaller one is weighed as if it had this many
SHORT = 0.5  # the most surprise for one fingerprint, since short answers coincide
LONG, MOST_FOR_LENGTH = 0.4, 20.0  # for each rare fingerprint, and for all of them
MISTAKE = 0.5  # what a shared mistake adds, as a share of its surprise
ENOUGH = 3  # fingerprints, so that one odd turn of phrase does not make an answer rare


@dataclass(frozen=True)
class Sketch:
    """A sketch is all that is kept of an answer while a class is compared."""

    prints: frozenset[int]
    mistakes: frozenset[str]
    is_wrong: bool

    @classmethod
    def of(cls, answer: Answer) -> Self:
        return cls(answer.prints, frozenset(answer.mistakes), answer.is_wrong)


@dataclass(frozen=True)
class Likeness:
    odds: float  # how many times likelier two such answers are if one is a copy
    overlap: float  # from 0 to 1
    writers: int | None  # how many wrote what the two share, unless that is many
    mistaken: int | None  # how many made the rarest mistake that the two share, likewise


def surprise(sharing: int, size: int) -> float:
    """Return the logarithm of the odds against a classmate sharing a thing, or 0 if many do."""
    if sharing > max(2, min(4, size / 2), size / 5):
        return 0.0
    return math.log(max(size, SMALLEST_CLASS) / max(sharing - 1, 1))


def is_majority(sharing: int, size: int) -> bool:
    """Tell whether most share a thing. Even if they are only two, it may be the obvious answer."""
    return sharing > max(1, size / 2)


class Tally:
    """A tally counts what the class's answers to one exercise have in common."""

    def __init__(self, by_number: Mapping[int, Sketch], among: int) -> None:
        """Count the answers in `by_number`, whose keys are the students' places in the class.

        `among` is how many students show what else could have been written here.
        """
        sketches = by_number.values()
        self._size = size = len(sketches)
        self._writers = defaultdict[frozenset[int], int](int)
        for number, sketch in by_number.items():
            self._writers[sketch.prints] |= 1 << number
        self.prints = Counter(each for sketch in sketches for each in sketch.prints)
        self._mistakes = Counter(each for sketch in sketches for each in sketch.mistakes)
        self._surprise = [
            0.0 if is_majority(count, among) else surprise(count, size) for count in range(size + 1)
        ]
        self._weights = {whole: self._weight(self._counts(whole)) for whole in self._writers}
        # Where most find words of their own, a long match is far rarer than one in a class.
        original = sum(sum(n <= 2 for n in self._counts(s.prints)) >= ENOUGH for s in sketches)
        self._variety = max(0.2, original / size)

    def writers_of(self, sketch: Sketch) -> int:
        """Return a bit mask, with one bit set for each student who gave this very answer."""
        return self._writers[sketch.prints]

    def odds_against(self, sketch: Sketch) -> float:
        """Return the odds against a classmate giving this very answer, however common it is."""
        return self._size / self.writers_of(sketch).bit_count()

    def likeness(self, first: Sketch, second: Sketch) -> Likeness:
        counts = self._counts(first.prints & second.prints)
        scale = math.sqrt(self._weights[first.prints] * self._weights[second.prints])
        overlap = min(1.0, self._weight(counts) / scale)
        writers = max(heapq.nsmallest(ENOUGH, counts), default=self._size)
        if first.prints == second.prints:
            writers = self.writers_of(first).bit_count()
        text = overlap * min(self._surprise[writers], SHORT * len(counts)) if counts else 0.0
        if text:
            rare = sum(1 / (n - 1) for n in counts if n <= FEW and self._surprise[n])
            text += overlap * self._variety * min(LONG * rare, MOST_FOR_LENGTH)
        shared = first.mistakes & second.mistakes
        mistaken = min((self._mistakes[each] for each in shared), default=0)
        mistake = surprise(mistaken, self._size) if shared else 0.0
        # The same text makes the same mistake, so the two are not added up.
        weight = max(text, mistake)
        if mistake:
            weight += MISTAKE * mistake
        elif first.is_wrong and second.is_wrong:
            weight += MISTAKE * text
        odds = math.exp(weight) * (1.0 if mistake else overlap)
        return Likeness(
            odds, overlap, writers if text and odds > 1 else None, mistaken if mistake else None
        )

    def _counts(self, prints: Iterable[int]) -> list[int]:
        return list(map(self.prints.__getitem__, prints))

    def _weight(self, counts: list[int]) -> float:
        # A little for what is common too, or two wholly common answers would have no overlap.
        return sum(map(self._surprise.__getitem__, counts)) + 0.25 * len(counts)
