import pytest

from autograder.reports.wording import in_words
from autograder.rules.notices import Flag
from autograder.rules.shared_keys import KeyFlags
from autograder.rules.student_ids import Student
from tests.rules.support import kinds

ROSTER = {
    "ann": Student("ann", email="Quill@example.edu", lms_user_id="4021"),
    "bo": Student("bo"),
}


@pytest.mark.parametrize(
    ("student", "key", "is_foreign"),
    [
        *(("ann", key, False) for key in ("ann", "quill@example.edu", "quill", "4021")),
        ("ann", "bo", True),
        ("ann", "someone@example.edu", True),
        ("bo", "someone@example.edu", False),
        ("bo", "quill", True),
        ("unlisted", "unlisted@example.edu", False),
        ("unlisted", "4021", True),
    ],
)
def test_a_key_is_foreign_only_if_the_roster_shows_it(student, key, is_foreign):
    flags = KeyFlags({student: [key]}, ROSTER).of(student)
    assert kinds(flags) == ([Flag.FOREIGN_KEY] if is_foreign else [])


def test_a_shared_key_is_flagged_for_all_who_used_it_and_names_a_few():
    flags = KeyFlags({f"s{n}": ["k"] for n in range(9)} | {"alone": ["own"]}, {})
    said = {student: list(map(in_words, flags.of(student))) for student in ("s0", "s8", "alone")}
    assert said == {
        "s0": ["A classmate used the same key, `k`: s1; s2; s3; s4."],
        "s8": ["A classmate used the same key, `k`: s0; s1; s2; s3; s4."],
        "alone": [],
    }


def test_the_key_of_a_former_id_is_still_the_students_own():
    keys, roster = {"ann": ["old"]}, {"ann": Student("ann", email="ann@example.edu")}
    assert KeyFlags(keys, roster).of("ann")
    assert not KeyFlags(keys, roster, {"ann": ["old"]}).of("ann")
