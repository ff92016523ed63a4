"""Seeded random steps, judged against Python's own arithmetic in fractions."""

import random
import re
from fractions import Fraction

import pytest

from autograder.student.proofs import Symbol, Theorem
from tests.support import slow

FACTS = {"mean": "c = sum(y_i) / n", "largest": "y_i <= y_m", "only": "z_i = 0 for i != m"}
FACTS |= {"share": "z_i = y_i / w_i"}
THEOREM = Theorem(
    index="i",
    size="n",
    item="row",
    items="rows",
    symbols={name: Symbol(name) for name in ("y_i", "z_i", "w_i", "c")},
    named={"m": "one row"},
    always=["w_i > 0"],
    facts=FACTS,
    goals=["c = 100"],
)
FORMS = ["{} + {}", "{} - {}", "{} * {}", "({})^2", "{} / n", "{} / {}", "sum({})", "others({})"]
# Each pair is a step, or nearly one. {0} is the same in every term, and {1} and {2} need not be.
STEPS = [
    ("{0}", "{0} + ({1})^2"),
    ("{0}", "{0} + sum(y_i - c)"),
    ("{0}", "{0} + (n - 7) * c^2"),
    ("{0}", "{0} * {1} / {1}"),
    ("sum({1} + {2})", "sum({1}) + sum({2})"),
    ("sum({0} * {1})", "{0} * sum({1})"),
    ("sum({1} * {2})", "sum({1}) * sum({2})"),
    ("sum({1})", "sum({1} + ({2})^2)"),
    ("sum({1})", "sum({1} + w_i)"),
    ("sum({1})", "others({1})"),
    ("others({1})", "others({1} + w_i)"),
    ("sum(y_i * {0})", "y_m * {0} + others(y_i * {0})"),
    ("sum(y_i * {1})", "sum(y_m * {1})"),
    ("sum(y_i * w_i)", "y_m * sum(w_i)"),
    ("sum(z_i * {1})", "sum(y_i * {1} / w_i)"),
    ("sum(z_i * w_i)", "z_m * w_m"),
    ("sum({0})", "n * {0}"),
    ("sum({1}) / n", "{1}"),
]
SIZES = (1, 2, 3, 4, 6, 8, 13, 30)


def expression(chance, depth, inside):
    if depth == 0:
        return chance.choice(["c", "n", "2", "y_m", *["y_i", "z_i", "w_i"] * inside])
    form = chance.choice(FORMS)
    inside |= form.startswith(("sum", "others"))
    return "(" + form.format(*(expression(chance, depth - 1, inside) for _ in range(2))) + ")"


def as_written(text):
    while (start := text.find("others(")) >= 0:
        ends = range(start + 7, len(text) + 1)
        end = next(e for e in ends if text[start:e].count("(") == text[start:e].count(")"))
        text = f"{text[:start]}sum({text[start + 7 : end - 1]} for i != m){text[end:]}"
    return text


def as_python(text):
    text = re.sub(r"(?<!\^)\b(\d+)", r"F(\1)", text).replace("^", "**").replace(" = ", " == ")
    text = re.sub(r"(sum|others)\(", r"\1(lambda i: ", re.sub(r"_(\w)", r"[\1]", text))
    return compile(text, "step", "eval")


def point(chance, size, reason):
    y, z = ([Fraction(chance.randint(-2, 3)) for _ in range(size)] for _ in range(2))
    w = [Fraction(chance.randint(1, 6), 2) for _ in range(size)]
    m = y.index(max(y)) if reason == "largest" else chance.randrange(size)
    if reason == "only":
        z = [value * (i == m) for i, value in enumerate(z)]
    if reason == "share":
        z = [a / b for a, b in zip(y, w, strict=True)]
    c = sum(y) / size if reason == "mean" else Fraction(chance.randint(-4, 4), 2)
    return {"y": y, "z": z, "w": w, "m": m, "c": c, "n": Fraction(size), "F": Fraction} | {
        "i": chance.randrange(size),
        "sum": lambda term: sum(map(term, range(size)), Fraction(0)),
        "others": lambda term: sum((term(i) for i in range(size) if i != m), Fraction(0)),
    }


def survives(chance, step, reason, tries):
    code = as_python(step)
    try:
        return all(eval(code, point(chance, size, reason)) for size in SIZES * tries)
    except ZeroDivisionError:
        return False


@pytest.mark.parametrize(("seed", "count"), [(0, 30), pytest.param(1, 500, marks=slow)])
def test_a_step_gets_a_tick_only_if_it_holds_at_every_size(seed, count):
    chance = random.Random(seed)
    ticked = refused = unrefuted = 0
    for _ in range(count):
        parts = [expression(chance, chance.randint(0, 1), inside) for inside in (False, True, True)]
        left, right = (side.format(*parts) for side in chance.choice(STEPS))
        step = f"{left} {chance.choice(['=', '=', '<=', '<=', '>=', '<'])} {right}"
        reason = chance.choice(["algebra", *FACTS])
        if THEOREM.review(f"{as_written(step)} by {reason}").figure[1].startswith("✓"):
            ticked += 1
            assert survives(chance, step, reason, tries=4), (step, reason)
        else:
            refused += 1
            unrefuted += survives(chance, step, reason, tries=30)
    # A few steps fail only at numbers that the evaluation never draws.
    assert min(ticked, refused) > count / 5 and unrefuted <= count / 50
