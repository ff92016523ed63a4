"""Writes a challenge's self-check. It gets its rows from code that students already have."""

import re
import sys
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from autograder.errors import CourseError
from autograder.exercises.challenge.declared import DeclaredChallenge
from autograder.loading.notebook_data import Run, quietly_in
from autograder.loading.standalone import Writer
from autograder.notebook.cell_fields import tags_of, text_of
from autograder.notebook.handout import Role, role_of
from autograder.notebook.statements import bound_by
from autograder.notebook.tracing import Traced, traced
from autograder.student.challenge import try_challenge

WANTED = ("`X` of `train`", "`y` of `train`", "`X` of `practice`", "`y` of `practice`")


def challenge_lines(entry: DeclaredChallenge, writer: Writer) -> list[str]:
    part, terms = entry.part, entry.terms
    # The last digits of a score differ between machines.
    bars = [replace(bar, practice=float(f"{bar.practice:.5g}")) for bar in part.bars]
    values = map(writer.value, [part.scoring, bars, terms.best, terms.seconds])
    rows = f"rows_for_{part.label}"
    return [
        f"def {rows}():\n{textwrap.indent(entry.rows_code, '    ')}\n",
        f"return {writer.value(try_challenge)}({part.label}, {rows}(), {', '.join(values)})",
    ]


def rows_code(
    entry: DeclaredChallenge, above: Sequence[Mapping[str, Any]], folder: Path
) -> tuple[str, list[str]]:
    """Write the body of a function that returns the public rows, and the imports students lack.

    The body repeats the provided code that makes them, since a student may change their variables.
    """
    wanted = [*entry.terms.train, *entry.terms.practice]
    helpers = [path.stem for path in sorted(folder.glob(f"{folder.name}_*.py"))]
    cells = (cell for cell in above if role_of(cell) in (Role.PROVIDED, Role.FREE))
    shared = [cell for cell in cells if "show" not in tags_of(cell)]
    sources = [f"import {name}" for name in helpers if name in sys.modules]
    seen = [statement for cell in shared for statement in traced(text_of(cell))]
    statements = [*(statement for source in sources for statement in traced(source)), *seen]
    found = _values_after(statements, helpers, folder)
    names = []
    for what, value in zip(WANTED, wanted, strict=True):
        name = next((name for name, other in found.items() if _is_equal(value, other)), None)
        if name is None:
            raise CourseError(
                f"students do not have the {what}. Give it a name in a read-only cell above the "
                f"exercise, or in a helper module such as {folder.name}_data.py"
            )
        names.append(name)
    needed = list(_behind({name.partition(".")[0] for name in names}, statements))[::-1]
    found = _values_after(needed, helpers, folder)
    if not all(_is_equal(value, found.get(n)) for n, value in zip(names, wanted, strict=True)):
        needed = statements
    lines = [statement.source.strip() for statement in needed]
    code = (cell for cell in above if cell["cell_type"] == "code")
    taken = {name for cell in code for name in bound_by(text_of(cell))}
    imports = list(_missing_imports(names, seen, taken))
    return "\n".join([*lines, f"return {', '.join(names)}"]), imports


def _missing_imports(rows: Sequence[str], seen: Sequence[Traced], taken: set[str]) -> Iterator[str]:
    """Import the rows of each helper that no cell above imports, and replace no variable."""
    imported = {word for s in seen if s.is_import for word in re.findall(r"\w+", s.source)}
    by_helper: dict[str, list[str]] = {}
    for row in dict.fromkeys(rows):
        helper, _, name = row.rpartition(".")
        if helper and helper not in imported:
            by_helper.setdefault(helper, []).append(name)
    for helper, names in by_helper.items():
        if taken.isdisjoint(names):
            yield f"from {helper} import {', '.join(names)}"
        else:
            yield f"import {helper}  # The rows are its {', '.join(names)}."


def _values_after(
    statements: Sequence[Traced], helpers: Sequence[str], folder: Path
) -> dict[str, Any]:
    """Run the statements, and return each value by the code that names it."""
    run = Run(strength=0)
    with quietly_in(folder):
        for statement in statements:
            run.execute(statement)
    modules = {name: vars(run.names[name]) for name in helpers if name in run.names}
    values = {f"{m}.{name}": value for m in modules for name, value in modules[m].items()}
    return values | run.names


def _behind(needed: set[str], statements: Sequence[Traced]) -> Iterator[Traced]:
    """Yield the statements that the names depend on, the last one first."""
    modules = {name for each in statements if each.is_import for name in each.binds}
    for each in reversed(statements):
        if (each.binds | each.changes | (each.calls_on - modules)) & needed or "seed" in each.words:
            needed = (needed - each.replaces) | each.reads
            yield each


def _is_equal(ours: Any, other: Any) -> bool:
    if ours is other:
        return True
    if type(ours) is not type(other):
        return False
    if hasattr(ours, "equals"):
        return bool(ours.equals(other))
    if hasattr(ours, "toarray"):
        return ours.shape == other.shape and not (ours != other).nnz
    with suppress(TypeError, ValueError):
        return np.array_equal(ours, other, equal_nan=np.asarray(ours).dtype.kind == "f")
    return False
