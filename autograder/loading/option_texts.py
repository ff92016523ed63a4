"""Find how a prompt words the options of each choice, so that feedback can quote a pick."""

import re
from collections.abc import Iterator, Mapping, Sequence

from nbformat import NotebookNode

from autograder.exercises.own_numbers import OwnNumbers
from autograder.exercises.parts import Part
from autograder.exercises.typed import Choice
from autograder.notebook.cell_fields import id_of
from autograder.notebook.handout import Role, role_of
from autograder.student.draws import FIELD, OPTION, SHUFFLE

from .markers import Region

LIST = re.compile(r"(?:^[-*] .*\n?(?: +\S.*\n?)*)+", re.MULTILINE)


def prompts_by_check(cells: Sequence[NotebookNode], scheme: Region) -> dict[str, str]:
    """Return, by the id of each check cell, the prose since the check before it."""
    prompts, prose = {}, []
    for cell in cells:
        if role_of(cell) == Role.PROSE:
            # A mark scheme is secret, and may list the options with its verdict on each.
            prose.append(cell.source.partition(scheme.begin)[0])
        elif role_of(cell) == Role.CHECK:
            prompts[id_of(cell)] = "\n\n".join(prose)
            prose = []
    return prompts


def attach_option_texts(prompt: str, parts: Sequence[Part]) -> None:
    """Give each choice the list that is plainly its own. In doubt, it gets none."""
    published = [part.published if isinstance(part, OwnNumbers) else part for part in parts]
    choices = [part for part in published if isinstance(part, Choice)]
    marked = {name: _texts(listed) for name, listed in SHUFFLE.findall(prompt)}
    for choice in choices:
        rivals = [c.label for c in choices if c.options == choice.options and c is not choice]
        fitting = [
            texts
            for opening, texts in _lists(prompt)
            if list(texts) == choice.options
            and (not rivals or _names_only(opening, choice.label, rivals))
        ]
        choice.option_texts = marked.get(choice.label, fitting[0] if len(fitting) == 1 else {})


def _lists(prompt: str) -> Iterator[tuple[str, Mapping[str, str]]]:
    """Yield each list's options, with the words between it and the list before."""
    end = 0
    for found in LIST.finditer(prompt):
        yield prompt[end : found.start()], _texts(found[0])
        end = found.end()


def _texts(listed: str) -> dict[str, str]:
    if FIELD.search(listed):
        return {}  # each student reads other figures there
    return {
        letter: " ".join(re.sub(r"^[.:)\]*_`]*", "", text).split())
        for _, letter, text in OPTION.findall(listed)
    }


def _names_only(words: str, name: str, rivals: Sequence[str]) -> bool:
    return f"`{name}`" in words and not any(f"`{rival}`" in words for rival in rivals)
