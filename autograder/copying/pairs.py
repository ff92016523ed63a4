"""The pairs of students whose work is most alike, with the reasons in words."""

import math
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.marks import MarkStore

from .candidates import candidates
from .rarity import SMALLEST_CLASS, Likeness, Sketch, Tally, surprise
from .work import ADDED_CODE, ADDED_TEXT, Reader

STRONG = 1.0  # a score that chance seldom gives to any pair of a class
FAINTEST, MOST_WEAK = 0.1, 30  # of the pairs below STRONG that are listed
MARGIN = 1000  # a strong pair's odds are this many times the number of pairs
SHARES_COPIED = (0.2, 0.5, 0.9)  # of the answers; the one that fits a pair best is used
SHARED_KEY = 2.0  # added to the score


@dataclass(frozen=True)
class Pair:
    students: tuple[str, str]
    exercises: list[str]  # strongest evidence first
    score: float
    evidence: list[str]


def similar_pairs(
    course: Course, assignment: str, students: Collection[str] | None = None
) -> list[Pair]:
    """Most alike first. What is rare is judged among `students`, by default the whole class."""
    reader, marks = Reader(course, assignment), MarkStore(course, assignment)
    sketches: dict[str, dict[str, Sketch]] = {}
    users, by_exercise = defaultdict(list), defaultdict(list)
    for result in marks.results(None if students is None else set(students)):
        if not result.held:
            own = {id: Sketch.of(answer) for id, answer in reader.answers(result).items()}
            sketches[result.student] = own
            for id, sketch in own.items():
                by_exercise[id].append(sketch)
            for key in result.keys:
                users[key].append(result.student)
    if not sketches and all(result.held for result in marks.results()):
        raise CourseError(f"Nothing is graded yet. Run `autograder grade {assignment}` first.")
    size = len(sketches)
    tallies = {id: Tally(each) for id, each in by_exercise.items()}
    # A key that many typed is an example from a lecture, and no one's own.
    groups = [g for g in users.values() if len(g) > 1 and surprise(len(g), max(size, 8))]
    key_of = defaultdict(set)
    for number, group in enumerate(groups):
        for student in group:
            key_of[student].add(number)
    pairs = []
    for a, b in candidates(sketches, tallies, groups):
        alike = {
            id: tallies[id].likeness(sketch, sketches[b][id])
            for id, sketch in sketches[a].items()
            if id in sketches[b]
        }
        sharing = min((len(groups[number]) for number in key_of[a] & key_of[b]), default=0)
        if (score := _score(alike.values(), size) + SHARED_KEY * bool(sharing)) >= FAINTEST:
            pairs.append(_pair((a, b), score, alike, sharing))
    pairs.sort(key=lambda pair: (-pair.score, pair.students))
    return pairs[: sum(pair.score >= STRONG for pair in pairs) + MOST_WEAK]


def _score(alike: Collection[Likeness], size: int) -> float:
    """Answers that differ count against copying, or a long assignment would pile up chance."""
    log_odds = max(
        sum(math.log(1 - share + share * each.odds) for each in alike) for share in SHARES_COPIED
    )
    # The strongest answer may also be the only one that was copied.
    alone = max((each.odds for each in alike), default=0.0) / max(len(alike), 1)
    chance = math.log(MARGIN * math.comb(max(size, SMALLEST_CLASS), 2))
    return max(log_odds, math.log(max(alone, 1))) / chance


def _pair(students: tuple[str, str], score: float, alike: Mapping[str, Likeness], key: int) -> Pair:
    telling = [id for id, each in alike.items() if each.writers or each.mistaken]
    telling.sort(key=lambda id: -alike[id].odds)
    evidence = [f"Both used the same key to their own numbers, {_others(key)}."] * bool(key)
    evidence += [_sentence(id, alike[id]) for id in telling]
    exercises = [id for id in telling if id not in (ADDED_CODE, ADDED_TEXT)]
    return Pair(students, exercises, round(score, 3), evidence)


def _sentence(id: str, alike: Likeness) -> str:
    where = id.lower() if id in (ADDED_CODE, ADDED_TEXT) else f"`{id}`"
    how = "matches" if alike.overlap > 0.95 else "partly matches"
    if alike.mistaken:
        also = f" Their work there {how}." * bool(alike.writers)
        return f"In {where}, both made the same mistake, {_others(alike.mistaken)}.{also}"
    return f"In {where}, their work {how}, in a way shared with {_count(alike.writers or 2)}."


def _others(sharing: int) -> str:
    return "and no one else did" if sharing == 2 else f"as did {_count(sharing)}"


def _count(sharing: int) -> str:
    return {2: "no one else", 3: "1 other student"}.get(sharing, f"{sharing - 2} other students")
