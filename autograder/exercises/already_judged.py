"""This kind of part stands for another when a notebook runs again, and repeats its verdict."""

from collections.abc import Callable
from typing import Any

from .parts import Part, Verdict
from .workspace import Workspace


class AlreadyJudged(Part):
    """The verdict may be shown, so it must quote no child that has seen a secret."""

    def __init__(self, part: Part, verdict: Verdict) -> None:
        super().__init__(part.names, part.known, part.weight)
        self.reference, self.is_open_ended = part.reference, part.is_open_ended
        self._part, self._verdict = part, verdict

    def judge(self, workspace: Workspace) -> Verdict:
        return self._verdict

    def stand_in(self) -> Callable[..., Any] | None:
        return self._part.stand_in()
