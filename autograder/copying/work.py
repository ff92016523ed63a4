"""Read each answer in a student's counted attempt, and leave out what the handout gave them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass, field, replace
from typing import Any

from autograder.loading.markers import regions
from autograder.notebook import safe_html
from autograder.notebook.cell_fields import cells_in, id_of
from autograder.notebook.handout import KEY_CELL, Role, role_of
from autograder.notebook.statements import bound_by, looks_bound, read_by
from autograder.records.facts import Records
from autograder.result import Outcome
from autograder.rules.standing import Standing

from .passages import Passage, code_passages, defined_in, prose_passages

ADDED_CODE, ADDED_TEXT = "Added code cells", "Added text cells"  # that belong to no one answer
STUBS = "raise NotImplementedError()\npass"
LONGEST = 50_000  # characters of one answer; beyond that it is pasted data
FAULTY = (Outcome.WRONG, Outcome.PARTIAL, Outcome.ERROR)


@dataclass
class Answer:
    text: str
    passages: list[Passage]
    mistakes: set[str] = field(default_factory=set)
    is_wrong: bool = False

    @property
    def prints(self) -> frozenset[int]:
        return frozenset[int]().union(*(passage.prints for passage in self.passages))


class Reader:
    """A reader finds what is a student's own in their answers to one assignment.

    It takes the handout from the source's text, so that none of the course's code is run.
    """

    def __init__(self, records: Records) -> None:
        self._records, course, assignment = records, records.course, records.assignment
        self._notebooks = [path.stem for path in course.notebooks(assignment)]
        cells, solution = course.cells(assignment), regions(course.config)["solution"]
        hidden = re.compile(f"{re.escape(solution.begin)}.*?{re.escape(solution.end)}", re.DOTALL)
        code, prose = [STUBS], list[str]()
        for cell in cells:
            text, count = hidden.subn("", cell["source"])
            if count or role_of(cell) not in (Role.ANSWER, Role.WRITTEN):
                (code if cell["cell_type"] == "code" else prose).append(text)
        self._cells = {text.strip() for text in code + prose}
        self._names = defined_in("\n".join(code))
        passages = [p for text in code for p in code_passages(text, set(), set())]
        passages += [p for text in prose for p in prose_passages(text)]
        self._given = frozenset[int]().union(*(passage.prints for passage in passages))

    def answers(self, standing: Standing) -> dict[str, Answer]:
        """Return the student's answers, by the id of their exercise.

        An answer that several tests check has the id of the first.
        """
        result, ids = standing.result, dict[tuple[str, str], str]()
        for e in result.exercises:
            ids.setdefault((e.notebook, e.answer_cell or e.cell), e.id)
        code, prose = self._texts(standing, ids)
        own = defined_in("\n".join(code.values())) - self._names
        asked = {part.name for exercise in result.exercises for part in exercise.parts}
        answers = {id: self._answer(text, prose_passages(text)) for id, text in prose.items()}
        answers = {
            id: self._answer(text, code_passages(text, own, asked)) for id, text in code.items()
        } | answers
        for e in result.exercises:
            answer = answers.get(ids[e.notebook, e.answer_cell or e.cell])
            for part in e.parts:
                if answer and part.outcome in FAULTY:
                    answer.is_wrong = True
                    if fault := part.mistake or part.behaviour:
                        answer.mistakes.add(f"{part.name} {fault}")
        return {id: answer for id, answer in answers.items() if answer.passages}

    def _answer(self, text: str, passages: Iterator[Passage]) -> Answer:
        own = (replace(p, prints=p.prints - self._given) for p in passages)
        return Answer(text, [passage for passage in own if passage.prints])

    def _texts(
        self, standing: Standing, ids: dict[tuple[str, str], str]
    ) -> tuple[dict[str, str], dict[str, str]]:
        code, prose = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
        result, judged = standing.result, self._judged_cells(standing)
        for notebook in self._notebooks:
            cells = judged.get(notebook, [])
            here, added = {}, []
            for cell in cells:
                role, text = role_of(cell), cell["source"]
                id = id_of(cell)
                if id == KEY_CELL:
                    continue
                if role == Role.ANSWER:
                    here[ids.get((notebook, id), id)] = text
                elif role == Role.FREE and text.strip() not in self._cells:
                    added.append(text)
                elif role == Role.PROSE and (typed := safe_html.text_in(text)) is not None:
                    prose[ADDED_TEXT].append(typed)
            if not cells:
                quoted = [e for e in result.exercises if e.notebook == notebook]
                here = {ids[notebook, e.answer_cell or e.cell]: e.code for e in quoted}
            for id, text in _with_helpers(here, added).items():
                code[id].append(text)
        for written in result.written:
            if written.id not in code and (written.notebook, written.id) not in ids:
                prose[written.id].append(written.text)
        return _joined(code), _joined(prose)

    def _judged_cells(self, standing: Standing) -> dict[str, list[dict[str, Any]]]:
        """Read each notebook of the attempt that counts, with its cells in the handout's order.

        A result from an older version has no notebooks, and only its own quotations are compared.
        """
        attempt = standing.attempt
        cached = self._records.cached(standing.student, attempt.digest) if attempt else None
        notebooks = cached.notebooks() if cached else {}
        return {name: cells_in(content) for name, content in notebooks.items()}


def _with_helpers(answers: dict[str, str], added: list[str]) -> dict[str, str]:
    """Join each added cell to the first answer that uses it, wherever in the notebook it stood."""
    joined = {}
    for id, text in answers.items():
        waiting, cells = [text], []
        while waiting:
            cell = waiting.pop()
            cells.append(cell)
            used = _names_in(cell) if added else set()
            waiting += [helper for helper in added if looks_bound(helper) & used]
            added = [helper for helper in added if helper not in waiting]
        joined[id] = "\n\n".join(reversed(cells))
    if added:
        joined[ADDED_CODE] = "\n\n".join(added)
    return joined


def _names_in(code: str) -> Set[str]:
    return read_by(code) | bound_by(code) or set(re.findall(r"\w+", code))


def _joined(texts: dict[str, list[str]]) -> dict[str, str]:
    return {id: "\n\n".join(each)[:LONGEST] for id, each in texts.items()}
