"""These rules explain code that Python cannot read. A mend is named only if the line parses."""

import ast
import re

from .failure import Failure, explains

BLOCKS = r"(if|elif|else|for|while|def|class|try|except|with)\b"
# Each is a pattern, what replaces it, and the cause if that lets Python read the line.
MENDS = [
    (r"^else\s+if\b", "elif", "Python writes `else if` as `elif`."),
    (r"^else\s+(?=[^:\s])", "elif ", "`else` takes no condition. With one, it is `elif`."),
    (rf"^({BLOCKS}[^#]*?)\s*(#.*)?$", r"\1:", "This line opens a block, so it ends with a colon."),
    (r"=>", ">=", "Python writes `=>` as `>=`."),
    (r"=<", "<=", "Python writes `=<` as `<=`."),
    (r"<>|=!", "!=", "In Python, “is not equal to” is `!=`."),
    (r"&&", " and ", "Python has no `&&`. It writes `and`, and `&` between arrays."),
    (r"\|\|", " or ", "Python has no `||`. It writes `or`, and `|` between arrays."),
    (r"!(?!=)", "~", "Python has no `!`. It writes `not`, and `~` before an array."),
    (r"\+\+$", " += 1", "Python has no `++`. It writes `+= 1`."),
    (r"^print\s+(.+)", r"print(\1)", "`print` needs brackets round what it shows."),
    (r"[“”‘’]", '"', "These are curly quotes, as a word processor makes. Type plain ones."),
    (r"[−–]", "-", "This line holds a dash that only looks like a minus. Type `-` afresh."),
    (r"×", "*", "Python multiplies with `*`."),
    (
        r"(?<=\d)\s*%\s*$",
        " / 100",
        "In Python, `%` is a remainder. A share of 5% is `0.05`.",
    ),
    (r"\b(\d+)(?=[a-df-zA-DF-Z]\w*\b)", r"\1*", "Python needs a `*` between a number and a name."),
    (
        r"(?<=[\w\])])\s*=(?!=)(?=[^=]*$)",
        "==",
        "One `=` stores a value. A comparison takes two: `==`.",
    ),
]


@explains(r"^(?:Indentation|Tab)Error: (.*)")
def indentation(failure: Failure, words: str) -> str | None:
    if not _is_in_a_cell(failure):
        return None
    if words.startswith("expected an indented block"):
        return "A line that ends with a colon needs at least one indented line of code below it."
    if words.startswith("unexpected indent"):
        return "This line starts further right than the one above, which opens no block."
    if words.startswith("unindent does not match"):
        return "This line has to start exactly under an earlier line of its block."
    if words.startswith("inconsistent use of tabs"):
        return "Some lines here are indented with tabs and others with spaces. Use spaces for all."
    return None


@explains(r"^SyntaxError: 'return' outside function")
def return_outside(failure: Failure) -> str | None:
    return "A `return` belongs to a function, so it has to be indented under its `def`."


@explains(r"^SyntaxError: positional argument follows keyword")
def keywords_first(failure: Failure) -> str | None:
    return "In a call, the arguments with a `name=` go after all those without one."


@explains(r"^SyntaxError: unterminated string")
def open_quote(failure: Failure) -> str | None:
    return "A quote on this line opens a text that no quote closes."


@explains(r"^SyntaxError")
def one_mend(failure: Failure) -> str | None:
    line = (getattr(failure.error, "text", None) or "").strip()
    if not _is_in_a_cell(failure) or _parses(line):
        return None
    for pattern, replacement, cause in MENDS:
        mended = re.sub(pattern, replacement, line)
        # `a + b = c` would parse as a comparison too, but was meant to store a value.
        if replacement == "==" and not re.match(r"(if|elif|while|return)\b|.*[\[(][^\])]*=", line):
            continue
        if mended != line and _parses(mended):
            return cause
    return None


def _is_in_a_cell(failure: Failure) -> bool:
    """Tell a cell that cannot be read from code that calls `eval` on something else."""
    return failure.place is None


def _parses(line: str) -> bool:
    above = "if 1: pass\n" if re.match(r"(elif|else)\b", line) else ""
    for below in ("", "\n    pass"):
        try:
            ast.parse(above + line + below)
        except SyntaxError:
            continue
        return True
    return False
