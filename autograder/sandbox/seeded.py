"""Try an answer from the same random state each time, so that its runs can be compared."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.student.probes import Probe
from autograder.student.seeding import seeded_globals


@dataclass(kw_only=True)
class Seeded(Probe):
    """This runs another probe with the global generators seeded, and then puts them back."""

    probe: Probe

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with seeded_globals():
            return self.probe.run(function, *arguments)
