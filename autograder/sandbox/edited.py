"""This probe tries an edited copy of a student's answer, in place of the answer itself."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autograder.student.probes import Probe

from .cpu_time import limited_to

MOST_SECONDS = 1
MOST_SECONDS_WITH_WHILE = 0.1  # since many edits make such a loop endless


@dataclass(kw_only=True)
class Edited(Probe):
    source: str  # definitions, one of which is the answer
    name: str
    probe: Probe

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        names = dict(vars(sys.modules[function.__module__]))
        with limited_to(MOST_SECONDS_WITH_WHILE if "while " in self.source else MOST_SECONDS):
            exec(self.source, names)
            with self.probe.without.watching(names[self.name]):
                return self.probe.run(names[self.name], *arguments)
