"""Students' ids, from a hand-in to the grade file."""

from tests.support import WRONG_TOTAL, Work, exported

ROSTER = "id,first_name,last_name,email\n007,José,O'Neil,j@example.edu\nANN,Ann,,\n"


def test_odd_ids_are_graded_and_exported_exactly_and_formulas_stay_text(course, tiny, autograder):
    ids = ["ann[1]", "AD\\ann", "a+b@x.edu", "José", "007", "o'neil", "a*", "=1+2", "[red]x"]
    for id in ids:
        Work(tiny.assignment).submit(course, id)
    assert "[red]x" in autograder("grade", "sums").out
    rows = exported(autograder)
    assert {id: row["score"] for id, row in rows.items()} == {
        id.replace("=", "'="): "7.0" for id in ids
    }


def test_one_student_in_two_spellings(course, tiny, autograder):
    (course / "roster.csv").write_text(ROSTER)
    Work(tiny.assignment).submit(course, "ann")
    Work(tiny.assignment).submit(course, "bo")
    Work(tiny.assignment, total=WRONG_TOTAL).submit(course, "BO")
    results = autograder("grade", "sums", "--json", expect=1).results
    assert "both BO and bo" in results["BO"]["reason"]
    rows = exported(autograder)
    assert {id: (row["status"], row["score"], row["first_name"]) for id, row in rows.items()} == {
        "007": ("not submitted", "", "José"),
        "ANN": ("graded", "7.0", "Ann"),
        "BO": ("held", "", ""),
    }
