"""The Students page lists the class, and each student has a page of their details."""

from flask import Blueprint, g, render_template, request

from autograder.errors import Refused

pages = Blueprint("students", __name__)


@pages.get("/students")
def students() -> str:
    return render_template("desk/students.html", ids=g.term.search(request.args.get("q", "")))


@pages.get("/students/edit")
def edit() -> str:
    if (id := request.args.get("student")) not in g.term.students:
        raise Refused("There is no such student in this course.", 404)
    return render_template("desk/students.html", ids=[id])
