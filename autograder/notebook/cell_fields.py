"""These read the cells of a notebook that the course or the judge wrote.

A student's file may be malformed in any way, so `intake/notebooks.py` reads that instead.
"""

import json
from collections.abc import Mapping
from typing import Any

BLANK_CELL = {"cell_type": "raw", "metadata": {}}


def cells_in(notebook: bytes | str) -> list[dict[str, Any]]:
    """Return the cells, each with its source as one string. A damaged file has none."""
    try:
        cells = json.loads(notebook)["cells"]
        return [BLANK_CELL | cell | {"source": text_of(cell)} for cell in cells]
    except (ValueError, LookupError, TypeError):
        return []


def text_of(cell: Mapping[str, Any]) -> str:
    return "".join(cell["source"])


def settings_of(cell: Mapping[str, Any]) -> dict[str, Any]:
    """Return nbgrader's settings for the cell, such as `points` and `locked`."""
    return cell.get("metadata", {}).get("nbgrader", {})


def id_of(cell: Mapping[str, Any]) -> str:
    return settings_of(cell).get("grade_id", "")


def tags_of(cell: Mapping[str, Any]) -> list[str]:
    return cell["metadata"].get("tags", [])
