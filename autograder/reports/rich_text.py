"""Markdown and maths as HTML that can do nothing: no script, link, style or fetched picture.

Maths becomes MathML, which browsers draw by themselves, so the pages work offline.
"""

import re
from functools import cache
from typing import Any

from markupsafe import Markup, escape

LONGEST_TEXT, LONGEST_FORMULA = 20_000, 1000  # longer ones are shown as they were typed
DEFINES_MACROS = re.compile(r"\\(def|let|(re|provide|new)+(command|environment))")
DISPLAYED = r"\$\$(?P<displayed>[^$]+)\$\$"
MATHS = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mfrac"}
MATHS |= {"msub", "msup", "msubsup", "munder", "mover", "munderover", "msqrt", "mroot"}
MATHS |= {"mtable", "mtr", "mtd"}
LOOKS = {"display", "mathvariant", "stretchy", "fence", "accent", "form", "linethickness"}


def rich_text(text: str) -> Markup:
    import nh3

    from autograder.notebook.safe_html import TAGS

    if len(text) > LONGEST_TEXT:
        return Markup('<p class="text">{}</p>').format(text)
    allowed = dict.fromkeys(MATHS, LOOKS) | {"ol": {"start"}}
    return Markup(
        nh3.clean(str(_markdown()(text)), tags=TAGS | MATHS | {"del"}, attributes=allowed)
    )


@cache
def _markdown() -> Any:
    import mistune

    def displayed(_: Any, match: re.Match[str], state: Any) -> int:
        state.append_token({"type": "block_math", "raw": match["displayed"]})
        return match.end()

    markdown: Any = mistune.create_markdown(plugins=["table", "strikethrough", "math"])
    markdown.inline.register("displayed_math", DISPLAYED, displayed, before="inline_math")
    markdown.renderer.register("inline_math", lambda _, latex: _maths(latex, "inline"))
    markdown.renderer.register("block_math", lambda _, latex: _maths(latex, "block"))
    return markdown


def _maths(latex: str, display: str) -> str:
    from latex2mathml.converter import convert

    typed = f"<code>{escape(latex)}</code>"
    if len(latex) > LONGEST_FORMULA or DEFINES_MACROS.search(latex):
        return typed
    try:
        return convert(latex.replace("<", r"\lt ").replace(">", r"\gt "), display=display)
    except Exception:  # it has no one base class for LaTeX that it cannot read
        return typed
