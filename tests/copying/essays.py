"""A plain nbgrader assignment that is not one of ours, and a synthetic class for it."""

import json
import random
from dataclasses import replace
from functools import cache

from autograder.course.settings import Course
from autograder.course.snapshot import draft_of_checks
from autograder.intake.finding import HandIn
from autograder.records.attempt_files import attempt_from
from autograder.records.facts import Records
from autograder.records.published import Outline
from autograder.records.results import Judgement
from autograder.result import ExerciseResult, Outcome, Result, Status, WrittenAnswer
from tests.support import cell, write_notebook

FUNCTIONS = ("spread", "trend", "score")
GIVEN = "    readings = [float(each) for each in readings if each is not None]\n"
QUESTION = "Why might the gauge on the northern bridge read too high after a storm?"
STEPS = (
    "{new} = sum({a}) / len({a})",
    "{new} = [x - {b} for x in {a}]",
    "{new} = sorted({a})[{n}:]",
    "{new} = max({a}) - min({a})",
    "{new} = list(map(abs, {a}))",
    "{new} = round({a}[{n}] * {b}, 2)",
    "{new} = 0\n    for x in {a}:\n        {new} += x ** {n}",
    "{new} = {a}[::-1] if {b} > {n} else {a}",
    "{new} = [y - x for x, y in zip({a}, {a}[1:])]",
    "{new} = len([x for x in {a} if x >= {b}])",
    "{new} = {a}.count({n}) + {b}",
    "{new} = {{x: {a}.index(x) for x in set({a})}}",
)
SUBJECTS = ("the river", "debris", "the gauge", "cold water", "a strong wind", "silt", "the pier")
VERBS = ("pushes up", "piles against", "hides", "slows", "is mistaken for", "lifts", "blocks")
ENDINGS = ("after rain", "for some hours", "near the bank", "at night", "I think", "in spring")


def source_cells():
    cells = [cell("setup", "levels = [3, 1, 4, 1, 5]")]
    for name in FUNCTIONS:
        solution = "    ### BEGIN SOLUTION\n    return 0\n    ### END SOLUTION"
        cells.append(cell(name, f"def {name}(readings):\n{GIVEN}{solution}", solution=True))
        cells.append(cell(f"test_{name}", f"assert callable({name})", points=1))
    why = cell("why", "Debris raises the water.", "markdown", 2, solution=True)
    return [*cells, cell("ask", QUESTION, "markdown"), why]


def make_course(folder):
    write_notebook(folder / "source/rivers/rivers.ipynb", source_cells())
    return folder


def honest_answers(seed):
    """Everyone draws on the same few idioms, and a third copy `spread` from the lecture."""
    chance = random.Random(seed)
    answers = {name: _function(name, chance) for name in FUNCTIONS}
    if chance.random() < 1 / 3:
        answers["spread"] = _function("spread", random.Random("lecture"))
    parts = (SUBJECTS, VERBS, SUBJECTS, ENDINGS)
    sentences = [" ".join(map(chance.choice, parts)) + "." for _ in range(chance.randint(1, 3))]
    return answers | {"why": " ".join([QUESTION, *sentences])}


def _function(name, chance):
    known, lines = ["readings"], []
    for new in chance.sample(["a", "result", "tmp", "values", "out", "m"], chance.randint(2, 5)):
        (step,) = chance.choices(STEPS, [1 / rank for rank in range(1, len(STEPS) + 1)])
        a, b = chance.choices(known, k=2)
        lines.append("    " + step.format(new=new, a=a, b=b, n=chance.randint(1, 3)))
        known.append(new)
    return f"def {name}(readings):\n{GIVEN}" + "\n".join(lines) + f"\n    return {known[-1]}"


def cells_with(answers):
    return [c | {"source": answers.get(c["id"], c["source"])} for c in source_cells()]


def store(folder, student, answers, keys=()):
    """What grading would store, without the time that it takes."""
    exercises = [
        ExerciseResult(f"test_{n}", 1, 1, Outcome.RIGHT, None, "", "rivers", f"test_{n}", n, "")
        for n in FUNCTIONS
    ]
    written = [WrittenAnswer("why", "rivers", 2, "", True, answers["why"], "")]
    result = Result(student, "rivers", Status.GRADED, None, 3, 3, exercises, written, keys=[*keys])
    records = _records(folder)
    handed = attempt_from(HandIn(student, {}), records.course.limits)
    attempt = replace(handed.attempt, number=1)
    records.attempts.keep(student, replace(handed, attempt=attempt))
    judgement = Judgement(result, {"rivers": json.dumps({"cells": cells_with(answers)}).encode()})
    records.results.keep(attempt.digest, records.publication.edition.id, judgement, [])


@cache
def _records(folder):
    course = Course.at(folder)
    Records(course, "rivers").publish(draft_of_checks(course, "rivers"), Outline(3, None), "")
    return Records(course, "rivers")
