"""Pick a few classmates to compare each student with, since comparing every pair is too slow."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations, pairwise, permutations

from .rarity import FEW, Sketch, Tally

Sketches = Mapping[str, Mapping[str, Sketch]]  # by student, and then by exercise
MOST_ORDERS = 16


def candidates(
    sketches: Sketches, tallies: Mapping[str, Tally], keys: Iterable[list[str]]
) -> set[tuple[str, str]]:
    """Return the pairs worth comparing. `keys` has, for each key, the students who used it."""
    found = [*_sharing_rarities(sketches, tallies), *_neighbours(sketches, list(tallies))]
    for users in keys:
        if len(users) <= FEW:
            found += combinations(users, 2)
        else:
            found += pairwise(users)
    return {(min(pair), max(pair)) for pair in found}


def _sharing_rarities(
    sketches: Sketches, tallies: Mapping[str, Tally]
) -> Iterator[tuple[str, str]]:
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for id, tally in tallies.items():
        holders: dict[Hashable, list[str]] = defaultdict(list)
        for student, own in sketches.items():
            if sketch := own.get(id):
                rare = [each for each in sketch.prints if 1 < tally.prints[each] <= FEW]
                for each in (*rare, *sorted(sketch.mistakes)):
                    holders[each].append(student)
        groups = Counter(tuple(group) for group in holders.values() if len(group) <= FEW)
        for group, count in groups.items():
            for student, other in permutations(group, 2):
                votes[student][other] += count * (FEW // (len(group) - 1))
    for student, others in votes.items():
        yield from ((student, other) for other, _ in others.most_common(FEW))


def _neighbours(sketches: Sketches, ids: list[str]) -> Iterator[tuple[str, str]]:
    """Pair the students who stand next to each other when the class is sorted by its answers.

    This finds a copy in which each answer is common, and only their combination is rare.
    """
    rows = {
        student: [sum(own[id].prints) if id in own else 0 for id in ids]
        for student, own in sketches.items()
    }
    for start in range(0, len(ids), len(ids) // MOST_ORDERS + 1):
        ordered = sorted((row[start:] + row[:start], student) for student, row in rows.items())
        yield from pairwise(student for _, student in ordered)
