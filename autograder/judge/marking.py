"""Runs one notebook, and gives each part of each exercise its fairest verdict.

A part is judged right after its answer. If it fails there, it is judged again at its check and at
the end of the notebook, and then with any earlier wrong function corrected.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from autograder.intake.align import Aligned, Step
from autograder.intake.handout import Role
from autograder.intake.statements import bound_by, read_by
from autograder.sandbox.launcher import Sandbox
from autograder.sandbox.outcomes import Raised, Stopped
from autograder.sandbox.session import Code, Corrections, Ran, Session
from autograder.sandbox.watchdog import Clock
from autograder.student.values import Wrong

from . import plain
from .assignment import Exercise
from .corrections import serving
from .functions import Function
from .parts import Choice, Part, Verdict, stopped_verdict
from .reach import disturbs, reach


@dataclass
class Judged:
    verdict: Verdict
    cells_before: int  # how many cells had run when this verdict was reached
    looked_at: int  # and when the part was last judged


@dataclass(frozen=True, eq=False)
class Executed:
    step: Step
    code: Code
    ran: Ran


class Marking:
    def __init__(
        self,
        notebook: Aligned,
        exercises: Sequence[Exercise],
        sandbox: Sandbox,
        files: Mapping[str, bytes],
        clock: Clock,
    ) -> None:
        self.notebook, self.exercises, self.limits = notebook, exercises, sandbox.limits
        self._new_session = partial(Session, sandbox, files, clock)
        self._is_plain = not any(exercise.parts for exercise in exercises)
        self._judged: dict[Part | Exercise, Judged] = {}
        self._picked: dict[Choice, set[str]] = {}
        self.executed: list[Executed] = []
        self.session = self._new_session()
        with self.session:
            self._run_through()
            self._judge_at_end()
        self._correct_earlier_mistakes()

    def verdict(self, of: Part | Exercise) -> Verdict:
        return self._judged[of].verdict

    @property
    def hedged(self) -> list[str]:
        """Choices that earned marks, though the notebook also gives another option."""
        return [p.label for p, seen in self._picked.items() if len(seen) > 1 and self._right(p)]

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
            if step.slot and step.own and last_piece[step.slot] is step:
                for exercise in self.exercises:
                    if exercise.answer is step.slot and exercise.parts:
                        self._judge(exercise)

    def _judge_at_end(self) -> None:
        for done in list(self.executed):
            # A cell that was moved may have run before the one that it needs.
            missed = any(getattr(error, "kind", "") == "NameError" for error in done.ran.errors)
            if done.step.own and missed and self._defined_later(done):
                self._run(done.step)
        for exercise in self.exercises:
            self._judge(exercise)

    def _defined_later(self, done: Executed) -> bool:
        later = [d.code.source for d in self.executed[self.executed.index(done) + 1 :]]
        return not self._is_plain and disturbs(
            later, reach(read_by(done.step.text), self._sources())
        )

    def _run(self, step: Step) -> None:
        label = None
        if step.own:
            is_answer = step.slot and step.slot.role == Role.ANSWER
            label = f"your `{step.slot.grade_id}` cell" if step.slot and is_answer else "your cell"
        # Plain tests are written for a kernel, which stops a cell at its first error.
        code = Code(step.text, label, keep_going=not self._is_plain)
        self.executed.append(Executed(step, code, self.session.run(code)))

    def _judge(self, exercise: Exercise) -> None:
        if not exercise.parts and self._is_due(exercise, read_by(exercise.check.model)):
            code = Code(exercise.check.model, plain.LABEL)
            ran = self.session.run(code)
            self.executed.append(Executed(Step(exercise.check, "code", "", False), code, ran))
            self._keep(exercise, plain.plain_verdict(exercise, ran))
        for part in exercise.parts:
            if self._is_due(part, set(part.names)):
                self._keep(part, self._explained(exercise, part, _judge_in(self.session, part)))
            if isinstance(part, Choice):
                self._note_pick(part)

    def _is_due(self, key: Part | Exercise, names: set[str]) -> bool:
        if key not in self._judged:
            return True
        if self._right(key):
            return False
        since = self.executed[self._judged[key].looked_at :]
        if isinstance(key, Exercise):
            since = [done for done in since if done.step.slot is None]
        sources = [done.code.source for done in since]
        return bool(sources) and disturbs(sources, reach(names, self._sources()))

    def _keep(self, key: Part | Exercise, verdict: Verdict) -> None:
        now = len(self.executed)
        before = self._judged.get(key)
        if before is None or _standing(verdict) > _standing(before.verdict):
            self._judged[key] = Judged(verdict, now, now)
        else:
            before.looked_at = now

    def _explained(self, exercise: Exercise, part: Part, verdict: Verdict) -> Verdict:
        """When a name is missing because its cell failed, that failure is the real news."""
        if verdict.outcome != "unanswered":
            return verdict
        for done in reversed(self.executed):
            if done.step.own and (
                done.step.slot is exercise.answer or bound_by(done.step.text) & set(part.names)
            ):
                for error in done.ran.errors:
                    if getattr(error, "kind", "") != "NotImplementedError":
                        return stopped_verdict(error)
        return verdict

    def _note_pick(self, part: Choice) -> None:
        seen = self._picked.setdefault(part, set())
        with suppress(Wrong, Raised, Stopped):
            seen.add(part.read(self.session.step(partial(self.session.get, part.label))))

    def _correct_earlier_mistakes(self) -> None:
        wrong: dict[str, Function] = {}
        for part in (part for exercise in self.exercises for part in exercise.parts):
            if self._right(part):
                continue
            if wrong and (needed := self._needs(part) & wrong.keys()):
                self._judge_corrected(part, {name: wrong[name] for name in needed})
            # Even one that is right once corrected: left alone, it would still give wrong results.
            if isinstance(part, Function):
                wrong[part.label] = part

    def _judge_corrected(self, part: Part, wrong: Mapping[str, Function]) -> None:
        judged = self._judged[part]
        references = {name: function.reference for name, function in wrong.items()}
        corrections = Corrections(list(wrong), partial(serving, references, self.limits))
        needed = self._needs(part)
        for end in dict.fromkeys([judged.cells_before, judged.looked_at]):
            history = [
                done.code
                for done in self.executed[:end]
                if not done.ran.stopped
                or (
                    bound_by(done.code.source) & needed and read_by(done.code.source) & wrong.keys()
                )
            ]
            with self._new_session(history, corrections) as session:
                verdict = _judge_in(session, part)
            used = [f"`{name}`" for name in wrong if name in session.notes["corrected"]]
            if used and verdict.share >= judged.verdict.share:
                note = (
                    f"This was judged with a corrected {' and '.join(used)}, "
                    "so that the earlier mistake costs you only once."
                )
                judged.verdict = replace(verdict, message=f"{verdict.message}\n{note}".strip())
            if self._right(part):
                return

    def _needs(self, part: Part) -> set[str]:
        """A cell that was stopped loses all its names, so they depend on all that it calls."""
        names = set(part.names)
        for done in self.executed:
            if done.ran.stopped and bound_by(done.code.source) & set(part.names):
                names |= read_by(done.code.source)
        return reach(names, self._sources())

    def _right(self, key: Part | Exercise) -> bool:
        return self._judged[key].verdict.share == 1

    def _sources(self) -> list[str]:
        return [done.code.source for done in self.executed if done.step.own]


def _judge_in(session: Session, part: Part) -> Verdict:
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
