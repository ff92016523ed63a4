"""Judge the parts that a hidden cell declares, from outside the student's process.

An answer is judged at the cell that defines it. If it fails there, it is judged again at its check
cell and at the end of the notebook, in case the student has mended it further down. A part
that could be guessed gets no such second try: see `one_answer.py`.
"""

from functools import partial

from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import Part, Verdict, stopped_verdict
from autograder.intake.align import Step
from autograder.notebook.statements import answered_by, defines
from autograder.result import Outcome
from autograder.sandbox.outcomes import Raised, Stopped
from autograder.sandbox.session import Session

from .judging import Judging
from .notebook_run import Executed, NotebookRun
from .one_answer import OneAnswer


class PartChecks(Judging):
    def __init__(self, exercise: Exercise, run: NotebookRun) -> None:
        super().__init__(exercise, run)
        pieces = [step for step in run.notebook.steps if step.slot and step.slot is exercise.answer]
        self._end_of_answer = pieces[-1] if pieces else None
        self._mendable = [part for part in exercise.parts if not part.can_be_guessed]
        self._typed = [OneAnswer(p, exercise, run) for p in exercise.parts if p.can_be_guessed]
        run.after_each_cell.append(self._read_typed)

    def after(self, step: Step) -> None:
        if step.kind == "code" and step.slot is None:
            for part in self._mendable:
                if self._is_answered_in(step, part):
                    self._judge(part)
        if step is self._end_of_answer or step.slot is self.exercise.check:
            self.judge()

    def judge(self) -> None:
        dependencies = self.run.dependencies
        for part in self._mendable:
            best = self.best_verdicts.get(part)
            if best is None or (
                not best.verdict.is_right
                and dependencies.touched(
                    dependencies.of(part.names + part.also_reads), best.last_at
                )
            ):
                self._judge(part)
        for answer in self._typed:
            self.best_verdicts[answer.part] = answer.counted()

    def wants_cells_rerun(self) -> bool:
        are_right = all(self.best_verdicts[part].verdict.is_right for part in self._mendable)
        return not (are_right and all(answer.is_settled for answer in self._typed))

    def _read_typed(self, done: Executed) -> None:
        for answer in self._typed:
            if answer.may_be_given_by(done):
                answer.read(done, self._verdict_now(answer.part))

    def _is_answered_in(self, added: Step, part: Part) -> bool:
        """Tell whether the part should be judged after this cell, which the student added.

        It should if the cell holds their first answer to the part, or their last version of a
        function. The tries in between are not judged.
        """
        outcome = self.best_verdicts[part].verdict.outcome if part in self.best_verdicts else None
        if outcome == Outcome.RIGHT or not answered_by(added.text) & set(part.names):
            return False
        cells = (step for step in reversed(self.run.notebook.steps) if step.kind == "code")
        last = next((step for step in cells if defines(step.text, part.label)), None)
        return outcome == Outcome.UNANSWERED or (part.reference is not None and added is last)

    def _judge(self, part: Part) -> None:
        self.keep(part, self._verdict_now(part))

    def _verdict_now(self, part: Part) -> Verdict:
        self.forget_the_right_answer()
        verdict = judge_in(self.run.session, part)
        if verdict.outcome == Outcome.UNANSWERED:
            return self._failed_cell(part) or verdict
        return verdict

    def _failed_cell(self, part: Part) -> Verdict | None:
        """Return the failure of the cell that should have defined the answer, if that failed."""
        for done in reversed(self.run.executed):
            is_answer = done.step.slot is self.exercise.answer
            if done.step.own and (is_answer or answered_by(done.step.text) & set(part.names)):
                for error in done.ran.errors:
                    if getattr(error, "kind", "") != "NotImplementedError":
                        return stopped_verdict(error)
        return None


def judge_in(session: Session, part: Part) -> Verdict:
    try:
        return session.step(partial(part.judge, session))
    except (Raised, Stopped) as failure:
        return stopped_verdict(failure)
