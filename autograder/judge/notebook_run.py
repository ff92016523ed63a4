"""Runs one notebook, and gives each part of each exercise its fairest verdict.

A part is judged right after its answer, in whichever cell that is. If it fails there, it is judged
again at its check and at the end of the notebook.
"""

import re
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from autograder.errors import Held
from autograder.exercises.assignment import Exercise
from autograder.exercises.functions import Function
from autograder.exercises.parts import Part, Typed, Verdict, stopped_verdict
from autograder.intake.align import Aligned, Step
from autograder.notebook.handout import Role
from autograder.notebook.statements import answered_by, bound_by, defines, read_by
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.outcomes import Raised, Stopped
from autograder.sandbox.session import Code, Ran, Session
from autograder.sandbox.watchdog import Clock
from autograder.student.values import Wrong

from . import plain_tests as plain
from .dependencies import Reach
from .salvage import salvage

MOST_STOPPED = 25  # cells; after each, a new child has to replay the notebook
MOST_RERUNS = 4
STUB_ABOVE_ANSWER = re.compile(
    r"^([ \t]+)raise NotImplementedError\(\)(?=[ \t]*\n(?:[ \t]*(?:#.*)?\n)*\1[^\s#])", re.MULTILINE
)
UNDEFINED = re.compile(r"NameError: name '(\w+)' is not defined")


@dataclass
class Judged:
    verdict: Verdict
    # How many cells had run when the part was first judged, when it got this verdict, and last.
    first_at: int
    best_at: int
    last_at: int


@dataclass(frozen=True, eq=False)
class Executed:
    step: Step
    code: Code
    ran: Ran
    salvaged: Sequence[Code] = ()  # what was run in its place, after it was stopped


class Marking:
    def __init__(
        self,
        notebook: Aligned,
        exercises: Sequence[Exercise],
        sandbox: Sandbox,
        files: Mapping[str, bytes],
        clock: Clock,
        keep_files: bool = False,
    ) -> None:
        self.notebook, self.exercises, self.limits = notebook, exercises, sandbox.limits
        self.new_session = partial(Session, sandbox, files, clock)
        self.parts = [part for exercise in exercises for part in exercise.parts]
        self._is_plain = not self.parts
        self.reach = Reach()
        self.judged: dict[Part | Exercise, Judged] = {}
        self._picked: dict[Typed, list[object]] = {}
        self._asked: dict[Typed, int] = {}  # how many cells had run when it was last read
        self.executed: list[Executed] = []
        self.session = self.new_session()
        with self.session:
            self._run_through()
            self._judge_at_end()
            self.files_left = self.session.files_left() if keep_files else {}

    def verdict(self, of: Part | Exercise) -> Verdict:
        return self.judged[of].verdict

    @property
    def hedged(self) -> list[str]:
        """Typed answers that earned marks, though the notebook also gives another value."""
        return [p.label for p, seen in self._picked.items() if len(seen) > 1 and self.is_right(p)]

    def _run_through(self) -> None:
        steps = self.notebook.steps
        by_check = {exercise.check: exercise for exercise in self.exercises}
        last_piece = {step.slot: step for step in steps}
        skipped = _figures_to_skip(steps)
        for step in steps:
            if step.slot in by_check:
                self._judge(by_check[step.slot])
            elif step.kind == "code" and step not in skipped:
                self._run(step)
            for exercise in self.exercises:
                if step.slot is None and step.kind == "code":
                    self._judge_new_cell(exercise, step)
                elif exercise.parts and last_piece.get(exercise.answer) is step and step.slot:
                    self._judge(exercise)

    def _judge_new_cell(self, exercise: Exercise, step: Step) -> None:
        """Judged where it stands: a first answer, or a function's last version. Not every try."""
        names = answered_by(step.text)
        for part in exercise.parts:
            outcome = self.verdict(part).outcome if part in self.judged else None
            if outcome != "right" and names & set(part.names):
                is_last = isinstance(part, Function) and step is self._last_def(part)
                if is_last or outcome == "unanswered":
                    self._judge_part(exercise, part)

    def _last_def(self, part: Function) -> Step | None:
        cells = (step for step in reversed(self.notebook.steps) if step.kind == "code")
        return next((step for step in cells if defines(step.text, part.label)), None)

    def _judge_at_end(self) -> None:
        for exercise in self.exercises:
            self._judge(exercise)
        for _ in range(MOST_RERUNS):
            if all(map(self.is_right, self.parts)) or not (early := self._ran_too_early()):
                return
            for step in early:
                self._run(step)
            for exercise in self.exercises:
                self._judge(exercise)

    def _ran_too_early(self) -> list[Step]:
        """Cells that missed a name which a later cell defines, as happens when one is moved."""
        latest = {id(done.step): (count, done) for count, done in enumerate(self.executed, start=1)}
        return [
            done.step
            for count, done in latest.values()
            if (missed := UNDEFINED.findall("\n".join(map(str, done.ran.errors))))
            and done.code.label != plain.LABEL
            and self.reach.touched(missed, since=count)
        ]

    def _run(self, step: Step) -> None:
        label = None
        if step.own:
            is_answer = step.slot and step.slot.role == Role.ANSWER
            label = f"your `{step.slot.grade_id}` cell" if step.slot and is_answer else "your cell"
        # Plain tests are written for a kernel, which stops a cell at its first error.
        source = (
            STUB_ABOVE_ANSWER.sub(r"\1pass", step.text) if step.own and self.parts else step.text
        )
        code = Code(source, label, keep_going=not self._is_plain)
        self._execute(step, code)
        for part in self.parts:
            if isinstance(part, Typed) and part.label in bound_by(step.text):
                self._note_pick(part)

    def _execute(self, step: Step, code: Code) -> Ran:
        ran = self.session.run(code)
        salvaged = salvage(self.session, code) if ran.stopped and code.keep_going else ()
        self.executed.append(Executed(step, code, ran, salvaged))
        self.reach.add(code.source)
        if ran.stopped and sum(done.ran.stopped for done in self.executed) > MOST_STOPPED:
            raise Held(
                f"More than {MOST_STOPPED} cells ended Python or passed a limit. The last: "
                f"{ran.errors[0]} Remove or mend them, and hand the notebook in again."
            )
        return ran

    def _judge(self, exercise: Exercise) -> None:
        if not exercise.parts and self._is_due(exercise, read_by(exercise.check.model)):
            step = Step(exercise.check, "code", "", own=False)
            ran = self._execute(step, Code(exercise.check.model, plain.LABEL))
            self._keep(exercise, plain.plain_verdict(exercise, ran))
        for part in exercise.parts:
            if self._is_due(part, set(part.names)):
                self._judge_part(exercise, part)
            if isinstance(part, Typed) and self.reach.touched(part.names, self._asked.get(part, 0)):
                self._note_pick(part)

    def _judge_part(self, exercise: Exercise, part: Part) -> None:
        self._keep(part, self._explained(exercise, part, judge_in(self.session, part)))

    def _is_due(self, key: Part | Exercise, names: Set[str]) -> bool:
        if key not in self.judged:
            return True
        since = self.judged[key].last_at
        if self.is_right(key) or since == len(self.executed):
            return False
        needed = self.reach.of(names)
        if isinstance(key, Part):
            return self.reach.touched(needed, since)
        # A plain test sees whatever later answers left behind, so only new cells earn another try.
        new = Reach()
        for done in self.executed[since:]:
            if done.step.slot is None:
                new.add(done.code.source)
        return new.touched(needed, since=0)

    def _keep(self, key: Part | Exercise, verdict: Verdict) -> None:
        now = len(self.executed)
        judged = self.judged.setdefault(key, Judged(verdict, now, now, now))
        judged.last_at = now
        if _standing(verdict) > _standing(judged.verdict):
            judged.verdict, judged.best_at = verdict, now

    def _explained(self, exercise: Exercise, part: Part, verdict: Verdict) -> Verdict:
        """When a name is missing because its cell failed, that failure is the real news."""
        if verdict.outcome != "unanswered":
            return verdict
        for done in reversed(self.executed):
            if done.step.own and (
                done.step.slot is exercise.answer or answered_by(done.step.text) & set(part.names)
            ):
                for error in done.ran.errors:
                    if getattr(error, "kind", "") != "NotImplementedError":
                        return stopped_verdict(error)
        return verdict

    def _note_pick(self, part: Typed) -> None:
        self._asked[part] = len(self.executed)
        seen = self._picked.setdefault(part, [])
        with suppress(Wrong, Raised, Stopped):
            picked = part.read(self.session.step(partial(self.session.get, part.label)))
            if not any(part.same(picked, earlier) for earlier in seen):
                seen.append(picked)

    def is_right(self, key: Part | Exercise) -> bool:
        return self.judged[key].verdict.share == 1


def judge_in(session: Session, part: Part) -> Verdict:
    try:
        return session.step(partial(part.judge, session))
    except (Raised, Stopped) as failure:
        return stopped_verdict(failure)


def _standing(verdict: Verdict) -> tuple[float, int]:
    """More marks first. At equal marks, a real attempt says more than a missing one."""
    return verdict.share, {"unanswered": 0, "error": 1}.get(verdict.outcome, 2)


def _figures_to_skip(steps: Sequence[Step]) -> set[Step]:
    """Cells that only show something are not run, unless other code uses a name from them."""
    needed = {name for step in steps if step.own for name in read_by(step.text)}
    skipped = set()
    for step in reversed(steps):
        if step.slot and step.slot.only_shows and not step.own and not bound_by(step.text) & needed:
            skipped.add(step)
        elif step.kind == "code":
            needed |= read_by(step.text)
    return skipped
