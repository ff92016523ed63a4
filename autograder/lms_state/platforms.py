"""The state keeps the settings of each LMS that joined by an invitation."""

from typing import Any

from sqlalchemy import insert, select

from .database import Database
from .tables import PLATFORMS


class Platforms:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, settings: dict[str, Any]) -> None:
        self._database.change(insert(PLATFORMS).values(settings=settings))

    def all(self) -> list[dict[str, Any]]:
        return [row.settings for row in self._database.rows(select(PLATFORMS))]
