"""The Jinja set-up of every page. All text is escaped unless a filter here says otherwise."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from autograder.course.titles import short_title
from autograder.ladder.drawing import as_html
from autograder.notebook.safe_html import rich_text
from autograder.result import Cell
from autograder.words import text_and_tables

from .wording import for_student, in_desk_words, in_words, lapsed_mark


def with_code(text: str) -> Markup:
    """Escape the text, and set what stands between backticks as code."""
    return Markup(re.sub(r"`([^`\n]+)`", r"<code>\1</code>", str(escape(text))))


def anchor(cell: Cell) -> str:
    """Return the id that the feedback gives to the question whose `place` is this cell."""
    return re.sub(r"[^\w-]", "_", "-".join(("question", *cell)))


LOADER = PackageLoader("autograder.reports")
FILTERS = {
    "anchor": anchor,
    "for_student": for_student,
    "in_desk_words": in_desk_words,
    "in_words": in_words,
    "lapsed_mark": lapsed_mark,
    "rich": rich_text,
    "ladder_html": lambda ladder, **options: Markup(as_html(ladder, **options)),
    "points": lambda value: f"{round(value, 2):g}",
    "in_points": lambda value: "1 point" if value == 1 else f"{round(value, 2):g} points",
    "short_title": short_title,
    "text_and_tables": text_and_tables,
    "with_code": with_code,
}


@cache
def pages() -> Environment:
    environment = Environment(loader=LOADER, autoescape=True, undefined=StrictUndefined)
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.filters |= FILTERS
    return environment
