"""A marker reads a written question as it was published, and an answer as it was judged."""

from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from autograder.loading.markers import regions
from autograder.notebook.cell_fields import cells_in, id_of, settings_of
from autograder.notebook.safe_html import rich_text, with_embedded_pictures
from autograder.result import Cell
from autograder.rules.standing import Standing

from .staff_view import StaffView


@dataclass(frozen=True)
class Question:
    prompt: str = ""
    scheme: str = ""
    model: str = ""


def question_at(view: StaffView, cell: Cell) -> Question:
    region = regions(view.course.config)["scheme"]
    checks, name = view.records.checks(), f"source/{view.assignment}/{cell[0]}.ipynb"
    cells = cells_in(checks.read(name)) if name in checks.files else []
    for place, own in enumerate(cells):
        if id_of(own) == cell[1]:
            is_task = settings_of(own).get("task")
            above = [own] if is_task else _prose_above(cells[:place])
            text = "\n\n".join(each["source"] for each in above)
            model = "" if is_task else own["source"]
            prompt = text.partition(region.begin)[0].rstrip("=#<!- ")
            scheme = region.inside(f"{text}\n{model}")
            is_code = model and own["cell_type"] == "code"
            return Question(prompt, scheme, f"````\n{model}\n````" if is_code else model)
    return Question()


def _prose_above(cells: list[dict[str, Any]]) -> list[dict[str, Any]]:
    prose = [
        c for c in cells if c["cell_type"] == "markdown" and not settings_of(c).get("solution")
    ]
    return prose[-1:]


def answer_of(view: StaffView, standing: Standing, cell: Cell) -> tuple[list[Markup], list[Markup]]:
    """Return the answer's own cell, and the student's other cells that might hold more of it."""
    assert standing.attempt
    cached = view.records.cached(standing.student, standing.attempt.digest)
    cells = cells_in(cached.notebooks().get(cell[0], b"")) if cached else []
    named = [c for c in cells if id_of(c) == cell[1]]
    is_task = any(settings_of(each).get("task") for each in named)
    own = [each for each in cells if "autograder" in each["metadata"]]
    others = [each for each in own if is_task or each["metadata"]["autograder"]["added"]]
    return [_shown(each) for each in named if each in own], [_shown(each) for each in others]


def _shown(cell: dict[str, Any]) -> Markup:
    text = cell["metadata"]["autograder"]["text"]
    if cell["cell_type"] != "code":
        pasted_pictures = cell["source"].rpartition("</pre>")[2]
        return rich_text(text) + with_embedded_pictures(pasted_pictures)
    shown = Markup("<pre>{}</pre>").format(text)
    for output in cell["outputs"]:
        for kind, content in (output.get("data") or {"text/plain": output.get("text", "")}).items():
            content = "".join(content)
            if kind.startswith("image/"):
                picture = Markup('<img alt="The answer\'s figure" src="data:{};base64,{}">')
                shown += picture.format(kind, content)
            elif kind == "text/html":
                shown += with_embedded_pictures(content)
            else:
                shown += Markup('<pre class="output">{}</pre>').format(content)
    return shown
