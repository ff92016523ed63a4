"""`autograder desk` serves the desk without an LMS, on loopback and behind a token."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import Any

from flask import Flask, g, redirect, request, session

from autograder.background.background import Background
from autograder.background.workers import Worker
from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import Refused
from autograder.grading.local import most_jobs
from autograder.limits import MEGABYTE
from autograder.web.app import app_with_pages, guard, is_static, serving
from autograder.web.downloads import Downloads

from .routes import desk, term
from .staff_view import StaffView
from .term import Marker, Term

LARGEST_FORM_MB = 20
SIGN_IN = "Open the address that `autograder desk` printed, with its token."


@contextmanager
def local_desk(course: Course, port: int, unconfined: bool = False) -> Iterator[str]:
    """Serve the desk, and yield the address to open."""
    token = _token(course)
    with Background(course, partial(Worker, unconfined)) as background:
        background.start(most_jobs(course.limits))
        port = background.enter_context(serving(desk_app(background, token), "127.0.0.1", port))
        yield f"http://127.0.0.1:{port}/?token={token}"


def _token(course: Course) -> str:
    """Return the token, which is kept so that a marker's open page works after a restart."""
    path = course.folder("service") / "desk-token"
    path.parent.mkdir(mode=0o700, exist_ok=True)
    if not path.exists() or len(path.read_bytes()) < 48:
        write_whole(path, secrets.token_hex(24))
        path.chmod(0o600)
    return path.read_text().strip()


def desk_app(background: Background, token: str) -> Flask:
    app = app_with_pages("autograder.desk")
    secret = hashlib.sha256(f"cookies{token}".encode()).digest()
    app.config.update(
        TRUSTED_HOSTS=["127.0.0.1", "localhost"],
        MAX_CONTENT_LENGTH=LARGEST_FORM_MB * MEGABYTE,
        # Cookies are shared between ports, and another course's desk may be open.
        SESSION_COOKIE_NAME=f"desk-{hashlib.sha256(secret).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
    )

    downloads = Downloads(background)

    def open_term() -> Term:
        course, marker = background.course(), Marker(session["marker"], session["name"])
        assignments = {name: {"assignment": name} for name in course.assignments_in_use}
        return Term(background, course, marker, course.id or course.root.name, assignments)

    def open_view() -> StaffView:
        g.term, name = open_term(), (request.view_args or {}).pop("assignment")
        if name not in g.term.assignments:
            raise Refused("There is no such assignment.", 404)
        return StaffView(g.term, g.term.records[name])

    @app.before_request
    def admit() -> Any:
        g.open_term, g.open_view, g.downloads = open_term, open_view, downloads
        if secrets.compare_digest(request.args.get("token", "").encode(), token.encode()):
            session.permanent = True  # or the marker's name would go when the browser closes
            session.setdefault("marker", secrets.token_hex(8))
            session.setdefault("name", "the instructor")
            if request.path == "/":
                return redirect("/")  # so that the token leaves the address bar
        if "marker" not in session and not is_static():
            raise Refused(f"You are not signed in. {SIGN_IN}")
        return None

    too_large = f"That is over the limit of {LARGEST_FORM_MB} MB."
    guard(app, secret, too_large, SIGN_IN, lambda: "marker" in session)
    app.permanent_session_lifetime = timedelta(days=180)
    app.register_blueprint(term)
    app.register_blueprint(desk, url_prefix="/assignments/<assignment>")
    return app
