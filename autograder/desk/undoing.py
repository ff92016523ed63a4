"""Signs what an Undo button sends back, and reads it again."""

from typing import Any
from urllib.parse import unquote

from flask import current_app, g, request
from itsdangerous import BadData, URLSafeSerializer

from autograder.errors import Refused

from .messages import Undo

CHANGED_SINCE = "That has been changed again since, so nothing was undone."


def sealed_undo(action: str, way_back: Any) -> Undo:
    """Offer an Undo whose content is signed, so that it can hold only what this marker changed."""
    return Undo(action, {"way_back": _seal(action.partition("?")[0]).dumps(way_back)})


def unsealed() -> Any:
    try:
        return _seal(request.script_root + request.path).loads(request.form.get("way_back", ""))
    except BadData:
        raise Refused("That can no longer be undone.", 400) from None


def _seal(path: str) -> URLSafeSerializer:
    salt = f"{unquote(path)} {g.term.marker.id}"
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt)
