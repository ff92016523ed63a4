"""Students' text and output as HTML that can do nothing.

formgrader shows them inside the instructor's session, where it would run any script, and where
MathJax would follow any command.
"""

import html

import mistune
import nh3

MARKUP = {ord(character): f"&#{ord(character)};" for character in "\n$\\`"}
TAGS = {"p", "br", "hr", "div", "span", "blockquote", "pre", "code"}
TAGS |= {f"h{level}" for level in range(1, 7)}
TAGS |= {"b", "i", "em", "strong", "u", "s", "sub", "sup", "ul", "ol", "li", "dl", "dt", "dd"}
TAGS |= {"table", "caption", "thead", "tbody", "tfoot", "tr", "th", "td"}
SPANS = {"colspan", "rowspan"}
_markdown = mistune.create_markdown(plugins=["table", "strikethrough"])


def as_text(text: str) -> str:
    escaped = html.escape(text).translate(MARKUP)
    return f'<pre style="white-space:pre-wrap;word-break:normal;font:inherit">{escaped}</pre>'


def as_html(text: str) -> str:
    """Only its structure is kept: no script, style, link, form or picture."""
    clean = nh3.clean(text, tags=TAGS, attributes={"th": SPANS, "td": SPANS})
    # A word joiner shows as nothing, and keeps MathJax from seeing its delimiters.
    clean = clean.replace("\\", "\\&#8288;").replace("$", "<code>$</code>")
    return f'<div class="tex2jax_ignore mathjax_ignore">{clean}</div>'


def as_markdown(text: str) -> str:
    return as_html(str(_markdown(text)))


def as_picture(url: str) -> str:
    """In an <img>, even an SVG picture runs no script and fetches nothing."""
    return f'<img alt="The student\'s picture" style="max-width:100%" src="{html.escape(url)}">'
