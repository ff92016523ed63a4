"""The class report as a file, with no server behind it."""

from tests.support import WRONG_TOTAL, Work, slow


@slow
def test_the_file_follows_dark_mode_and_sorts(course, tiny, autograder, page, expect):
    for student, answers in {"ann": {}, "bo": {"total": WRONG_TOTAL}, "cy": {"mean": ""}}.items():
        Work(tiny.assignment, **answers).submit(course, student)
    autograder("grade", "sums")
    autograder("report", "sums")
    page.emulate_media(color_scheme="dark")
    page.goto((course / "reports/sums.html").as_uri())
    expect(page.locator("body")).to_have_css("background-color", "rgb(33, 37, 41)")
    students = page.get_by_role("region", name="The students").get_by_role("link")
    for order in (["cy", "bo", "ann"], ["ann", "bo", "cy"]):
        page.get_by_role("button", name="Checked points").press("Enter")
        assert students.all_inner_texts() == order
