"""Names the one cause of an error in a student's code, for the grader and the self-checks alike.

A false cause is worse than none. A rule therefore speaks only where the error, the failed
expression and the values of its variables establish the cause, and never offers a second one.
"""

import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

# Importing a module enters its rules.
from . import arrays, calls, modules, names, objects, syntax, tables  # noqa: F401
from .failure import RULES, Failure
from .variables import variables_in

LONGEST_CAUSE = 600


def cause_of(
    error: BaseException, is_own: Callable[[str], bool], notebook: Mapping[str, Any]
) -> str:
    """Give the cause in a sentence or two, or "" if none is certain.

    `is_own` tells by its file's name whether code is the student's, and `notebook` has their names.
    """
    failure = Failure(error, is_own, notebook)
    for pattern, rule in RULES:
        # A rule that meets code of another shape than it expects has found no cause.
        try:
            if match := re.search(pattern, failure.words, re.DOTALL):
                with warnings.catch_warnings(action="ignore"):
                    if cause := rule(failure, *match.groups()):
                        return cause if len(cause) <= LONGEST_CAUSE else ""
        except Exception:
            continue
    return ""


def values_at(
    error: BaseException, is_own: Callable[[str], bool], notebook: Mapping[str, Any]
) -> str:
    """Say what the variables of the failed expression held, for an error with no certain cause."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return variables_in(Failure(error, is_own, notebook))
    except Exception:  # advice must never take the place of the student's own error
        return ""
