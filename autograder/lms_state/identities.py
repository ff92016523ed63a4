"""A grade file finds each student's row by who that student is in their LMS."""

import logging
from collections import Counter
from dataclasses import dataclass

from sqlalchemy.exc import DatabaseError

from autograder.course.settings import Course
from autograder.errors import CourseError

from .links import Link, LmsCourse
from .state import LmsState

log = logging.getLogger("autograder")


@dataclass(frozen=True)
class LmsStudent:
    name: str
    course: str  # its title in the LMS, with a number where two courses share one
    email: str | None
    sis_id: str | None
    canvas_id: str | None


def lms_students(course: Course) -> dict[str, LmsStudent]:
    """Return the students who came through an LMS, by our id.

    A damaged state gives a warning and no students, so that marks can still be exported.
    """
    try:
        state = LmsState.if_exists(course.folder("service"))
        return _identities_in(state) if state else {}
    except (CourseError, DatabaseError) as error:
        cause = error.orig if isinstance(error, DatabaseError) else error
        log.warning("The service's state cannot be read, so LMS ids are unknown: %s", cause)
        return {}


def _identities_in(state: LmsState) -> dict[str, LmsStudent]:
    enrolled = state.students.at_each_link()
    links = [link for link in state.links.all() if link.id in enrolled]
    titles = _distinct_titles(links)
    return {
        each.id: LmsStudent(each.name, titles[link.course], each.email, each.sis_id, each.canvas_id)
        for link in links
        for each in enrolled[link.id]
    }


def _distinct_titles(links: list[Link]) -> dict[LmsCourse, str]:
    titles: dict[LmsCourse, str] = {}
    for link in links:
        titles[link.course] = link.course_title or titles.get(link.course) or link.course.context
    uses = Counter(titles.values())
    return {
        course: f"{title} ({number})" if uses[title] > 1 else title
        for number, (course, title) in enumerate(titles.items(), start=1)
    }
