"""The Jinja set-up of every page. All text is escaped unless a filter here says otherwise."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.notebook.safe_html import rich_text

from .wording import in_words


def _pieces(message: str) -> list[tuple[str, str]]:
    from autograder.student.notes import pieces_of  # it loads NumPy, with the students' kit

    return pieces_of(message)


LOADER = PackageLoader("autograder.reports")
FILTERS = {
    "in_words": in_words,
    "rich": rich_text,
    "pieces": _pieces,
    "points": lambda value: f"{round(value, 2):g}",
    "in_points": lambda value: "1 point" if value == 1 else f"{round(value, 2):g} points",
    "with_code": lambda text: Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text)))),
}


@cache
def pages() -> Environment:
    environment = Environment(loader=LOADER, autoescape=True, undefined=StrictUndefined)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters |= FILTERS
    return environment
