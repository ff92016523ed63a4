"""Brings rows of one table to the values that they should have, writing only what differs."""

import uuid
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Row, TableClause, bindparam, insert, update


class Rows:
    """This holds some rows of a table, and the changes to them.

    nbgrader's own methods would commit once for each mark, so writes are gathered here.
    """

    def __init__(self, table: TableClause, key: str, found: Iterable[Row[Any]]) -> None:
        """Take the table, the names of the columns that tell its rows apart, and its rows."""
        self._table, self._key = table, key.split()
        rows = (row._asdict() for row in found)
        self._found = {tuple(row[name] for name in self._key): row for row in rows}
        self._new: list[dict[str, Any]] = []
        self._changed: list[dict[str, Any]] = []

    def get(self, *key: str) -> Mapping[str, Any]:
        """Return the row as it was found. It is empty if there was none."""
        return self._found.get(key, {})

    def put(self, *key: str, **values: Any) -> str:
        """Return the row's id. Every call on one table must name the same columns."""
        row = self.get(*key)
        if not row:
            row = {"id": uuid.uuid4().hex, **dict(zip(self._key, key, strict=True)), **values}
            self._new.append(row)
        elif any(row[name] != value for name, value in values.items()):
            self._changed.append({"row": row["id"], **values})
        return row["id"]

    def write(self, book: Connection) -> None:
        if self._new:
            book.execute(insert(self._table), self._new)
        if self._changed:
            by_id = update(self._table).where(self._table.c.id == bindparam("row"))
            book.execute(by_id, self._changed)
