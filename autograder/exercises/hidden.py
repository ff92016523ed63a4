"""`grade` ends a hidden cell. It works both in the judge and in an ordinary kernel."""

from contextvars import ContextVar
from typing import Any

from IPython.core.getipython import get_ipython

from .declaring import declared_in
from .parts import Part
from .workspace import Namespace

_declared: ContextVar[list[Part] | None] = ContextVar("declared", default=None)


def grade(*parts: Any, exercise: str = "") -> None:
    """Name an exercise's parts. In an ordinary kernel, also judge them there and then.

    With `exercise`, the one argument is the module in which that exercise is declared.
    """
    if exercise:
        if exercise not in (declarations := declared_in(*parts)):
            raise ValueError(f"`{exercise}` is no longer declared. Run `autograder sync`")
        parts = tuple(declarations[exercise].parts)
    if (declared := _declared.get()) is not None:
        declared.extend(parts)
        return
    shell = get_ipython()
    if shell is None:
        raise RuntimeError("grade() belongs in a notebook's hidden cell")
    for part in parts:
        verdict = part.judge(Namespace(shell.user_ns))
        if not verdict.is_right:
            raise AssertionError(verdict.message)


def declared_parts(hidden_code: str, cell_id: str) -> list[Part]:
    """Run a hidden cell once, to learn the parts by which every submission is then judged."""
    parts: list[Part] = []
    token = _declared.set(parts)
    try:
        exec(compile(hidden_code, f"<hidden cell {cell_id}>", "exec"), {"__name__": "hidden"})
    finally:
        _declared.reset(token)
    return parts
