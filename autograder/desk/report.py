"""These pages report on how the class did. Their bodies are those of the report's own files."""

from urllib.parse import quote

from flask import Blueprint, g, render_template, url_for

from autograder.reports.class_report import report_of
from autograder.reports.ranking import rankings

pages = Blueprint("report", __name__)


@pages.get("/report")
def report() -> str:
    view, student = g.view, url_for("desk.student.student_page")

    def link_to(id: str) -> str:
        return f"{student}?student={quote(id, safe='')}"

    found = report_of(view.standings(), link_to, view.names)
    values = {"title": view.title, "report": found, "without_names": url_for(".ranking")}
    return render_template("desk/report.html", **values)


@pages.get("/ranking")
def ranking() -> str:
    found = rankings((each for each in g.view.standings() if each.is_graded), lambda _: "")
    return render_template("desk/ranking.html", title=g.view.title, rankings=found)
