"""This is the one place that turns Markdown into HTML, and that cleans HTML.

The `as_` functions write for formgrader. It shows their HTML inside the instructor's session, where
it would run any script and MathJax would follow any command, so they leave no maths live.
`rich_text` and `with_embedded_pictures` write for our own pages. There maths becomes MathML, which
browsers draw by themselves, so the pages work offline.

The libraries are imported on first use, because most commands need none of them.
"""

import html
import re
from functools import cache
from typing import Any

from markupsafe import Markup, escape

MARKUP = {ord(character): f"&#{ord(character)};" for character in "\n$\\`"}
TAGS = {"p", "br", "hr", "div", "span", "blockquote", "pre", "code"}
TAGS |= {f"h{level}" for level in range(1, 7)}
TAGS |= {"b", "i", "em", "strong", "u", "s", "sub", "sup", "ul", "ol", "li", "dl", "dt", "dd"}
TAGS |= {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
SPANS = {"colspan", "rowspan"}
SHOWN_AS_TEXT = re.compile(r'<pre style="white-space[^>]*>(.*?)</pre>', re.DOTALL)
MARKDOWN_PLUGINS = ["table", "strikethrough"]
LONGEST_TEXT, LONGEST_FORMULA = 20_000, 1000  # longer ones are shown as they were typed
DEFINES_MACROS = re.compile(r"\\(def|let|(re|provide|new)+(command|environment))")
DISPLAYED = r"\$\$(?P<displayed>[^$]+)\$\$"
MATHS_TAGS = {"math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mstyle", "mpadded", "mfrac"}
MATHS_TAGS |= {"msub", "msup", "msubsup", "munder", "mover", "munderover", "msqrt", "mroot"}
MATHS_TAGS |= {"mtable", "mtr", "mtd"}
MATHS_ATTRIBUTES = {
    "display",
    "mathvariant",
    "stretchy",
    "fence",
    "accent",
    "form",
    "linethickness",
}


def as_text(text: str) -> str:
    escaped = html.escape(text).translate(MARKUP)
    return f'<pre style="white-space:pre-wrap;word-break:normal;font:inherit">{escaped}</pre>'


def text_in(shown: str) -> str | None:
    """Undo `as_text`. Return None for anything that it did not write."""
    match = SHOWN_AS_TEXT.match(shown)
    return html.unescape(match[1]) if match else None


def as_html(text: str) -> str:
    """Keep only the structure of the HTML, with no script, style, link, form or picture."""
    clean = _cleaned(text, TAGS, {"th": SPANS, "td": SPANS})
    # A word joiner shows as nothing, and keeps MathJax from seeing its delimiters.
    clean = clean.replace("\\", "\\&#8288;").replace("$", "<code>$</code>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{clean}</div>'


def as_markdown(text: str) -> str:
    return as_html(str(_markdown()(text)))


def as_picture(url: str) -> str:
    """Show the picture in an <img>, where even SVG runs no script and fetches nothing."""
    return f'<img alt="The student\'s picture" style="max-width:100%" src="{html.escape(url)}">'


def rich_text(text: str) -> Markup:
    """Render Markdown and maths, with no script, link, style or picture."""
    if len(text) > LONGEST_TEXT:
        return Markup('<p class="text">{}</p>').format(text)
    attributes = dict.fromkeys(MATHS_TAGS, MATHS_ATTRIBUTES) | {"ol": {"start"}}
    return Markup(
        _cleaned(str(_markdown_with_maths()(text)), TAGS | MATHS_TAGS | {"del"}, attributes)
    )


def with_embedded_pictures(text: str) -> Markup:
    """Keep the structure of the HTML, and the pictures that it holds as `data:` addresses."""
    return Markup(_cleaned(text, TAGS | {"img"}, {"img": {"src", "alt"}}))


def _cleaned(text: str, tags: set[str], attributes: dict[str, set[str]]) -> str:
    import nh3

    return nh3.clean(text, tags=tags, attributes=attributes, url_schemes={"data"})


@cache
def _markdown() -> Any:
    import mistune

    return mistune.create_markdown(plugins=MARKDOWN_PLUGINS)


@cache
def _markdown_with_maths() -> Any:
    import mistune

    def displayed(_: Any, match: re.Match[str], state: Any) -> int:
        state.append_token({"type": "block_math", "raw": match["displayed"]})
        return match.end()

    markdown: Any = mistune.create_markdown(plugins=[*MARKDOWN_PLUGINS, "math"])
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
