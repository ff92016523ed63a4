"""Words an error for a self-check: what Python said, the student's line, and the cause."""

import linecache
import re
import sys
import traceback
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from autograder.words import headline, shorten

from .error_causes import cause_of, values_at


def explain(error: BaseException, notebook: Mapping[str, Any]) -> str:
    own = _own_places(error, notebook)
    said = error.msg if isinstance(error, SyntaxError) else str(error)
    lines = [shorten(line, 400) for line in headline(type(error).__name__, said).split("\n")]
    if len(lines) > 6:
        lines = [*lines[:3], "...", *lines[-2:]]
    if own:
        last, *callers = reversed(own[-2:])
        lines.append(f"In {_scope(last)}, line {last.lineno}: `{last.line}`")
        lines += [f"Called from {_scope(c)}: `{c.line}`" for c in callers if c.line != last.line]
    elif isinstance(error, SyntaxError) and error.text:
        lines.append(f"In your cell, line {error.lineno}: `{error.text.strip()}`")
    cells = {place.filename for place in own} | _cells_with_functions(notebook)
    is_own = cells.__contains__
    lines.append(cause_of(error, is_own, notebook) or values_at(error, is_own, notebook))
    lines += [note for note in getattr(error, "__notes__", []) if note.startswith("Tried ")][-1:]
    return "\n".join(filter(None, lines))


def failed_definition(names: Sequence[str], notebook: Mapping[str, Any]) -> BaseException | None:
    """Find the notebook's last error, if it stopped the latest cell to define one of the names."""
    error = getattr(sys, "last_value", None)
    if not isinstance(error, Exception) or isinstance(error, NotImplementedError):
        return None
    cells = [place.filename for place in _own_places(error, notebook)]
    if isinstance(error, SyntaxError):
        cells.append(error.filename or "")
    latest = latest_definition(names, notebook)
    failed = "".join(linecache.getlines(cells[0])) if cells else ""
    return error if latest and latest.strip() == failed.strip() else None


def latest_definition(names: Sequence[str], notebook: Mapping[str, Any]) -> str:
    """Return the text of the last cell that was run and that defines one of the names."""
    listed = "|".join(names)
    assigns = rf"(?:\w+ *, *)*(?:{listed})(?: *, *\w+)* *=(?!=)"
    defines = re.compile(rf"^\s*(?:(?:def|class) +(?:{listed})\b|{assigns})", re.M)
    return next((text for text in reversed(notebook.get("In", [])) if defines.search(text)), "")


def _own_places(error: BaseException, notebook: Mapping[str, Any]) -> traceback.StackSummary:
    places = traceback.walk_tb(error.__traceback__)
    return traceback.StackSummary.extract(p for p in places if p[0].f_globals is notebook)


def _cells_with_functions(notebook: Mapping[str, Any]) -> set[str]:
    """Name the cells of the student's functions, which a traceback may never have entered."""
    classes = [value for value in notebook.values() if isinstance(value, type)]
    values = [*notebook.values(), *(item for each in classes for item in vars(each).values())]
    functions = (value for value in values if isinstance(value, FunctionType))
    return {each.__code__.co_filename for each in functions if each.__globals__ is notebook}


def _scope(place: traceback.FrameSummary) -> str:
    return "your cell" if place.name.startswith("<") else f"`{place.name}`"
