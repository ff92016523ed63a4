"""Learn from the source notebook which plain tests are broken, and which twins are sound."""

import re
from collections.abc import Mapping

from autograder.exercises.assignment import Exercise
from autograder.intake.align import lines_of
from autograder.result import Outcome
from autograder.sandbox.outcomes import Raised, Stopped

from .plain_verdicts import Tried, open_verdict

PLACEHOLDER = re.compile(
    r"#.*|pass|\.\.\.|return( None)?|raise NotImplementedError.*|\w+ = (None|\.\.\.)"
)
# No answer would mend these, so they break a test even where the source has no model answer.
OF_THE_LIBRARIES = re.compile(
    r"ModuleNotFoundError|ImportError|SyntaxError|AttributeError: module '"
)
CONFINED = ("PermissionError", "FileNotFoundError", "URLError", "ConnectionError", "gaierror")
ONLY_ITS_FOLDER = (
    "Notebooks run with no network, and can read only the assignment's own folder and the "
    "installed libraries. Copy any data into that folder."
)


class ModelRuns:
    """This records what each plain test did with the instructor's own answers."""

    def __init__(self, tried: Mapping[Exercise, Tried]) -> None:
        self.is_known = bool(tried)
        self.values = {exercise: each.ran.value for exercise, each in tried.items()}
        verdicts = {
            exercise: open_verdict(exercise, each.ran, each.ran.value)
            for exercise, each in tried.items()
        }
        has_answers = any(verdict.share for verdict in verdicts.values())
        # Only a twin that ran to its end with the model answer is known to be sound.
        self.twins = {e: each.twin for e, each in tried.items() if each.twin.has_finished}
        # These quote hidden tests, so they are for the instructor alone.
        self.failures = {
            exercise: "\n".join([verdict.message, *_limits_met(tried[exercise])])
            for exercise, verdict in verdicts.items()
        }
        self.stale = {
            exercise
            for exercise, verdict in verdicts.items()
            if _is_stale(exercise, verdict.outcome, tried[exercise], has_answers)
        }


def _is_stale(exercise: Exercise, outcome: Outcome, tried: Tried, has_answers: bool) -> bool:
    """A course may leave out its model answers. Then a test is expected to fail on the source."""
    if outcome == Outcome.WRONG:
        return _has_model(exercise) and (has_answers or bool(_limits_met(tried)))
    if outcome not in (Outcome.ERROR, Outcome.TIMEOUT):
        return False
    if exercise.answer is None or _has_model(exercise):
        return True
    is_of_the_libraries = OF_THE_LIBRARIES.match(str(tried.ran.errors[0]))
    return bool(is_of_the_libraries or _limits_met(tried, Stopped))


def _has_model(exercise: Exercise) -> bool:
    if exercise.answer is None:
        return False
    hidden = set(lines_of(exercise.answer.model)) - set(lines_of(exercise.answer.text))
    return not all(map(PLACEHOLDER.fullmatch, hidden))


def _limits_met(tried: Tried, kind: type[Exception] = Exception) -> list[str]:
    errors = [
        error for error in (*tried.errors_above, *tried.ran.errors) if isinstance(error, kind)
    ]
    return list(dict.fromkeys(filter(None, map(_advice_on, errors))))


def _advice_on(error: Exception) -> str:
    """Name the limit of ours that caused the error, and what lifts it. Return "" for any other."""
    if isinstance(error, Stopped) and error.setting:
        return f"A cell met a limit. {error} Raise `c.Limits.{error.setting}` in the config."
    if isinstance(error, Raised) and error.kind in CONFINED:
        return f"A cell stopped with {error.kind}: {error.message}. {ONLY_ITS_FOLDER}"
    return ""
