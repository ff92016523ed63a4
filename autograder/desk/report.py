"""These pages report on how the class did."""

from typing import Any
from urllib.parse import quote

from flask import Blueprint, g, url_for

from autograder.errors import Refused
from autograder.reports.class_report import ranking_page, report_page
from autograder.web.app import FEEDBACK_POLICY

pages = Blueprint("report", __name__)


@pages.get("/report")
def report() -> Any:
    view, student = g.view, url_for("desk.student.student_page")
    if not (standings := view.standings()):
        raise Refused("Nothing has been graded yet, so there is no report.", 404)

    def link_to(id: str) -> str:
        return f"{student}?student={quote(id, safe='')}"

    links = url_for("desk.class.class_page"), url_for(".ranking")
    return report_page(view.assignment, standings, link_to, *links), FEEDBACK_POLICY


@pages.get("/ranking")
def ranking() -> Any:
    return ranking_page(g.view.assignment, g.view.standings()), FEEDBACK_POLICY
