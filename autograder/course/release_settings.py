"""What an instructor changes about the handouts: `c.Release` in the course's config."""

from dataclasses import dataclass
from typing import Annotated, Self

from autograder.errors import CourseError

from .settings import Course, did_you_mean


class ReleaseSettings:
    own_numbers: Annotated[bool, "True or False"]
    term: Annotated[str, 'a name in quotes, such as "2027-spring"']
    omit: Annotated[dict[str, list[str]], 'like {"assignment": ["exercise"]}']


@dataclass(frozen=True)
class Release:
    """The settings that hold for one assignment."""

    term: str | None = None  # None while own numbers are off
    omitted: tuple[str, ...] = ()

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        settings = course.section("Release", ReleaseSettings)
        omit = settings.get("omit", {})
        if unknown := sorted(omit.keys() - set(course.assignments_in_use)):
            hint = did_you_mean(unknown[0], course.assignments)
            raise CourseError(f"c.Release.omit names {unknown[0]!r}, which is no assignment.{hint}")
        term = settings.get("term", "") if settings.get("own_numbers") else None
        return cls(term, tuple(sorted(set(omit.get(assignment, [])))))
