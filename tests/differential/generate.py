"""Makes up plain nbgrader assignments and submissions, and says what each test should give."""

import copy
import random
from dataclasses import dataclass, replace
from string import Template
from textwrap import indent

from tests.differential import idioms
from tests.differential.idioms import BODIES, FATAL, HABITS, IDIOMS, SCRATCH, TOPICS
from tests.support import cell

FIRST_CLASS, CLASS, EXERCISES = 5, 25, 7
KINDS = (
    ["right"] * 4 + ["wrong", "half right", "equals all"] * 2 + ["crashes", "bad syntax", "blank"]
)
EDITS = [None] * 12 + ["skips test", "skips answer", "edits test", "deletes test", "answers below"]
EDITS += ["imports colab"]
SKIP = "skip-execution"


@dataclass(frozen=True)
class Exercise:
    name: str
    idiom: str
    points: int
    words: dict[str, object]

    @property
    def test(self):
        return f"{self.name}_test"

    def fill(self, text):
        return Template(text).substitute(self.words)

    def code(self, body):
        lines = ["def $f(numbers):", indent(body, "    "), IDIOMS[self.idiom].last_line]
        return self.fill("\n".join(lines)).strip()

    def cells(self):
        idiom, made = IDIOMS[self.idiom], []
        if idiom.provided:
            tags = [SKIP] if SKIP in idiom.provided else []
            made.append(cell(f"{self.name}_given", idiom.provided, tags=tags))
        model = self.code(f"### BEGIN SOLUTION\n{BODIES['right']}\n### END SOLUTION")
        made.append(cell(self.name, model, solution=True))
        return [*made, cell(self.test, self.fill(idiom.test), points=self.points)]


@dataclass(frozen=True)
class Answer:
    exercise: Exercise
    kind: str
    habit: str | None
    edit: str | None
    scratch: str | None  # a cell below the test

    def __str__(self):
        details = [self.kind, self.habit, self.edit, self.scratch]
        return f"{self.exercise.idiom}: {[detail for detail in details if detail]}"

    def write_into(self, cells):
        exercise = self.exercise
        ids = [each["metadata"].get("nbgrader", {}).get("grade_id") for each in cells]
        at = ids.index(exercise.test)
        answer, test = cells[at - 1 : at + 1]
        if self.scratch:
            cells.insert(at + 1, new_cell(f"{exercise.name}_scratch", self.scratch))
        if self.edit == "answers below":
            cells.insert(at + 1, answer := new_cell(f"{exercise.name}_below", ""))
        if self.kind != "blank":
            habit = f"{HABITS[self.habit].code}\n" if self.habit else ""
            answer["source"] = exercise.code(habit + BODIES[self.kind])
        if self.edit in ("skips test", "skips answer"):
            (test if self.edit == "skips test" else answer)["metadata"]["tags"] = [SKIP]
        elif self.edit == "imports colab":
            answer["source"] = "from google.colab import drive\n" + "".join(answer["source"])
        elif self.edit == "edits test":
            test["source"] = "print('Passed')"
        elif self.edit == "deletes test":
            del cells[at]


@dataclass(frozen=True)
class Expected:
    ours: float | None  # None while the test waits to be mended
    row: str | None = None  # of the table of differences
    stock: tuple[float | None, ...] = ()  # what nbgrader may give, if a row applies


@dataclass(frozen=True)
class Assignment:
    name: str
    exercises: list[Exercise]
    students: dict[str, list[Answer]]

    def cells(self):
        return [cell("setup", idioms.SETUP), *(c for e in self.exercises for c in e.cells())]

    def submission(self, student, handout):
        cells = copy.deepcopy(handout)
        for answer in self.students[student]:
            answer.write_into(cells)
        return cells

    def expected(self, student):
        """Each answer of this student, with what its test should give."""
        ends = any(answer.scratch == FATAL["ends Python"] for answer in self.students[student])
        for answer in self.students[student]:
            expected = _expected(answer)
            yield answer, replace(expected, row=idioms.ENDS, stock=(None,)) if ends else expected


def _expected(answer):
    idiom, points = IDIOMS[answer.exercise.idiom], answer.exercise.points
    habit = HABITS.get(answer.habit)
    kind = "crashes" if habit and habit.needs_stdout and not idiom.has_stdout else answer.kind
    shares = {"right": 1, "half right": idiom.half_right, "wrong": idiom.wrong}
    ours = points * shares.get(kind, 0)
    if idiom.row == idioms.BROKEN:
        ours = None

    if answer.edit == "skips test":
        return Expected(ours, idioms.SKIPPED, (points,))
    if answer.edit == "deletes test":
        return Expected(ours, idioms.MESSY, (None,))
    if idiom.row == idioms.BROKEN:
        return Expected(ours, idioms.BROKEN, (0,))
    if answer.edit == "skips answer":
        return Expected(ours, idioms.SKIPPED, (0,))
    if answer.edit == "answers below":
        return Expected(ours, idioms.MESSY, (0,))
    if answer.edit == "imports colab":
        return Expected(ours, idioms.MISSING, (0,))
    if kind == "equals all":
        return Expected(ours, idioms.FOOLS, (points,))
    if kind not in shares:
        return Expected(ours)
    quiet = Expected(ours, idiom.row, (points,)) if idiom.row else Expected(ours, None, (ours,))
    if habit and habit.stderr and idiom.sees_stderr:
        if habit.once or idiom.floods:  # nbgrader may then never see it
            return Expected(ours, quiet.row or idioms.STDERR, (0, *quiet.stock))
        return Expected(ours, idioms.STDERR, (0,))
    if habit and habit.floods and idiom.fails_by_stderr and not ours:
        return Expected(ours, idioms.FLOOD, (0, points))
    return quiet


def new_cell(id, source):
    made = {"id": id, "cell_type": "code", "source": source, "metadata": {}}
    return made | {"outputs": [], "execution_count": None}


def assignments(seed, notebooks):
    """The first has every idiom and a small class. A larger sample starts with a smaller one."""
    chance, made = random.Random(seed), []
    decks = [list(IDIOMS), KINDS, [*HABITS, *[None] * 6], EDITS, [*SCRATCH, *[None] * 24]]
    names, *choices = (_dealt(chance, deck) for deck in decks)
    while notebooks > 0:
        count, size = (EXERCISES, CLASS) if made else (len(IDIOMS), FIRST_CLASS)
        exercises = [_exercise(chance, number, next(names)) for number in range(count)]
        students = {}
        for number in range(min(size, notebooks)):
            answers = [_answer(exercise, *map(next, choices)) for exercise in exercises]
            # Few, because one costs a whole time limit and the other hides the rest of the marks.
            if fatal := {4: "ends Python", 24: "never ends"}.get(number):
                at = chance.randrange(count)
                answers[at] = replace(answers[at], scratch=FATAL[fatal])
            students[f"s{number:02}"] = answers
        made.append(Assignment(f"ps{len(made)}", exercises, students))
        notebooks -= size
    return made


def _dealt(chance, deck):
    """Every card comes up once before any comes up again, so a small sample misses none."""
    while True:
        yield from chance.sample(deck, len(deck))


def _exercise(chance, number, idiom):
    topic, points = chance.choice(list(TOPICS)), chance.choice([1, 2, 3, 5])
    formula, function = TOPICS[topic]
    name = f"{topic}_{number}"
    first, second = chance.sample(range(1, 9), 3), chance.sample(range(10, 30), 4)
    words = {"f": name, "formula": formula, "points": points}
    words |= {"call": f"{name}({first})", "value": function(first)}
    words |= {"a": f"{name}({first}) == {function(first)}"}
    words |= {"b": f"{name}({second}) == {function(second)}"}
    return Exercise(name, idiom, points, words)


def _answer(exercise, kind, habit, edit, scratch):
    if edit == "answers below" and (kind == "blank" or IDIOMS[exercise.idiom].reads_history):
        edit = None
    if kind == "equals all" and exercise.idiom not in idioms.ONLY_COMPARE:
        kind = "right"
    return Answer(exercise, kind, None if kind in ("blank", "equals all") else habit, edit, scratch)
