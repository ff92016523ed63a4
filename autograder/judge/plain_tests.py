"""Mark a plain nbgrader test cell, which runs in a child because it needs the real objects.

The notebook's own child runs only what students can see, so all that it says may be shown. From
the first hidden test on, marks come from a second child. A third runs the twins of passed tests.
"""

import ast
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import Verdict
from autograder.intake.align import Step, lines_of
from autograder.notebook.handout import Role
from autograder.notebook.statements import answered_by, parse, read_by, read_statement
from autograder.result import Outcome
from autograder.sandbox.outcomes import Code, Raised

from .dependencies import Dependencies
from .judging import Judging
from .model_runs import PLACEHOLDER, ModelRuns
from .notebook_run import NotebookRun
from .plain_verdicts import LABEL, UNANSWERED, Tried, guarded_verdict, open_verdict
from .twins import run_twin

WAITS = Verdict(
    Outcome.WAITING,
    "This test fails on the model answer too, so it has no mark yet. That is not a zero.",
)
COULD_NOT_FAIL = Verdict(
    Outcome.WRONG,
    "This test also passes when it expects a wrong value, so it earns no marks. Check for an "
    "`__eq__` that is always true, or for a name of yours that replaces one of the test's helpers.",
)
LACKS_A_VALUE = ("NameError", "NotImplementedError")


class PlainTest(Judging):
    def __init__(self, exercise: Exercise, run: NotebookRun, model: ModelRuns) -> None:
        super().__init__(exercise, run)
        self._model = model
        self.tried = Tried()
        slots = run.notebook.handout.slots
        self._answers = frozenset(n for s in slots if s.role == Role.ANSWER for n in s.names)
        steps = run.notebook.steps
        self._ends_of_added = {id(a) for a, b in pairwise(steps) if not a.slot and b.slot}

    def after(self, step: Step) -> None:
        """Try again as soon as added cells give a missing answer, before its name is reused."""
        super().after(step)
        if id(step) in self._ends_of_added and self._lacked_a_value():
            self.judge()

    def judge(self) -> None:
        exercise, best = self.exercise, self.best_verdicts.get(self.exercise)
        if best and (best.verdict.is_right or not self._earns_another_try(best.last_at)):
            return
        self.forget_the_right_answer()
        verdict = self._try_test()
        if verdict.share and self._could_not_have_failed():
            verdict = COULD_NOT_FAIL
        elif exercise in self._model.stale and not verdict.is_right and verdict is not UNANSWERED:
            verdict = UNANSWERED if self._is_blank() else WAITS
        self.keep(exercise, verdict)

    def flags(self) -> list[str]:
        verdict = self.best_verdicts[self.exercise].verdict
        if verdict is WAITS:
            return [f"The total waits for the test `{self.exercise.id}`, which is broken."]
        if verdict is COULD_NOT_FAIL:
            return [f"The answer passes `{self.exercise.id}` whatever it expects, and earns 0."]
        return []

    def _try_test(self) -> Verdict:
        exercise, check, run = self.exercise, self.exercise.check, self.run
        above = [error for done in run.executed for error in done.ran.errors]
        whole = Code(check.model, LABEL, is_marked=True, is_test=True)
        shown = run.run(Step(check, "code", "", own=False), replace(whole, source=check.text))
        models_value = self._model.values.get(exercise)
        if lines_of(check.model) == lines_of(check.text) and not run.marking.has_started:
            self.tried = Tried(shown, above)
            return open_verdict(exercise, shown, models_value)
        self.tried = Tried(run.run_hidden(whole), above)
        return guarded_verdict(exercise, self.tried.ran, shown, models_value)

    def _could_not_have_failed(self) -> bool:
        model = self._model
        twin = run_twin(self.exercise.check.model, self._answers, self.run.twins)
        self.tried = replace(self.tried, twin=twin)
        return model.is_known and twin.fools_more_than(model.twins.get(self.exercise))

    def _earns_another_try(self, since: int) -> bool:
        """Tell whether an added cell after the first `since` gave or mended what the test reads.

        A test sees whatever later answers left behind, so only added cells earn another try. A
        value that has been judged gets none, since trying several would beat choosing one.
        """
        executed, behind = self.run.executed, self.run.dependencies.of
        added = Dependencies()
        for done in executed[since:]:
            if done.step.slot is None:
                added.add(done.code.source)
        reads = read_by(self.exercise.check.model)
        if not added.touched(behind(reads), since=0):
            return False
        own = (done.step.text for done in executed[:since] if done.step.own)
        judged = reads & {name for text in own for name in self._values_given(text)}
        return self._lacked_a_value() or not (judged and added.touched(behind(judged), since=0))

    def _lacked_a_value(self) -> bool:
        errors = self.tried.ran.errors
        return bool(errors) and isinstance(errors[0], Raised) and errors[0].kind in LACKS_A_VALUE

    def _values_given(self, source: str) -> Iterator[str]:
        """Yield the names that a cell gives a value, or a function that takes no arguments."""
        stubs = {line for slot in self.run.notebook.handout.slots for line in lines_of(slot.text)}
        tree = parse(source)
        for node in tree.body if tree else ():
            if isinstance(node, ast.ClassDef | ast.Import | ast.ImportFrom):
                continue
            if isinstance(node, ast.FunctionDef) and ast.unparse(node.args):
                continue
            statement, text = read_statement(node), ast.unparse(node)
            if not (statement.is_blank or text in stubs or PLACEHOLDER.fullmatch(text)):
                yield from statement.binds

    def _is_blank(self) -> bool:
        answer = self.exercise.answer
        if answer is None:
            return False
        written = set(lines_of(self.run.notebook.own_text(answer))) - set(lines_of(answer.text))
        if not all(map(PLACEHOLDER.fullmatch, written)):
            return False
        tested = self.run.dependencies.of(read_by(self.exercise.check.model)) & self._answers
        elsewhere = (s for s in self.run.notebook.steps if s.own and s.slot is not answer)
        return not any(answered_by(step.text) & (tested | answer.names) for step in elsewhere)
