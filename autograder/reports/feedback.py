"""A student's feedback page. It is made from the Result alone, so no hidden cell can reach it."""

import hashlib
from functools import cache
from pathlib import Path

from autograder.course.files import ends_with, write_whole
from autograder.course.fingerprint import digest_of
from autograder.course.settings import Course
from autograder.rules.standing import Standing


def feedback_page(standing: Standing, back: str | None = None, uncounted: str = "") -> str:
    """`uncounted` says why this attempt does not count, if it does not."""
    from .pages import pages

    page = pages().get_template("feedback.html")
    return page.render(
        standing=standing,
        result=standing.result,
        edition=_edition(standing),
        back=back,
        uncounted=uncounted,
    )


def feedback_paths(
    course: Course, assignment: str, student: str, notebooks: list[str]
) -> list[Path]:
    """One page for each notebook, where nbgrader's release_feedback looks for them."""
    return [course.folder("feedback") / student / assignment / f"{name}.html" for name in notebooks]


def write_feedback(paths: list[Path], standing: Standing, only_if_stale: bool = False) -> None:
    if only_if_stale and all(_is_current(path, standing) for path in paths):
        return
    page = feedback_page(standing)
    for path in paths:
        write_whole(path, page)


def _edition(standing: Standing) -> str:
    """A digest of all that the page shows. It stands in the page's first lines."""
    totals = (standing.total, standing.maximum, standing.days_late, standing.slip_days_used)
    basis = (standing.result.basis, standing.result.settled, standing.marks, totals, _design())
    return hashlib.sha256(repr(basis).encode()).hexdigest()[:20]


@cache
def _design() -> str:
    return digest_of({path.name: path for path in Path(__file__).with_name("templates").iterdir()})


def _is_current(path: Path, standing: Standing) -> bool:
    if not ends_with(path, b"</html>"):
        return False
    with path.open("rb") as page:
        return _edition(standing).encode() in page.read(200)
