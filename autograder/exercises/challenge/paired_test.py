"""Decide whether a model's lead over a baseline is more than luck, by a paired bootstrap."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from autograder.student.predictions import RESAMPLES, Scoring

# Luck gives a lead of so many standard errors once in 30,000 tries. A student who hands in 200
# models that are no better than a baseline then has less than one chance in 100 of clearing it.
STANDARD_ERRORS = 4
ROUNDING = 1e-9


@dataclass(eq=False)
class Scored:
    """This holds one model's predictions for some rows, and their scores."""

    scoring: Scoring
    y: np.ndarray
    predictions: np.ndarray
    resamples: int = RESAMPLES

    @cached_property
    def value(self) -> float:
        return self.scoring.of(self.y, self.predictions)

    @cached_property
    def resampled(self) -> np.ndarray:
        return self.scoring.resampled(self.y, self.predictions, self.resamples)

    def clears(self, baseline: "Scored") -> bool:
        lead = self.scoring.lead(self.value, baseline.value)
        if not lead > ROUNDING * abs(baseline.value):
            return False
        leads = self.resampled - baseline.resampled
        leads = leads[np.isfinite(leads)]
        return len(leads) > 1 and bool(lead > STANDARD_ERRORS * leads.std(ddof=1))
