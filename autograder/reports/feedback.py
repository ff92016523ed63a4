"""A student's feedback page. It is made from the standing alone, so no hidden cell can reach it."""

from pathlib import Path

from markupsafe import Markup

from autograder.course.settings import Course
from autograder.rules.standing import Standing

from .pages import pages
from .wording import how_it_was_read


def feedback_page(standing: Standing, title: str = "") -> str:
    """Make the stand-alone file, which works offline and has no script."""
    page = pages().get_template("feedback.html")
    title = title or standing.result.assignment
    return page.render(title=title, result=standing.result, body=feedback_body(standing))


def feedback_body(standing: Standing, uncounted: str = "") -> Markup:
    """Make the feedback itself. `uncounted` says why this attempt does not count, if so."""
    body = pages().get_template("feedback_body.html")
    repairs = how_it_was_read(standing)
    return Markup(
        body.render(standing=standing, result=standing.result, repairs=repairs, uncounted=uncounted)
    )


def feedback_path(course: Course, assignment: str, student: str, notebook: str) -> Path:
    """Return the place where nbgrader's release_feedback looks for a notebook's page."""
    return course.folder("feedback") / student / assignment / f"{notebook}.html"
