"""Finds a loop in compiled code, which is all that is left of some functions."""

import dis
from functools import lru_cache
from types import CodeType

COMPREHENSIONS = ("<listcomp>", "<setcomp>", "<dictcomp>", "<genexpr>")
# Each of these calls a function once for every item, so it is a loop by another name.
LOOPING_FUNCTIONS = (
    "map",
    "filter",
    "functools.reduce",
    "itertools.starmap",
    "numpy.vectorize",
    "numpy.frompyfunc",
    "numpy.apply_along_axis",
    "numpy.apply_over_axes",
    "pandas.Series.apply",
    "pandas.DataFrame.apply",
)
NEVER_GO_ON = ("RETURN_", "RAISE_", "RERAISE", "JUMP_FORWARD", "JUMP_BACKWARD")


@lru_cache(1000)
def loop_in(code: CodeType) -> str:
    """Name the kind of loop that the code has, if any. A function inside it does not count."""
    inner = [each.co_name for each in code.co_consts if isinstance(each, CodeType)]
    steps = list(dis.get_instructions(code))
    # Since Python 3.12, most comprehensions have no code of their own.
    is_inlined = any(step.opname == "LOAD_FAST_AND_CLEAR" for step in steps)
    if is_inlined or any(name in COMPREHENSIONS for name in [code.co_name, *inner]):
        return "a comprehension"
    if any(step.opname == "FOR_ITER" for step in steps):
        return "a `for` loop"
    # The end of an `except` jumps back too, but the code that it jumps to never leads there again.
    backward = (s for s in steps if "BACKWARD" in s.opname and "NO_INTERRUPT" not in s.opname)
    if any(jump.offset in _reached_from(jump.argval, steps) for jump in backward):
        return "a `while` loop"
    return ""


def _reached_from(start: int, steps: list[dis.Instruction]) -> set[int]:
    reached = {start}
    for step, following in zip(steps, steps[1:], strict=False):
        if step.offset in reached:
            if step.opcode in dis.hasjrel:
                reached.add(step.argval)
            if not step.opname.startswith(NEVER_GO_ON):
                reached.add(following.offset)
    return reached
