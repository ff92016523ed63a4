"""The class report: one page that answers "what do I reteach tomorrow?"."""

import os
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.result import ExerciseResult, Outcome, PartResult
from autograder.rules.standing import Standing

from .feedback import feedback_path
from .pages import pages
from .ranking import rankings
from .wording import in_words

BANDS = 10
WITHOUT_NAMES = "without_names"
FEWEST_TO_CORRELATE = 5
NO_MISTAKE = (Outcome.RIGHT, Outcome.UNANSWERED, Outcome.WAITING)


@dataclass(frozen=True)
class Person:
    id: str
    link: str
    remark: str = ""


@dataclass
class Group:
    """Students who went wrong in the same way, with the first of them as the example."""

    exercise: ExerciseResult
    part: PartResult
    students: list[Person] = field(default_factory=list)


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
    assignment: str
    max_score: float = 0
    scores: list[float] = field(default_factory=list)
    questions: dict[tuple[str, str], Question] = field(default_factory=dict)
    known: dict[tuple[str, ...], Group] = field(default_factory=dict)
    unknown: dict[tuple[str, ...], Group] = field(default_factory=dict)
    everyone: list[Person] = field(default_factory=list)
    held: list[Person] = field(default_factory=list)
    flagged: list[Person] = field(default_factory=list)
    unmarked: list[Person] = field(default_factory=list)

    def add(self, standing: Standing, link: str) -> None:
        result = standing.result

        def person(remark: str = "") -> Person:
            return Person(result.student, link, remark)

        self.max_score = result.max_score
        if standing.flags:
            self.flagged.append(person(" ".join(map(in_words, standing.flags))))
        if result.held:
            self.held.append(person(result.reason or ""))
            return
        if standing.unmarked:
            self.unmarked.append(person())
        total = sum(standing.exercises)
        self.scores.append(total)
        self.everyone.append(person(f"{round(total, 2):g}"))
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
        """The number who scored in each tenth of the marks. Full marks belong to the last."""
        counts = [0] * BANDS
        for score in self.scores:
            band = int(BANDS * score / self.max_score + 1e-9) if self.max_score else 0
            counts[max(min(band, BANDS - 1), 0)] += 1
        return counts

    @property
    def median(self) -> float:
        return statistics.median(self.scores)


def report_page(
    assignment: str,
    standings: Iterable[Standing],
    link_to: Callable[[str], str],
    back: str = "",
    without_names: str = "",
) -> str:
    """Make the report. `without_names` is the address of the `ranking_page`."""
    report = Report(assignment)
    graded = [standing for standing in standings if standing.is_graded]
    for standing in graded:
        report.add(standing, link_to(standing.student))
    if not report.scores and not report.held:
        raise CourseError(f"There are no results yet. Run `autograder grade {assignment}` first.")
    known, unknown = (
        sorted(groups.values(), key=lambda group: -len(group.students))
        for groups in (report.known, report.unknown)
    )
    page = pages().get_template("report.html")
    return page.render(
        report=report,
        known=known,
        unknown=unknown,
        rankings=rankings(graded, link_to),
        back=back,
        without_names=without_names,
    )


def ranking_page(assignment: str, standings: Iterable[Standing]) -> str:
    """Make the page of a challenge's charts, which names no one and so can be shown to a class."""
    found = rankings((each for each in standings if each.is_graded), lambda _: "")
    return pages().get_template("ranking.html").render(assignment=assignment, rankings=found)


def write_report(course: Course, assignment: str, standings: Sequence[Standing]) -> Path:
    first = course.notebooks(assignment)[0].stem

    def link_to(student: str) -> str:
        page = feedback_path(course, assignment, student, first)
        return quote(Path(os.path.relpath(page, course.folder("reports"))).as_posix())

    path = course.folder("reports") / f"{assignment}.html"
    charts = f"{WITHOUT_NAMES}/{path.name}"
    write_whole(path, report_page(assignment, standings, link_to, without_names=quote(charts)))
    if rankings(standings, link_to):
        write_whole(path.parent / charts, ranking_page(assignment, standings))
    return path
