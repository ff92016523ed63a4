"""Makes the cells that `autograder sync` and a release add to the author's own."""

from typing import Any

import nbformat
from nbformat import NotebookNode


def new_cell(id: str, source: str, kind: str = "code", **settings: Any) -> dict[str, Any]:
    """Make a cell as Jupyter saves it. It is read-only, unless nbgrader's `settings` differ."""
    labels = {"grade": False, "grade_id": id, "locked": True, "schema_version": 3}
    labels |= {"solution": False, "task": False} | settings
    cell: dict[str, Any] = {"cell_type": kind, "id": id[:64], "source": source.splitlines(True)}
    cell["metadata"] = {"nbgrader": dict(sorted(labels.items()))}
    if kind == "code":
        cell |= {"execution_count": None, "outputs": []}
    return dict(sorted(cell.items()))


def given_cell(
    id: str, source: str, kind: str = "code", answer: bool = False, **metadata: Any
) -> NotebookNode:
    """Make a cell for a notebook that has been read, where a cell's source is one string."""
    cell = new_cell(id, source, kind, locked=not answer, solution=answer)
    return nbformat.from_dict(cell | {"source": source, "metadata": metadata | cell["metadata"]})
