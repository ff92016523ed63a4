"""Try an answer from the same random state each time, so that its runs can be compared."""

import random
import sys
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.student.probes import Probe


@dataclass(kw_only=True)
class Seeded(Probe):
    """This runs another probe with the global generators seeded, and then puts them back."""

    probe: Probe

    def run(self, function: Callable[..., Any], *arguments: Any) -> Any:
        with ExitStack() as afterwards:
            afterwards.callback(random.setstate, random.getstate())
            afterwards.callback(np.random.set_state, np.random.get_state())
            random.seed(0)
            np.random.seed(0)
            if torch := sys.modules.get("torch"):
                afterwards.callback(torch.set_rng_state, torch.get_rng_state())
                torch.default_generator.manual_seed(0)
            return self.probe.run(function, *arguments)
