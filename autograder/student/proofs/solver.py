"""Asks z3 whether some statements about numbers can all be true. Only text goes in."""

import re
import threading
import time
import traceback
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import z3

# Effort is counted in z3's own steps, so that a verdict does not depend on the machine's load.
EFFORT = 300_000
BACKSTOP_MS = 20_000
_one_at_a_time = threading.Lock()  # z3's context is shared


class Undecided(Exception):
    """The solver used up its effort. That is never a proof."""


@lru_cache(maxsize=4096)
def solve(
    statements: tuple[str, ...], wanted: tuple[str, ...] = (), whole: tuple[str, ...] = ()
) -> tuple[Fraction, ...] | None:
    """Find the values of `wanted` in a case where every statement holds, or return None.

    Unknowns are written `|name|`. They are real numbers, apart from those in `whole`.
    """
    # Freeing a z3 object writes to the shared context too, so none may outlive the lock.
    with _one_at_a_time:
        try:
            try:
                return _ask_z3(statements, wanted, whole, z3.main_ctx())
            except Undecided:
                pass
            # Earlier questions sway z3's search, and other students' proofs must not cost a mark.
            return _ask_z3(statements, wanted, whole, z3.Context())
        except BaseException as error:
            traceback.clear_frames(error.__traceback__)
            raise


def _ask_z3(
    statements: Sequence[str], wanted: Sequence[str], whole: Sequence[str], context: z3.Context
) -> tuple[Fraction, ...] | None:
    names = dict.fromkeys(re.findall(r"\|[^|]*\|", " ".join([*statements, *wanted])))
    declared = "".join(
        f"(declare-const |#{name[1:]} Int)(define-fun {name} () Real (to_real |#{name[1:]}))"
        if name in whole
        else f"(declare-const {name} Real)"
        for name in names
    )
    if whole:
        solver = z3.SimpleSolver(context)
    else:
        # Most steps fall to substitution and multiplying out; nlsat decides the rest.
        expand = z3.With("simplify", som=True, som_blowup=1000, arith_lhs=True, ctx=context)
        solver = z3.Then("simplify", "solve-eqs", expand, "qfnra-nlsat", ctx=context).solver()
    # Left to z3, Ctrl-C would be swallowed and leave a valid step undecided.
    solver.set("rlimit", EFFORT, "timeout", BACKSTOP_MS, "ctrl_c", False)
    asserted = "".join(f"(assert {statement})" for statement in statements)
    solver.add(z3.parse_smt2_string(declared + asserted, ctx=context))
    started = time.monotonic()
    verdict = solver.check()
    if verdict == z3.unsat:
        return None
    if verdict != z3.sat:
        if time.monotonic() - started >= 0.9 * BACKSTOP_MS / 1000:
            raise TimeoutError("The proof checker ran out of time.")
        raise Undecided
    if not wanted:
        return ()
    model = solver.model()
    asked = "".join(f"(assert (= {text} 0.0))" for text in wanted)
    numbers = [
        model.eval(equation.arg(0), model_completion=True)
        for equation in z3.parse_smt2_string(declared + asked, ctx=context)
    ]
    return tuple((n.approx(30) if z3.is_algebraic_value(n) else n).as_fraction() for n in numbers)
