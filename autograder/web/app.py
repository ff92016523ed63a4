"""The LTI service and the desk share this Flask app with its safeguards, and this web server."""

import io
import logging
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from typing import Any

from flask import Flask, Response, g, render_template, request, send_file
from flask_bootstrap import Bootstrap5
from flask_wtf.csrf import CSRFError, CSRFProtect
from jinja2 import ChoiceLoader, PackageLoader
from waitress import wasyncore
from waitress.server import create_server
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge, SecurityError

from autograder.errors import CourseError, Refused
from autograder.intake.times import parse_zone
from autograder.limits import MEGABYTE
from autograder.reports.pages import FILTERS, LOADER

POLICY = (
    "default-src 'none'; style-src 'self' 'unsafe-inline'; script-src 'self'; "
    "connect-src 'self'; img-src data:; base-uri 'none'"
)
DOWNLOAD_MB = 500  # a whole class's work, dropped on the desk
WEB_THREADS = 12


def app_with_pages(*packages: str) -> Flask:
    """Make an app that finds the templates of these packages, and those that all pages share."""
    app = Flask(__name__)
    packages += "autograder.web", "flask_bootstrap"
    loader = ChoiceLoader([*map(PackageLoader, packages), LOADER])
    app.jinja_options = {"loader": loader, "trim_blocks": True}
    app.jinja_env.filters |= FILTERS | {"moment": _moment}
    app.jinja_env.globals["zip"] = zip
    app.config.update(BOOTSTRAP_SERVE_LOCAL=True, BOOTSTRAP_FORM_GROUP_CLASSES="mb-2")
    Bootstrap5(app)
    return app


def is_static() -> bool:
    """Tell whether the request is for a style sheet or a script, which anyone may have."""
    return request.endpoint in ("static", "bootstrap.static")


def as_download(name: str, content: bytes) -> Response:
    # With a type of text or JSON, some browsers add `.txt` or `.json` to a notebook's name.
    kind = "application/zip" if name.endswith(".zip") else "application/octet-stream"
    return send_file(io.BytesIO(content), kind, True, name)


def _moment(time: datetime | float | str) -> datetime:
    """Convert a time in any of the stored forms to the course's time zone."""
    if isinstance(time, str):
        time = datetime.fromisoformat(time)
    elif not isinstance(time, datetime):
        time = datetime.fromtimestamp(time, UTC)
    return time.astimezone(parse_zone(g.policy.timezone or "UTC"))


def guard(
    app: Flask, secret: bytes, too_large: str, sign_in: str, is_staff: Callable[[], bool]
) -> CSRFProtect:
    """Add sessions, form tokens, safe headers and error pages to the app.

    `too_large` and `sign_in` are the advice for a large file and for a lost session.
    """
    app.config.update(
        SECRET_KEY=secret,
        PERMANENT_SESSION_LIFETIME=timedelta(hours=12),
        WTF_CSRF_TIME_LIMIT=None,  # a student may work for hours with the page open
        WTF_CSRF_SSL_STRICT=False,  # behind a proxy, our own host name is not known reliably
    )

    @app.before_request  # ahead of the check of the form's token, which reads the body
    def allow_a_whole_class() -> None:
        if request.endpoint == "desk.files.drop_in" and is_staff():
            request.max_content_length = DOWNLOAD_MB * MEGABYTE
            g.is_large = True

    @app.after_request
    def safeguard(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-cache" if is_static() else "no-store"
        response.headers["Referrer-Policy"] = "same-origin"
        return response

    @app.errorhandler(Refused)
    @app.errorhandler(CourseError)
    @app.errorhandler(HTTPException)
    def explain(error: Any) -> tuple[str, int]:
        if isinstance(request.routing_exception, SecurityError):  # no page can be built then
            return "The desk does not answer under that host name.", 400
        if isinstance(error, RequestEntityTooLarge):
            message = (
                f"That is over the limit of {DOWNLOAD_MB} MB." if "is_large" in g else too_large
            )
        elif isinstance(error, CSRFError):
            message = f"That form has expired, and nothing was handed in or saved. {sign_in}"
        elif isinstance(error, CourseError):
            app.logger.error("%s", error)  # it may quote a hidden cell, so only staff see it
            fault = "The course has a fault. Please tell your instructor."
            message = str(error) if "term" in g else fault
            error = Refused(message, 503)
        else:
            message = getattr(error, "description", str(error))
        status = error.status if isinstance(error, Refused) else error.code
        return render_template("notice.html", message=message), status

    return CSRFProtect(app)


@contextmanager
def serving(app: Any, host: str, port: int, largest_mb: float = DOWNLOAD_MB) -> Iterator[int]:
    """Serve the app, and yield its port. A body far past `largest_mb` is cut off unread."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is normal in a rush
    try:
        server: Any = create_server(
            app,
            host=host,
            port=port,
            threads=WEB_THREADS,
            connection_limit=500,
            asyncore_use_poll=True,
            max_request_body_size=int(2 * largest_mb * MEGABYTE),
        )
    except OSError as error:
        raise CourseError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
    thread = threading.Thread(target=server.run, daemon=True)
    thread.start()
    try:
        yield getattr(server, "effective_port", port)
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(server._map))
        thread.join(5)


def wait_for_signal() -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    stop.wait()
