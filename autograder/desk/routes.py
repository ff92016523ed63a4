"""Whoever registers the desk's blueprint sets `g.open_view`, which admits only staff."""

from typing import Any

from flask import Blueprint, g, request

from autograder.web.forms import Invalid

from . import class_page, copying, files, marking, regrade, student_page

desk = Blueprint("desk", __name__)
for part in (class_page, student_page, files, marking, regrade, copying):
    desk.register_blueprint(part.pages)


@desk.before_request
def admit() -> None:
    g.view = g.open_view()
    g.records, g.policy = g.view.records, g.view.records.policy


@desk.url_defaults
def same_view(_: str, values: dict[str, Any]) -> None:
    if "view" in g:
        for name, value in g.view.address.items():
            values.setdefault(name, value)


@desk.errorhandler(Invalid)
def form_again(invalid: Invalid) -> tuple[str, int]:
    g.invalid = invalid
    is_students = request.form.get("page") == "student"
    return student_page.student_page() if is_students else class_page.class_page(), 400
