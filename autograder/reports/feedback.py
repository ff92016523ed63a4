"""A student's feedback page. It is made from the standing alone, so no hidden cell can reach it."""

from pathlib import Path

from autograder.course.settings import Course
from autograder.rules.standing import Standing

from .pages import pages
from .wording import how_it_was_read


def feedback_page(standing: Standing, back: str | None = None, uncounted: str = "") -> str:
    """Make the page. `uncounted` says why this attempt does not count, if it does not."""
    page = pages().get_template("feedback.html")
    return page.render(
        standing=standing,
        result=standing.result,
        repairs=how_it_was_read(standing),
        back=back,
        uncounted=uncounted,
    )


def feedback_path(course: Course, assignment: str, student: str, notebook: str) -> Path:
    """Return the place where nbgrader's release_feedback looks for a notebook's page."""
    return course.folder("feedback") / student / assignment / f"{notebook}.html"
