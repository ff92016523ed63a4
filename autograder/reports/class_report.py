"""The class report: one page that answers "what do I reteach tomorrow?"."""

import os
import statistics
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.course.titles import title_of
from autograder.errors import CourseError
from autograder.result import ExerciseResult, Outcome, PartResult
from autograder.rules.standing import Standing

from .feedback import feedback_path
from .offline import offline_page
from .ranking import Ranking, rankings
from .wording import in_words

BANDS = 10
WITHOUT_NAMES = "without_names"
FEWEST_TO_CORRELATE = 5
NO_MISTAKE = (Outcome.RIGHT, Outcome.UNANSWERED, Outcome.WAITING)


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    link: str
    remark: str = ""
    score: float = 0
    unmarked: int = 0


@dataclass
class Group:
    """Students who went wrong in the same way, with the first of them as the example."""

    exercise: ExerciseResult
    part: PartResult
    students: list[Person] = field(default_factory=list)

    @property
    def size(self) -> int:
        return len(self.students)


@dataclass
class Question:
    title: str
    section: str
    max_score: float
    scores: list[float] = field(default_factory=list)
    others: list[float] = field(default_factory=list)  # each student's score on all the rest
    unanswered: int = 0

    @property
    def share(self) -> float:
        return statistics.fmean(self.scores) / self.max_score if self.max_score else 1

    @property
    def discrimination(self) -> float | None:
        """The correlation with the other exercises alone, since one would correlate with itself."""
        varies = len(set(self.scores)) > 1 and len(set(self.others)) > 1
        enough = len(self.scores) >= FEWEST_TO_CORRELATE
        return statistics.correlation(self.scores, self.others) if varies and enough else None


@dataclass
class Report:
    names: Mapping[str, str] = field(default_factory=dict)  # by id; the id stands in for the rest
    rankings: list[Ranking] = field(default_factory=list)
    max_score: float = 0
    scores: list[float] = field(default_factory=list)
    questions: dict[tuple[str, str], Question] = field(default_factory=dict)
    known: dict[tuple[str, ...], Group] = field(default_factory=dict)
    unknown: dict[tuple[str, ...], Group] = field(default_factory=dict)
    everyone: list[Person] = field(default_factory=list)
    held: list[Person] = field(default_factory=list)
    flagged: list[Person] = field(default_factory=list)

    def add(self, standing: Standing, link: str) -> None:
        result = standing.result
        who = result.student, self.names.get(result.student, result.student), link
        self.max_score = result.max_score
        if standing.flags:
            self.flagged.append(Person(*who, " ".join(map(in_words, standing.flags))))
        if result.held:
            self.held.append(Person(*who, result.reason or ""))
            return
        total = sum(standing.exercises)
        self.scores.append(total)
        self.everyone.append(Person(*who, score=total, unmarked=standing.unmarked))
        for exercise, score in zip(result.exercises, standing.exercises, strict=True):
            key = exercise.notebook, exercise.id
            if (question := self.questions.get(key)) is None:
                question = Question(
                    exercise.title or exercise.id, exercise.section, exercise.max_score
                )
                self.questions[key] = question
            question.scores.append(score)
            question.others.append(round(total - score, 4))
            question.unanswered += exercise.outcome == Outcome.UNANSWERED
            for part in exercise.parts:
                # A model that only falls short of a bar is in the ranking, and is no mistake.
                falls_short = part.ladder and part.ladder.sealed and not part.mistake
                if part.outcome not in NO_MISTAKE and not falls_short:
                    groups = self.known if part.mistake else self.unknown
                    way = (*key, part.name, part.mistake or part.behaviour or part.message)
                    if way not in groups:
                        groups[way] = Group(exercise, part)
                    groups[way].students.append(self.everyone[-1])

    @cached_property
    def bands(self) -> list[int]:
        return in_tenths(score / self.max_score if self.max_score else 0 for score in self.scores)

    @property
    def median(self) -> float:
        return statistics.median(self.scores)


def in_tenths(shares: Iterable[float]) -> list[int]:
    """Count the shares of the points that lie in each tenth. Full marks belong to the last."""
    counts = [0] * BANDS
    for share in shares:
        counts[max(min(int(BANDS * share + 1e-9), BANDS - 1), 0)] += 1
    return counts


def report_of(
    standings: Iterable[Standing], link_to: Callable[[str], str], names: Mapping[str, str]
) -> Report:
    graded = [standing for standing in standings if standing.is_graded]
    report = Report(names, rankings(graded, link_to))
    for standing in graded:
        report.add(standing, link_to(standing.student))
    return report


def report_page(title: str, report: Report, without_names: str = "") -> str:
    """Make the report as one file. `without_names` is the address of the `ranking_page`."""
    values = {"title": title, "report": report, "without_names": without_names}
    return offline_page(f"Class report on {title}", "report.html", values)


def ranking_page(title: str, report: Report) -> str:
    """Make the page of a challenge's charts, which names no one and so can be shown to a class."""
    values = {"title": title, "rankings": report.rankings}
    return offline_page(f"How the class did on {title}", "ranking.html", values)


def write_report(course: Course, assignment: str, standings: Sequence[Standing]) -> Path:
    first, title = course.notebooks(assignment)[0].stem, title_of(course, assignment)

    def link_to(student: str) -> str:
        page = feedback_path(course, assignment, student, first)
        return quote(Path(os.path.relpath(page, course.folder("reports"))).as_posix())

    report = report_of(standings, link_to, {})
    if not report.scores and not report.held:
        raise CourseError(f"There are no results yet. Run `autograder grade {assignment}` first.")
    path = course.folder("reports") / f"{assignment}.html"
    charts = f"{WITHOUT_NAMES}/{path.name}"
    write_whole(path, report_page(title, report, quote(charts)))
    if report.rankings:
        write_whole(path.parent / charts, ranking_page(title, report))
    return path
