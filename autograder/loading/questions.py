"""Prompts that have fields in them get the published figures, or a cell that shows one's own."""

import importlib
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from nbformat import NotebookNode

from autograder.errors import CourseError
from autograder.exercises.assignment import Generators
from autograder.exercises.parts import Part
from autograder.notebook.cell_fields import id_of, tags_of
from autograder.notebook.handout import KEY_CELL, Role, role_of
from autograder.notebook.key_cells import MODEL_KEY, key_line, naming_generator, term_line
from autograder.student.draws import FIELD, OPTION, SHUFFLE, Numbers, filled, without_letters
from autograder.student.key import Key

from .given import given_cell
from .markers import Region

ONLY_OWN, ONLY_PUBLISHED = "own-numbers", "published-numbers"  # cell tags
ABOUT_THE_KEY = """**Your own numbers**

Some questions here have figures, or an order of options, that are yours alone. They come from \
your **key**. Put your student id or your email between the quotes below, unless it is there \
already, and run both cells. Each such question then appears when you run its cell.

Keep the same key until you hand in, because another key gives other numbers."""


class Questions:
    """These are the questions of one notebook. Making them changes the notebook's cells."""

    def __init__(
        self,
        notebook: NotebookNode,
        assignment: str,
        term: str | None,
        scheme: Region,
        generators: Generators,
    ) -> None:
        name = f"{assignment}_numbers"
        self._module: ModuleType | None = importlib.import_module(name) if find_spec(name) else None
        self._scheme = scheme
        self._lists: dict[str, list[str]] = {}  # the options shown for each shuffled choice
        unwanted = ONLY_OWN if term is None else ONLY_PUBLISHED
        cells = [cell for cell in notebook.cells if unwanted not in tags_of(cell)]
        asking = [cell for cell in cells if role_of(cell) == Role.PROSE and self._read(cell)]
        has_variants = len(cells) < len(notebook.cells)
        self.has_fields = has_variants or any(FIELD.search(cell.source) for cell in asking)
        self.term = term if asking else None
        self.generator = generators.current.digest if generators.current else None
        self.published = {self.generator: _published_lines(asking, self._module)}
        for digest, earlier in generators.earlier.items():
            self.published[digest] = _published_lines(asking, earlier.module)
        for place, cell in reversed(list(enumerate(cells))):
            if any(cell is each for each in asking):
                published = filled(cell.source, Key(), self._module)
                if term is None:
                    cell.source = published
                else:
                    cells[place : place + 1] = self._asked(cell, place)
        if self.term is not None:
            place = _place_for_the_key(cells)
            cells[place:place] = _key_cells(self.term, self.generator)
        notebook.cells = cells

    def slips(self, parts: Sequence[Part]) -> Iterator[str]:
        """Yield each disagreement between the prompts and the declarations.

        Where the prompts and the declarations disagree, a student would be marked wrongly.
        """
        options = {part.label: list(part.shuffled) for part in parts if part.shuffled}
        for name in sorted(options.keys() | self._lists.keys()):
            if name not in options:
                yield f"a prompt shuffles `{name}`, which is no choice with `shuffle=True`"
            elif self._lists.get(name) != options[name]:
                yield (
                    f"`{name}` is shuffled, so its prompt needs the line `{{{{shuffle {name}}}}}` "
                    f"above a list like `- **A.** ...`, with the letters {', '.join(options[name])}"
                )
        for part in parts:
            if part.also_reads and not part.shuffled and not self.has_fields:
                yield f"`{part.label}` has own numbers, but no prompt has a field that shows them"

    def _read(self, cell: NotebookNode) -> bool:
        """Say whether the cell holds a question. Double braces may also be plain LaTeX."""
        fields = FIELD.findall(cell.source) if self._module else []
        for numbers, name, _ in fields:
            found = getattr(self._module, numbers, None)
            if not isinstance(found, Numbers) or name not in found.published:
                raise CourseError(f"in cell `{id_of(cell)}`, there is no figure `{numbers}.{name}`")
        for choice, listed in (lists := SHUFFLE.findall(cell.source)):
            self._lists[choice] = [letter for _, letter, _ in OPTION.findall(listed)]
        if fields and FIELD.search(self._scheme.inside(cell.source)):
            raise CourseError(f"the mark scheme in cell `{id_of(cell)}` cannot have fields")
        return bool(fields or lists)

    def _asked(self, cell: NotebookNode, place: int) -> list[NotebookNode]:
        """Split a prompt around a cell that shows the student's own question.

        Only the paragraphs from the first field to the last move into a code cell.
        """
        text, id = cell.source, id_of(cell) or f"question_{place}"
        found = [*FIELD.finditer(text), *SHUFFLE.finditer(text)]
        start = max(text.rfind("\n\n", 0, min(match.start() for match in found)), 0)
        end = re.compile(rf"\n\n|\n[^\n]*{re.escape(self._scheme.begin)}|\Z").search(
            text, max(match.end() for match in found) - 1
        )
        assert end
        before, question, after = text[:start], text[start : end.start()], text[end.start() :]
        if self._scheme.begin in question:
            raise CourseError(f"in cell `{id}`, the mark scheme must come after the last field")
        module = self._module.__name__ if self._module else ""
        question, letters = without_letters(question)
        lines = [f"    {json.dumps(x, ensure_ascii=False)}," for x in question.strip().split("\n")]
        code = ["# @title Run this cell to see your own question"]
        code += ["# Answer the question as it is printed below this cell."]
        if letters:
            code.append("# The options get their order and their letters when you run it.")
        if module:
            code.append(f"import {module}")
        code += [
            "from autograder.student.draws import show_question",
            "",
            "show_question([",
            *lines,
        ]
        ending = ["]", module, f"letters={json.dumps(letters)}" if letters else ""]
        code.append(", ".join(filter(None, ending)) + ")")
        hidden: dict[str, Any] = {"cellView": "form", "jupyter": {"source_hidden": True}}
        cell.source = before
        cells = [cell, given_cell(f"{id}_own", "\n".join(code), **hidden)]
        cells.append(given_cell(f"{id}_rest", after.strip(), "markdown"))
        return [each for each in cells if each.source.strip()]


def _published_lines(prompts: list[NotebookNode], module: ModuleType | None) -> frozenset[str]:
    """Return the lines in which the prompts show this generator's published figures."""
    lines: set[str] = set()
    for cell in prompts:
        with suppress(Exception):  # an earlier generator may lack a figure of today's prompt
            published = filled(cell.source, Key(), module)
            lines |= set(published.split("\n")) - set(cell.source.split("\n"))
    return frozenset(line.strip() for line in lines)


def _place_for_the_key(cells: list[NotebookNode]) -> int:
    """Return the place at which to insert the key's cells.

    The key goes below the cell that sets the notebook up, or else near the top.
    """
    first = next((n for n, cell in enumerate(cells) if cell.cell_type == "code"), 0)
    if role_of(cells[first]) != Role.ANSWER and "show_question" not in cells[first].source:
        return first + 1
    return 0 if first < 2 else 1


def _key_cells(term: str, generator: str | None) -> list[NotebookNode]:
    confirm = [
        "from autograder.student.draws import confirm_key",
        "",
        naming_generator(term_line(term), generator),
        "confirm_key()",
    ]
    return [
        given_cell(f"about_{KEY_CELL}", ABOUT_THE_KEY, "markdown"),
        given_cell(KEY_CELL, key_line(MODEL_KEY), answer=True),
        # The grader skips this one, and sets the term that the student's own copy has.
        given_cell(f"{KEY_CELL}_term", "\n".join(confirm), tags=["show"]),
    ]
