"""A launch opens this page. Importing this module puts every route on the blueprint."""

from flask import g, render_template

from autograder.course.titles import titles_of
from autograder.desk.class_page import class_page

from .instructor import open_view
from .link import pages
from .student import student_page
from .term import your_term  # noqa: F401


@pages.get("/")
def overview() -> str:
    if g.assignment is None:
        return render_template("choose.html", titles=titles_of(g.course, g.course.assignments))
    if g.student:
        return student_page()
    g.service.reader.ask(g.link.id)
    g.view, g.tab = open_view(), "desk.class.class_page"
    g.term = g.view.term
    return class_page()
