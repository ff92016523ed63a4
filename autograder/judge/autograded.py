"""Write the notebook that formgrader shows the marker, and from which nbgrader reads marks."""

import copy
import re
from itertools import groupby
from typing import Any

from autograder.intake.align import Step
from autograder.notebook import safe_html
from autograder.notebook.handout import Role, Slot
from autograder.result import ExerciseResult, WrittenAnswer
from autograder.sandbox.session import Ran

from .notebook_run import NotebookRun

LOOK_ELSEWHERE = "Nothing here, but the student added cells elsewhere that may hold the answer."
MARK_SCHEME = re.compile(
    r"^[^\n]*BEGIN MARK SCHEME[^\n]*\n(.*?)^[^\n]*END MARK SCHEME[^\n]*", re.M | re.S
)


def autograded_notebook(
    run: NotebookRun, exercises: list[ExerciseResult], written: list[WrittenAnswer]
) -> dict[str, Any]:
    ran = {id(done.step): done.ran for done in run.executed}
    results = {exercise.cell: exercise for exercise in exercises}
    elsewhere = {answer.id for answer in written if answer.may_be_elsewhere}
    cells: list[dict[str, Any]] = []
    seen = set()
    for _, group in groupby(run.notebook.steps, key=lambda step: step.slot or id(step)):
        steps = list(group)
        slot = steps[0].slot if steps[0].slot not in seen else None
        seen.add(slot)
        cell = _cell(slot, steps)
        if slot and slot.grade_id in elsewhere:
            cell["source"] = f"# {LOOK_ELSEWHERE}" if slot.role == Role.ANSWER else LOOK_ELSEWHERE
        if slot and slot.role == Role.CHECK:
            cell["outputs"] = _mark(results[slot.grade_id or ""])
        elif cell["cell_type"] == "code":
            cell["outputs"] = [o for step in steps for o in _outputs(ran.get(id(step), Ran()))]
        cells.append(cell | {"id": f"cell-{len(cells)}"})
    metadata = run.notebook.handout.metadata
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def _cell(slot: Slot | None, steps: list[Step]) -> dict[str, Any]:
    text = "\n\n".join(step.text for step in steps)
    cell: dict[str, Any] = {"metadata": copy.deepcopy(slot.cell["metadata"]) if slot else {}}
    if steps[0].own:  # for the desk, which renders Markdown that formgrader must not
        cell["metadata"]["autograder"] = {"text": text, "added": steps[0].is_added}
    if steps[0].kind in ("code", "skipped"):
        return cell | {"cell_type": "code", "source": text, "execution_count": None, "outputs": []}
    if steps[0].own:
        pictures = (safe_html.as_picture(url) for step in steps for url in step.pictures)
        text = "\n\n".join([safe_html.as_text(text), *pictures])
    elif slot and slot.role == Role.PROSE:
        text = MARK_SCHEME.sub(_set_apart, slot.model)
        if "attachments" in slot.cell:
            cell["attachments"] = slot.cell["attachments"]
    return cell | {"cell_type": "raw" if steps[0].kind == "raw" else "markdown", "source": text}


def _set_apart(scheme: re.Match[str]) -> str:
    """Quote the mark scheme, which Markdown would otherwise run together with the question."""
    lines = ["**Mark scheme**", "", *scheme[1].splitlines()]
    return "\n" + "".join(f"> {line}\n" for line in lines)


def _mark(result: ExerciseResult) -> list[dict[str, Any]]:
    # Always an explicit plain number: nbgrader gives full marks for any output that it cannot read.
    number = {"data": {"text/plain": repr(float(result.score))}, "metadata": {}}
    return [
        {"output_type": "execute_result", "execution_count": None, **number},
        _stream("stdout", result.message),
    ]


def _outputs(ran: Ran) -> list[dict[str, Any]]:
    outputs = []
    for kind, text in ran.outputs:
        if kind in ("stdout", "stderr"):
            outputs.append(_stream(kind, text))
        else:
            outputs.append(
                {"output_type": "display_data", "data": _data(kind, text), "metadata": {}}
            )
    return outputs + [_stream("stderr", f"{error}\n") for error in ran.errors]


def _data(kind: str, text: str) -> dict[str, str]:
    match kind:
        case "png" | "jpeg":
            return {f"image/{kind}": text}
        case "svg":
            return {"text/html": safe_html.as_picture(f"data:image/svg+xml;base64,{text}")}
        case "html":
            return {"text/html": safe_html.as_html(text)}
        case "markdown":
            return {"text/html": safe_html.as_markdown(text)}
    return {"text/plain": text}


def _stream(name: str, text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": name, "text": text}
