"""A Result as Gradescope's results.json. All text is sent as plain text, never as HTML."""

from typing import Any

from autograder.ladder.drawing import as_text
from autograder.result import ExerciseResult, Outcome, Pending, Result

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
            "output": _output(exercise),
            "tags": [exercise.mistake] if exercise.mistake else [],
        }
        for number, exercise in enumerate(result.exercises, start=1)
    ]
    not_final = [NOT_FINAL.format(exercise.id) for exercise in waiting]
    output = "\n".join(not_final + result.repairs + result.notes)
    extra = {"status": "waiting" if waiting else "graded", "isolation": result.isolation}
    results = {"score": result.earned, "output": output, "tests": tests, "extra_data": extra}
    if columns := _leaderboard(result):
        results["leaderboard"] = columns
    return PLAIN | results


def _output(exercise: ExerciseResult) -> str:
    """Gradescope keeps what it is sent at hand-in, so it never gets a sealed score."""
    ladders = [as_text(part.ladder) for part in exercise.parts if part.ladder]
    return "\n\n".join([exercise.message, *ladders])


def _leaderboard(result: Result) -> list[dict[str, Any]]:
    """Return a column for each challenge. Gradescope puts the highest first unless it is told."""
    columns = []
    for exercise in result.exercises:
        for part in exercise.parts:
            if part.ladder and part.ladder.practice:
                name = f"{part.name}: {part.ladder.metric} on the practice rows"
                order = {} if part.ladder.higher_is_better else {"order": "asc"}
                columns.append({"name": name, "value": part.ladder.practice.value, **order})
    return columns
