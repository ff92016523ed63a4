"""A table's rows, sorted and cut into pages as the address asks."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar
from urllib.parse import parse_qsl, urlencode

from flask import request

Row = TypeVar("Row")


class Listing(Generic[Row]):
    """`listing.html` draws its headings and its pager.

    `columns` gives each sortable column's value for a row, and the first is the usual order. A row
    whose value is None comes last in either direction. `page_url` is the address of the page.
    """

    def __init__(
        self,
        rows: Iterable[Row],
        columns: Mapping[str, Callable[[Row], Any]],
        page_url: str,
        per_page: int = 50,
        usually_descends: bool = False,
    ) -> None:
        self._path, _, query = page_url.partition("?")
        self._asked = dict(parse_qsl(query)) | request.args.to_dict()
        usual, asked = next(iter(columns)), request.args.get("sort", "")
        self.column = asked if asked in columns else usual
        order = request.args.get("order")
        self.is_descending = order == "down" if order or asked else usually_descends
        ordered = _sorted(rows, columns[usual], usually_descends)
        self.all = _sorted(ordered, columns[self.column], self.is_descending)
        self.pages = max(math.ceil(len(self.all) / per_page), 1)
        self.page = min(max(request.args.get("page", 1, int), 1), self.pages)
        self.rows = self.all[(self.page - 1) * per_page : self.page * per_page]

    def url_to_sort_by(self, column: str) -> str:
        goes_down = column == self.column and not self.is_descending
        return self._url(sort=column, order="down" if goes_down else "up", page=1)

    def url_of_page(self, page: int) -> str:
        return self._url(page=page)

    def _url(self, **changes: object) -> str:
        return f"{self._path}?{urlencode(self._asked | changes)}"


def _sorted(rows: Iterable[Row], value_of: Callable[[Row], Any], descending: bool) -> list[Row]:
    valued = [(value_of(row), row) for row in rows]
    known = [pair for pair in valued if pair[0] is not None]
    known.sort(key=lambda pair: pair[0], reverse=descending)
    return [row for _, row in known] + [row for value, row in valued if value is None]
