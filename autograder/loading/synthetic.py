"""Builds synthetic submissions from the answers that `solutions` knows to be right or wrong."""

import json
import random
from collections.abc import Mapping
from typing import Any

from autograder.exercises.assignment import Assignment
from autograder.exercises.cells.script_cell import ScriptCell
from autograder.exercises.parts import Part
from autograder.notebook.handout import Role, Slot
from autograder.notebook.key_cells import with_key
from autograder.notebook.statements import bound_by, parse
from autograder.student.key import Key

from .cell_code import top_level
from .standalone import Writer


def notebook_files(
    assignment: Assignment, texts: Mapping[Slot, str] | None = None
) -> dict[str, bytes]:
    """Fill in the released notebooks with the model answers, or with `texts` where given."""
    files = {}
    for handout in assignment.handouts:
        models = {s: model_of(s) for s in handout.slots if s.role in (Role.ANSWER, Role.WRITTEN)}
        notebook = handout.notebook({**models, **(texts or {})})
        files[f"{handout.name}.ipynb"] = json.dumps(notebook, indent=1).encode()
    return files


def blank_texts(assignment: Assignment) -> dict[Slot, str]:
    return {slot: slot.text for slot in assignment.slots}


def answer_texts(assignment: Assignment, answers: Mapping[Part, Any]) -> dict[Slot, str]:
    """Return the model answer cells, with these parts' answers swapped in."""
    notebook_names = {
        name
        for slot in assignment.slots
        if slot.role == Role.PROVIDED and not slot.only_shows
        for name in bound_by(slot.text)
    }
    texts: dict[Slot, str] = {}
    for exercise in assignment.exercises:
        for part in exercise.parts:
            slot = exercise.answer
            if part in answers and slot and isinstance(part, ScriptCell):
                texts[slot] = top_level(answers[part], part.names, notebook_names)
            elif part in answers and slot:
                code = _code_for(part, answers[part], notebook_names - set(part.names))
                texts[slot] = _replace(texts.get(slot, model_of(slot)), part.names, code)
            notebook_names |= set(part.names)
    return texts


def synthetic_student(
    assignment: Assignment,
    seed: int,
    written: Mapping[str, str] | None = None,
    class_size: int = 1,
) -> dict[str, bytes]:
    """Play a student of some ability, who may run out of time. Each seed gives another file.

    `written` has their written answers, by the cell's id. Without it, those are placeholders.
    Among `class_size` seeds in a row, no two share one of the other right answers, since a rare
    answer that matches word for word looks copied.
    """
    chance = random.Random(seed)
    ability = chance.betavariate(9, 1.2)
    answers: dict[Part, Any] = {}
    key = Key(f"synthetic-{seed:02}", assignment.term)
    for number, part in enumerate(assignment.parts):
        known = part.for_key(key).known
        if known.mistakes and chance.random() > ability:
            # A class shares a few misunderstandings, rather than having each once.
            weights = [1 / rank**2 for rank in range(1, len(known.mistakes) + 1)]
            answers[part] = chance.choices(known.mistakes, weights)[0].answer
        elif known.alternatives and chance.random() < 0.7:
            way = chance.randrange(len(known.alternatives))
            if (seed + number - way) % class_size == 0:
                answers[part] = known.alternatives[way]
    texts = answer_texts(assignment, answers) | with_key(assignment.handouts, key.student)
    slots = [e.answer for e in assignment.exercises if e.answer]
    if slots:
        texts[slots[0]] = f"# Synthetic student {seed}\n" + texts.get(slots[0], model_of(slots[0]))
    if chance.random() > 0.25 + 0.7 * ability:
        texts |= {slot: slot.text for slot in slots[-chance.randint(1, 3) :]}
    for slot in assignment.slots:
        if slot.role == Role.WRITTEN and written is not None:
            texts[slot] = written.get(slot.grade_id or "", slot.text)
        elif slot.role == Role.WRITTEN:
            # Never the model answer, which would then stand in a feedback page.
            answered = chance.random() < 0.9
            texts[slot] = f"A synthetic written answer, number {seed}." if answered else slot.text
    return notebook_files(assignment, texts)


def model_of(slot: Slot) -> str:
    lines = slot.model.split("\n")
    return "\n".join(x for x in lines if "BEGIN SOLUTION" not in x and "END SOLUTION" not in x)


def _code_for(part: Part, answer: Any, notebook_names: set[str]) -> str:
    writer = Writer(notebook_names, f"{part.names[0]}_")
    lines = [
        writer.definition(value, name) if callable(value) else f"{name} = {writer.value(value)}"
        for name, value in part.bindings(answer).items()
    ]
    return "\n\n".join([*writer.preamble, "\n".join(lines)])


def _replace(text: str, names: tuple[str, ...], code: str) -> str:
    """Put `code` where the statements that bind the names stood."""
    lines, module = text.split("\n"), parse(text)
    place = len(lines)
    for statement in reversed(module.body if module else []):
        span = slice(statement.lineno - 1, statement.end_lineno)
        if bound_by("\n".join(lines[span])) & set(names):
            del lines[span]
            place = span.start
    return "\n".join([*lines[:place], code, *lines[place:]])
