"""Makes a page of the desk into one file, which holds its own styles and scripts."""

import base64
import hashlib
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from markupsafe import Markup

from .pages import pages

STATIC = Path(__file__).parents[1] / "web" / "static"


def offline_page(title: str, body: str, values: Mapping[str, Any]) -> str:
    """Make the page whose content is the template called `body`."""
    style = _joined(_bootstrap(), STATIC / "frame.css")
    script = _joined(STATIC / "theme.js", STATIC / "sorting.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = pages().get_template("offline.html")
    return page.render(values, head=title, body=body, style=style, script=script, digest=digest)


def _bootstrap() -> Path:
    spec = find_spec("flask_bootstrap")  # importing it would load Flask, and slow every `grade`
    assert spec and spec.origin
    return Path(spec.origin).parent / "static/bootstrap5/css/bootstrap.min.css"


def _joined(*paths: Path) -> Markup:
    return Markup("\n".join(path.read_text("utf-8") for path in paths))
