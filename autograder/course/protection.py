"""The two guards that a course may waive. Set them as `c.Protection.<name>`."""

from dataclasses import dataclass
from typing import Annotated, Self

from .settings import Course


@dataclass(frozen=True)
class Protection:
    nbgrader_unconfined: Annotated[bool, "True or False"] = False
    cluster_without_tls: Annotated[bool, "True or False"] = False

    @classmethod
    def of(cls, course: Course) -> Self:
        return cls(**course.section("Protection", cls))
