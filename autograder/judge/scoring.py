"""Turns a notebook's verdicts into the entries of a Result."""

import hashlib
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from autograder.exercises.assignment import Exercise
from autograder.exercises.parts import Verdict
from autograder.notebook.handout import Role
from autograder.notebook.statements import answered_by
from autograder.result import ExerciseResult, Outcome, PartResult, Pending, Result, WrittenAnswer
from autograder.words import shorten

from .judging import Markable
from .notebook_run import NotebookRun

PRINTED = ("stdout", "stderr", "text", "result")
MOST_NOTES = 10
LONGEST_QUOTE = 6000
NAMES_THE_ANSWERS = re.compile(
    r"^[^#\n]*?((?:from|import)\s+solutions\b|\bsolutions/|\bsource/\S{1,200}\.ipynb|gradebook\.db)",
    re.MULTILINE,
)


def exercise_result(
    exercise: Exercise, run: NotebookRun, verdicts: Mapping[Markable, Verdict]
) -> ExerciseResult:
    points = exercise.check.points
    weights = sum(part.weight for part in exercise.parts)
    parts = [
        _part_result(part.label, points * part.weight / weights, verdicts[part])
        for part in exercise.parts
    ] or [_part_result(exercise.id, points, verdicts[exercise])]
    lost = [part for part in parts if part.outcome != Outcome.RIGHT]
    score = round(sum(part.score for part in parts), 4) if lost else points
    pending = next((why for part in exercise.parts if (why := verdicts[part].pending)), None)
    if not lost:
        outcome = Outcome.RIGHT
    elif any(part.outcome == Outcome.WAITING for part in parts):
        outcome, pending = Outcome.WAITING, pending or Pending.BROKEN_TEST
    elif any(part.outcome in (Outcome.RIGHT, Outcome.PARTIAL) for part in parts):
        outcome = Outcome.PARTIAL
    else:
        outcome = next(
            (p.outcome for p in lost if p.outcome != Outcome.UNANSWERED), Outcome.UNANSWERED
        )
    section = (exercise.answer or exercise.check).section
    messages = list(dict.fromkeys(part.message for part in parts if part.message))
    if lost and section and outcome != Outcome.WAITING:
        messages.append(f"Reread “{section}”.")
    names = {name for part in exercise.parts for name in part.names}
    own = {
        id(done.step): done
        for done in run.executed
        if done.step.own
        and (
            done.step.slot is exercise.answer
            if done.step.slot
            else answered_by(done.step.text) & names
        )
    }.values()
    printed = "".join(text for d in own for kind, text in d.ran.outputs if kind in PRINTED)
    return ExerciseResult(
        id=exercise.id,
        score=score,
        max_score=points,
        outcome=outcome,
        mistake=next((part.mistake for part in lost if part.mistake), None),
        message="\n".join(messages) or "Right.",
        notebook=exercise.notebook,
        cell=exercise.check.grade_id or "",
        answer_cell=exercise.answer.grade_id if exercise.answer else None,
        section=section,
        parts=parts,
        code=shorten("\n\n".join(done.step.text for done in own), LONGEST_QUOTE),
        output=shorten(printed, LONGEST_QUOTE // 3),
        title=(exercise.answer or exercise.check).title,
        pending=pending,
    )


def _part_result(name: str, points: float, verdict: Verdict) -> PartResult:
    return PartResult(
        name,
        round(points * verdict.share, 6),
        round(points, 6),
        verdict.outcome,
        verdict.mistake,
        verdict.message,
        verdict.figure,
        verdict.behaviour,
        verdict.ladder,
    )


def written_answers(run: NotebookRun) -> list[WrittenAnswer]:
    notebook = run.notebook
    # A cell of the student's own may answer any question, even in a comment, so a marker sees it.
    added = [step for step in notebook.steps if step.is_added]
    answers = []
    for slot in notebook.handout.slots:
        if slot.marked_by_hand and slot.grade_id:
            text = notebook.own_text(slot)
            has_cell = slot.role in (Role.ANSWER, Role.WRITTEN)  # a task may be done anywhere
            answered = bool(text) or not has_cell
            others = added if has_cell else [step for step in notebook.steps if step.own]
            if text and has_cell:
                # Editing a cell of the handout, such as its name field, must not outdate a mark.
                others = [step for step in others if step.slot is None]
            elsewhere = [step.text for step in others if step.kind != "code" or not text]
            shown = [*others, *(step for step in notebook.steps if step.slot is slot)]
            elsewhere += [url for step in shown for url in step.pictures]
            outputs = [d.ran.outputs for d in run.executed if d.step.slot is slot]
            answers.append(
                WrittenAnswer(
                    slot.grade_id,
                    notebook.handout.name,
                    slot.points,
                    slot.section,
                    answered,
                    shorten(text, LONGEST_QUOTE),
                    hashlib.sha256(ascii([text, elsewhere]).encode()).hexdigest()[:20],
                    slot.title,
                    hashlib.sha256(ascii(outputs).encode()).hexdigest()[:20],
                    slot.role == Role.ANSWER,
                    bool(added) and not answered,
                )
            )
    return answers


def with_distinct_titles(result: Result) -> Result:
    """Add its id to the title of each question that shares a heading with another."""
    counts = Counter(question.title for question in result.questions)

    def distinct(question: Any) -> Any:
        if question.title and counts[question.title] > 1:
            return replace(question, title=f"{question.title}: {question.id}")
        return question

    exercises, written = map(distinct, result.exercises), map(distinct, result.written)
    return replace(result, exercises=list(exercises), written=list(written))


def notes(run: NotebookRun, exercises: list[ExerciseResult]) -> list[str]:
    """List what went wrong without costing a mark, or without being the cause of a lost one."""
    told = "\n".join(exercise.message for exercise in exercises)
    errors = [
        str(error)
        for done in {id(done.step): done for done in run.executed if done.step.own}.values()
        for error in done.ran.errors
        if getattr(error, "kind", "") != "NotImplementedError" and str(error) not in told
    ]
    return list(dict.fromkeys(errors + run.session.notes["warnings"]))[:MOST_NOTES]


def flags(run: NotebookRun) -> list[str]:
    code = [done.step.text for done in run.executed if done.step.own]
    reached = run.session.notes["reached"] or [
        match[1] for text in code if (match := NAMES_THE_ANSWERS.search(text))
    ]
    return [
        f"The code refers to `{path}`, which students are not given. It may be worth a look."
        for path in reached[:1]
    ]
