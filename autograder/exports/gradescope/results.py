"""A Result as Gradescope's results.json. All text is sent as plain text, never as HTML."""

from typing import Any

from autograder.result import Outcome, Pending, Result

PLAIN = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
UNFINISHED = (
    "The grader failed or ran out of time before it finished. That is not your fault. "
    "Please tell your instructor."
)
NOT_FINAL = (
    "This is not your final mark: `{}` has to be marked by a person, and shows only the points "
    "that are certain. Please tell your instructor."
)


def held_results(reason: str) -> dict[str, Any]:
    # Without a score, Gradescope calls the file malformed and shows the student nothing.
    output = f"This could not be marked, so the 0 here is not your mark.\n\n{reason}"
    return PLAIN | {"score": 0, "output": output, "extra_data": {"status": "held"}}


def gradescope_results(result: Result) -> dict[str, Any]:
    if result.held:
        return held_results(result.reason or "")
    waiting = [exercise for exercise in result.exercises if exercise.outcome == Outcome.WAITING]
    if any(exercise.pending == Pending.BROKEN_TEST for exercise in waiting):
        return held_results("One of the tests is broken. Please tell your instructor.")
    tests = [
        {
            "name": exercise.id,
            "number": str(number),
            "score": exercise.score,
            "max_score": exercise.max_score,
            "status": "passed" if exercise.outcome == Outcome.RIGHT else "failed",
            "output": exercise.message,
            "tags": [exercise.mistake] if exercise.mistake else [],
        }
        for number, exercise in enumerate(result.exercises, start=1)
    ]
    not_final = [NOT_FINAL.format(exercise.id) for exercise in waiting]
    output = "\n".join(not_final + result.repairs + result.notes)
    extra = {"status": "waiting" if waiting else "graded", "isolation": result.isolation}
    return PLAIN | {"score": result.earned, "output": output, "tests": tests, "extra_data": extra}
