"""In this kind of part, the answer is an example of the student's own choosing."""

from collections.abc import Callable, Sequence
from typing import Any

from autograder.student.values import Wrong

from .known import KnownAnswers
from .parts import RIGHT, Part, Verdict
from .workspace import Workspace


class Example(Part):
    """The student's values are passed to `verify`, which raises Wrong if they lack a property."""

    def __init__(
        self,
        names: Sequence[str],
        verify: Callable[..., None],
        known: KnownAnswers | None = None,
        *,
        weight: float = 1,
    ) -> None:
        super().__init__([names] if isinstance(names, str) else names, known, weight)
        self.verify = verify

    def bindings(self, answer: Any) -> dict[str, Any]:
        values = answer if len(self.names) > 1 else [answer]
        return dict(zip(self.names, values, strict=True))

    def judge(self, workspace: Workspace) -> Verdict:
        values = [workspace.get(name) for name in self.names]
        if any(value is ... for value in values):
            return self.unanswered()
        try:
            self.verify(*values)
        except Wrong as wrong:
            return self.diagnosed(self.named(wrong), str(wrong))
        return RIGHT
