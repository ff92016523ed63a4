"""The desk remembers this between requests. A restart loses nothing that matters with it."""

import threading
from collections import defaultdict
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from flask import current_app


@dataclass
class Memory:
    messages: dict[str, list[Any]] = field(default_factory=lambda: defaultdict(list))  # by marker
    claims: dict[Any, dict[str, tuple[str, float]]] = field(
        default_factory=lambda: defaultdict(dict)
    )
    rubric_undos: dict[Any, Any] = field(default_factory=dict)  # by marker and question
    comparisons: dict[Any, tuple[Any, Future[Any]]] = field(default_factory=dict)
    # The roster that each marker has been shown and has not saved yet, with its form's key.
    rosters: dict[str, tuple[str, Any]] = field(default_factory=dict)
    # By assignment, the gradebook's version when formgrader's marks were last taken in.
    taken_in: dict[str, object] = field(default_factory=dict)
    # No one else may save between a look at an answer's mark and the change of it.
    saving: threading.Lock = field(default_factory=threading.Lock)


def memory() -> Memory:
    return current_app.extensions.setdefault("desk", Memory())
