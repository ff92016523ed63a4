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
    """For one assignment."""

    term: str | None = None  # None while own numbers are off
    omitted: tuple[str, ...] = ()

    @classmethod
    def of(cls, course: Course, assignment: str) -> Self:
        settings = course.section("Release", ReleaseSettings)
        omit = settings.get("omit", {})
        for name in omit.keys() - set(course.assignments):
            hint = did_you_mean(name, course.assignments)
            raise CourseError(f"c.Release.omit names {name!r}, which is no assignment.{hint}")
        term = settings.get("term", "") if settings.get("own_numbers") else None
        return cls(term, tuple(sorted(set(omit.get(assignment, [])))))
