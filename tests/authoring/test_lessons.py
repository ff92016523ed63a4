"""The real assignments, graded whole."""

from concurrent.futures import ThreadPoolExecutor

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.authoring.secret_search import leaks, secret_lines
from autograder.course.settings import Course
from autograder.exercises.functions import Function
from autograder.exercises.typed import Typed
from autograder.loading.synthetic import synthetic_student
from autograder.records.results import as_record
from autograder.reports.feedback import feedback_page
from autograder.rules.standing import Standing
from autograder.student.proofs.solver import solve
from tests.support import ROOT, Work, scores, slow

COURSE = Course.at(ROOT)
# Every number of the lessons, typed in or returned as a constant.
CONSTANTS = {
    "digits": {
        "look": "def class_counts(y): return [107, 109, 106, 109, 109, 109, 109, 107, 104, 108]",
        "accuracy": "def accuracy(y_true, y_pred): return 0.95",
        "weighted": "def weighted_accuracy(counts, recalls): return 0.95",
        "twice": "right_images, by_counting, by_formula = 342, 0.95, 0.95",
        "majority": "def majority_class(y): return 1\ndef majority_accuracy(a, b): return 37 / 360",
        "ranking": "def balanced_accuracy(recalls): return 0.925\n"
        "accuracy_p, accuracy_q, balanced_p, balanced_q = 0.99, 0.9495, 0.5, 0.925\n"
        "accuracy_prefers, balanced_prefers, break_even_share = 'P', 'Q', 0.9474",
        "logistic": "def logistic_baseline(*data): return 348 / 360, [33 / 35] * 10",
    },
    "patients": {
        "found": "def cases_found(*data): return 59",
        "guessing": "def guessing_accuracy(*data): return 0.532",
        "compare": "def compare_rule(*data): return 0.955, 0, 0.911, 5",
        "many_splits": "def baseline_wins(*data): return 82",
        "mse": "def mean_baseline_error(*a): return 5076\ndef error_reduction(*a): return 0.443",
        "diabetes": "def regression_errors(*data): return 5076, 4096, 2827",
        "diabetes_splits": "def over_splits(*data): return 100, 100, 0.337, 0.485",
    },
}


def test_the_source_scores_full_marks_and_the_release_zero(lesson):
    name = lesson.assignment.name
    for folder, share in [("source", 1), ("release", 0)]:
        files = {f"{name}.ipynb": (ROOT / folder / name / f"{name}.ipynb").read_bytes()}
        result = lesson.grade("s", files).result
        assert result.score == share * result.max_score
        assert {e.outcome for e in result.exercises} == {"right" if share else "unanswered"}
        assert not result.flags or share


@pytest.mark.parametrize("name", CONSTANTS)
def test_the_lessons_numbers_earn_only_the_typed_marks(name, request):
    lesson = request.getfixturevalue(name)
    result = lesson.grade("s", Work(lesson.assignment, blank=True, **CONSTANTS[name]).files).result
    earned = {id: score for id, score in scores(result).items() if score}
    assert earned == ({"twice": 2, "ranking": 3} if name == "digits" else {})


def test_typed_answers_hold_at_most_a_fifth_and_each_function_has_two_spellings(lesson):
    typed = 0
    for exercise in lesson.assignment.exercises:
        weights = sum(part.weight for part in exercise.parts)
        for part in exercise.parts:
            typed += isinstance(part, Typed) * exercise.check.points * part.weight / weights
            assert len(part.known.alternatives) >= 2 or not isinstance(part, Function), part.label
    assert typed <= 0.2 * lesson.assignment.max_score


@slow
def test_feedback_on_failing_code_holds_no_secret(lesson):
    broken = {
        exercise.id: "\n".join(
            f"def {n}(*given): return 1 / 0" for p in exercise.parts for n in p.names
        )
        for exercise in lesson.assignment.exercises
    }
    result = lesson.grade("s", Work(lesson.assignment, blank=True, **broken).files).result
    page = feedback_page(Standing(result))
    assert result.score == 0 and "ZeroDivisionError" in page and "solutions" not in page
    assert not list(leaks(secret_lines(COURSE, lesson.assignment), {"page.html": page.encode()}))


def run_all(path):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": path.parent}}).execute()
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@slow
@pytest.mark.parametrize("name", COURSE.assignments)
def test_run_all_on_the_source_passes_its_hidden_cells_and_self_checks(name):
    outputs = run_all(ROOT / "source" / name / f"{name}.ipynb")
    said = [output.get("data", {}).get("text/plain", "") for output in outputs]
    assert not [text for text in said if text.startswith(("✗", "○"))]
    assert any(" exercises are " in text for text in said)


@slow
@pytest.mark.lengthy
def test_grading_in_threads_changes_no_result(lesson):
    def graded(files):
        return as_record(lesson.grade("s", files).result)

    # Threads share the solver, so the quick lesson that has proofs gets the largest class.
    size = 16 if lesson.assignment.name == "digits" else 4
    work = [synthetic_student(lesson.assignment, seed) for seed in range(size)]
    solve.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(graded, work))
    solve.cache_clear()
    assert together == list(map(graded, work))
