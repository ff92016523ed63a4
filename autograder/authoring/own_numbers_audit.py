"""Audits own numbers: for many keys, the lesson holds and the answers are marked rightly."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import Part
from autograder.exercises.typed import Choice, Number
from autograder.judge.grader import Grader
from autograder.judge.part_checks import judge_in
from autograder.loading.synthetic import model_of
from autograder.notebook.handout import Role
from autograder.notebook.key_cells import key_line, term_line
from autograder.sandbox.session import Code, Session
from autograder.sandbox.watchdog import Clock
from autograder.student.key import Key

KEYS = 200
MOST_ALIKE = 0.25  # the share of keys for which one and the same answer may be right


def audit_keys(grader: Grader) -> tuple[int, list[str]]:
    """Return how many keys were tried, and the problems. Own numbers need not be on."""
    assignment = grader.assignment
    exercises = [e for e in assignment.exercises if any(part.also_reads for part in e.parts)]
    term = assignment.term or ""
    keys = [Key(f"student-{number}", term) for number in range(KEYS if exercises else 0)]
    found: dict[str, list[str]] = defaultdict(list)
    for exercise in exercises:
        for key, problem in _problems(grader, exercise, keys):
            found[f"{exercise.id}: {problem}"].append(key.student)
    problems = [
        f"{problem}, for {len(set(failed))} of {KEYS} keys, such as `{failed[0]}`"
        for problem, failed in found.items()
    ]
    return len(keys), problems


def _problems(grader: Grader, exercise: Exercise, keys: Sequence[Key]) -> Iterator[tuple[Key, str]]:
    parts = [part for part in exercise.parts if part.also_reads]
    assert exercise.answer
    with _up_to(grader, exercise) as session:
        answers: dict[Part, list[str]] = defaultdict(list)
        for key in keys:
            try:
                yield from ((key, slip) for part in parts for slip in _slips(part, key))
            except Exception as error:
                yield key, f"its numbers fail with {type(error).__name__}: {error}"
                continue
            # In the sandbox, so that the notebook's draw is compared with the judge's.
            lines = [key_line(key.student), term_line(key.term or ""), model_of(exercise.answer)]
            session.run(Code("\n".join(lines), None))
            for part in parts:
                if not judge_in(session, part).is_right:
                    yield key, f"the `working` of `{part.label}` does not give its right answer"
                values = [session.step(partial(session.get, name)) for name in part.names]
                answers[part].append(repr(values))
    for part, given in answers.items():
        ((commonest, count),) = Counter(given).most_common(1)
        if count > MOST_ALIKE * len(keys) + 1 and not isinstance(part.for_key(Key()), Choice):
            for key in (key for key, each in zip(keys, given, strict=False) if each == commonest):
                yield key, f"`{part.label}` hardly varies: it has one and the same answer"


def _up_to(grader: Grader, exercise: Exercise) -> Session:
    """Return a session in which the source has been run, down to the exercise."""
    (handout,) = (h for h in grader.assignment.handouts if h.name == exercise.notebook)
    above = handout.slots[: handout.slots.index(exercise.check)]
    runs = [s for s in above if s.role in (Role.PROVIDED, Role.FREE, Role.ANSWER)]
    history = [Code(model_of(s), None) for s in runs if not (s.only_shows or s.is_skipped)]
    return Session(grader.sandbox, {}, Clock(grader.sandbox.limits), history)


def _slips(part: Part, key: Key) -> Iterator[str]:
    yield from (f"the lesson is lost, since it needs that {what}" for what in part.lesson_lost(key))
    drawn = part.for_key(key)
    if isinstance(drawn, Number) and drawn.tolerance is None and abs(drawn.expected) > 1e-4:
        rounded = drawn.judge_ours(round(float(drawn.expected), 4))
        if not rounded.is_right:
            yield f"`{part.label}` is refused to four decimals"
    for answer in drawn.known.alternatives:
        if not drawn.accepts(answer):
            yield f"a right answer to `{part.label}` is refused"
    for mistake in drawn.known.mistakes:
        verdict, name = drawn.judge_ours(mistake.answer), f"the mistake `{mistake.id}`"
        if verdict.is_right:
            yield f"{name} of `{part.label}` earns full marks"
        elif verdict.mistake != mistake.id:
            yield f"{name} of `{part.label}` is taken for `{verdict.mistake}`"
