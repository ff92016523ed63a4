"""Cells that a release adds to the source's own."""

from typing import Any

import nbformat
from nbformat import NotebookNode


def given_cell(
    id: str, source: str, kind: str = "code", answer: bool = False, **metadata: Any
) -> NotebookNode:
    labels = {"grade": False, "grade_id": id, "locked": not answer, "schema_version": 3}
    metadata["nbgrader"] = labels | {"solution": answer, "task": False}
    cell = {"cell_type": kind, "id": id[:64], "metadata": metadata, "source": source}
    outputs: dict[str, Any] = {"execution_count": None, "outputs": []} if kind == "code" else {}
    return nbformat.from_dict(cell | outputs)


def id_of(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])
