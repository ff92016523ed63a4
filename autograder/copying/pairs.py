"""Find the pairs of students whose work is most alike, and give the reasons in words."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.records.facts import Records

from .candidates import candidates
from .comparison import Comparison, compare
from .rarity import Likeness, Sketch, Tally, is_majority, surprise
from .work import ADDED_CODE, ADDED_TEXT, Reader

STRONG = 1.0  # a score that chance seldom gives to any pair of a class
FAINTEST, MOST_WEAK = 0.1, 30  # of the pairs below STRONG that are listed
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
    """List the similar pairs, with the most alike first.

    What is rare is judged among `students`, who by default are the whole class.
    """
    records = Records(course, assignment)
    reader = Reader(records)
    sketches: dict[str, dict[str, Sketch]] = {}
    users = defaultdict(list)
    titles: dict[str, str] = {}
    by_exercise = defaultdict[str, dict[int, Sketch]](dict)
    for standing in records.standings(students):
        result = standing.result
        if not result.held:
            own = {id: Sketch.of(answer) for id, answer in reader.answers(standing).items()}
            sketches[result.student] = own
            titles |= {each.id: each.title for each in standing.questions if each.title}
            for id, sketch in own.items():
                by_exercise[id][len(sketches)] = sketch
            for key in result.keys:
                users[key].append(result.student)
    if not sketches and all(standing.result.held for standing in records.standings()):
        raise CourseError(f"Nothing is graded yet. Run `autograder grade {assignment}` first.")
    size = len(sketches)
    # A blank answer shows nothing, but one who added no cell shows that none was needed.
    tallies = {
        id: Tally(each, size if id in (ADDED_CODE, ADDED_TEXT) else len(each))
        for id, each in by_exercise.items()
    }
    # A key that many typed is an example from a lecture, and no one's own.
    shared = (group for group in users.values() if len(group) > 1)
    groups = [g for g in shared if surprise(len(g), size) and not is_majority(len(g), size)]
    key_of = defaultdict(set)
    for number, group in enumerate(groups):
        for student in group:
            key_of[student].add(number)
    pairs = []
    for a, b in candidates(sketches, tallies, groups):
        compared = compare(sketches[a], sketches[b], tallies, size)
        sharing = min((len(groups[number]) for number in key_of[a] & key_of[b]), default=0)
        score = compared.score + (SHARED_KEY if sharing else 0)
        if score < FAINTEST:
            continue
        pair = _pair((a, b), score, compared, sharing, titles)
        if pair.evidence:
            pairs.append(pair)
    pairs.sort(key=lambda pair: (-pair.score, pair.students))
    return pairs[: sum(pair.score >= STRONG for pair in pairs) + MOST_WEAK]


def _pair(
    students: tuple[str, str],
    score: float,
    compared: Comparison,
    key_users: int,
    titles: Mapping[str, str],
) -> Pair:
    """Put the evidence about two students into words.

    `key_users` is how many students used a key that these two share, or 0 if they share none.
    """
    alike, same = compared.alike, compared.same
    telling = [id for id, each in alike.items() if each.writers or each.mistaken]
    telling.sort(key=lambda id: -alike[id].odds)
    evidence = []
    if key_users:
        evidence.append(f"Both used the same key to their own numbers, {_others(key_users)}.")
    most_match = len(same) > 2 and 2 * len(same) > len(alike)
    if most_match:
        evidence.append(
            f"Of the {len(alike)} answers that both gave, {len(same)} match, "
            f"in a combination shared with {_count(compared.together)}."
        )
    exercises = same if most_match and not telling else telling
    evidence += [_sentence(id, titles.get(id), alike[id]) for id in telling]
    exercises = [id for id in exercises if id not in (ADDED_CODE, ADDED_TEXT)]
    return Pair(students, exercises, round(score, 3), evidence)


def _sentence(id: str, title: str | None, alike: Likeness) -> str:
    where = f"“{title}”" if title else f"`{id}`"
    if id in (ADDED_CODE, ADDED_TEXT):
        where = id.lower()
    how = "matches" if alike.overlap > 0.95 else "partly matches"
    if alike.mistaken:
        also = f" Their work there {how}." if alike.writers else ""
        return f"In {where}, both made the same mistake, {_others(alike.mistaken)}.{also}"
    return f"In {where}, their work {how}, in a way shared with {_count(alike.writers or 2)}."


def _others(sharing: int) -> str:
    return "and no one else did" if sharing == 2 else f"as did {_count(sharing)}"


def _count(sharing: int) -> str:
    return {2: "no one else", 3: "1 other student"}.get(sharing, f"{sharing - 2} other students")
