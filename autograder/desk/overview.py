"""The first page shows how far each assignment is, and all that waits for a person."""

from flask import Blueprint, render_template

pages = Blueprint("overview", __name__)


@pages.get("/")
def overview() -> str:
    return render_template("desk/overview.html")
