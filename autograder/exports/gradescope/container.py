"""Grades the one submission in Gradescope's container. What it prints is seen by staff only."""

import json
import sys
from pathlib import Path

from autograder.course.files import write_whole
from autograder.course.settings import Course
from autograder.errors import NotConfined
from autograder.grading.jobs import Job, judge
from autograder.grading.startup import open_grader
from autograder.intake.finding import HandIn, files_in
from autograder.records.attempt_files import attempt_from
from autograder.rules.student_ids import own_keys
from autograder.sandbox.probe import probe

from .results import gradescope_results


def main(base: Path, rehearse: bool) -> None:
    course = Course.at(base / "source" / "course")
    with open_grader(course, course.assignments[0]) as grader:
        confinement = probe(grader.sandbox, course.root)
        print(f"Guards in force: {', '.join(confinement.guards)}")
        if confinement.fault:
            raise NotConfined(f"No student's code was run. {confinement.fault}")
        grader.sandbox.refusal = None
        if rehearse:
            return
        hand_in = HandIn("student", files_in(base / "submission"))
        keys = own_keys_in(base / "submission_metadata.json")
        job = Job(hand_in.student, attempt_from(hand_in, course.limits), keys)
        result = judge(grader, job).result
    for flag in result.flags:
        print(f"Flag: {flag}")
    for exercise in result.exercises:
        if exercise.pending:
            print(f"Waiting: `{exercise.id}` has no final mark ({exercise.pending}).")
    write_whole(base / "results" / "results.json", json.dumps(gradescope_results(result)))


def own_keys_in(metadata: Path) -> tuple[str, ...]:
    """Read who handed in. A user's `id` is Gradescope's own number, which no student types."""
    users = json.loads(metadata.read_bytes()).get("users") or [] if metadata.exists() else []
    ids = [str(user["sid"]) for user in users if user.get("sid")]
    return own_keys(ids, [user.get("email") for user in users])


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--rehearse" in sys.argv)
