"""Words an error for a self-check: what Python said, the student's line, and the cause."""

import re
import symtable
import traceback
import warnings
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from IPython.core.getipython import get_ipython

from autograder.words import headline, shorten

from .error_causes import cause_of, values_at

_stopped: dict[int, str] = {}  # why each run of a cell stopped, by its place in `In`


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


def watch_cells() -> None:
    """Note how each cell ends, since a name may be left over from before its cell failed."""
    if shell := get_ipython():
        shell.events.register("post_run_cell", _note_ending)


def _note_ending(result: Any) -> None:
    shell = get_ipython()
    if not (shell and shell.history_manager and result):
        return
    if not (result.info.store_history and result.info.raw_cell.strip()):  # it is not in `In`
        return
    place = len(shell.history_manager.input_hist_parsed) - 1
    error = result.error_before_exec or result.error_in_exec
    if error is None:
        _stopped.pop(place, None)
    elif isinstance(error, NotImplementedError):
        _stopped[place] = ""
    else:  # the error itself would keep its frames' variables in memory
        _stopped[place] = explain(error, shell.user_ns)


def failed_definition(names: Sequence[str], notebook: Mapping[str, Any]) -> str | None:
    """Explain what stopped the latest cell to define one of the names, or give None if nothing did.

    A cell that stopped at code which is still to be written gets "".
    """
    return _stopped.get(_latest_place(names, notebook))


def latest_definition(names: Sequence[str], notebook: Mapping[str, Any]) -> str:
    """Return the text of the last cell that was run and that defines one of the names."""
    place = _latest_place(names, notebook)
    return notebook["In"][place] if place >= 0 else ""


def _latest_place(names: Sequence[str], notebook: Mapping[str, Any]) -> int:
    cells = notebook.get("In", [])
    return next((at for at in reversed(range(len(cells))) if _defines(cells[at], names)), -1)


def _defines(cell: str, names: Sequence[str]) -> bool:
    listed = "|".join(names)
    assigns = rf"(?:\w+ *, *)*(?:{listed})(?: *, *\w+)* *=(?!=)"
    if not re.search(rf"^\s*(?:(?:def|class) +(?:{listed})\b|{assigns})", cell, re.M):
        return False
    try:  # the line may set only a keyword, or a function's own variable
        with warnings.catch_warnings(action="ignore"):
            symbols = symtable.symtable(cell, "cell", "exec").get_symbols()
    except SyntaxError:
        return True
    return any(symbol.is_assigned() and symbol.get_name() in names for symbol in symbols)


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
