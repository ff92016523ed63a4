"""The service's Flask app joins its pages and the desk's, behind the same safeguards."""

from flask import Flask, g

from autograder.desk.routes import desk, term
from autograder.limits import MEGABYTE
from autograder.lti.settings import Settings
from autograder.web.app import app_with_pages, guard

from . import launch, picker, registration, routes
from .instructor import open_term, open_view
from .link import AGAIN, is_staff

FORM_BYTES = 4096  # An upload's request also holds the rest of its form.


def make_app(service: object, settings: Settings, cookie_secret: bytes) -> Flask:
    """Make the app. Each page finds the service in `g.service`."""
    app = app_with_pages("autograder.lti", "autograder.desk")
    app.config.update(
        MAX_CONTENT_LENGTH=int(settings.upload_mb * MEGABYTE) + FORM_BYTES,
        SESSION_COOKIE_NAME="autograder",
        SESSION_COOKIE_SECURE=settings.secure,
        SESSION_COOKIE_PARTITIONED=settings.secure,
        SESSION_COOKIE_SAMESITE="None" if settings.secure else "Lax",
    )

    @app.before_request
    def lend_service() -> None:
        g.service, g.open_term, g.open_view = service, open_term, open_view
        g.downloads = g.service.downloads

    csrf = guard(app, cookie_secret, settings.too_large, AGAIN, is_staff)
    for from_the_lms in (launch.login, launch.launch, picker.pick):
        csrf.exempt(from_the_lms)
    for blueprint in (launch.lti, picker.pages, registration.pages, routes.pages):
        app.register_blueprint(blueprint)
    app.register_blueprint(desk, url_prefix=routes.pages.url_prefix)
    app.register_blueprint(term, url_prefix=f"{routes.pages.url_prefix}/term")
    return app
