"""A marker's visit to formgrader, on a course that `autograder grade` has graded."""

from autograder.course.settings import Course
from autograder.loading.source import load_assignment
from tests.support import Work, exported, mark_by_hand, slow

pytestmark = slow
COMMENT = "Good, but say <b>which way</b> the mean moves."


def markup(place):
    """Text that leaves a trace if a page takes it for HTML, Markdown or a formula."""
    return (
        f"{place}: </pre></textarea><script>window.ran='{place}'</script>"
        f"<img src=x class=planted onerror=window.ran='{place}'> $x^2$ \\(y\\) **bold** `code`"
    )


def work_full_of_markup(course):
    answer = f"An outlier drags it.\n\n{markup('answer')}"
    work = Work(load_assignment(Course.at(course), "sums"), why=answer)
    work["mean"]["source"] = f"def mean(numbers):\n    raise ValueError({markup('check')!r})"
    work.add(markup("markdown"), after="intro", kind="markdown")
    work.add(markup("raw"), after="setup", kind="raw")
    work.add(f"print({markup('print')!r})", after="total")
    shown = f"from IPython.display import HTML, display\ndisplay(HTML({markup('display')!r}))"
    work.add(shown, after="total")
    return work.add(f"raise ValueError({markup('error')!r})", after="typed")


def assert_inert(page):
    assert page.evaluate("window.ran") is None, page.url
    assert page.locator(".planted").count() == 0, page.url


def open_submission(page, address):
    page.goto(f"{address}/formgrader/gradebook")
    for link in "sums", "sums", "Submission #1":
        row = page.locator("tbody").get_by_role("link", name=link, exact=True)
        row.wait_for()
        assert_inert(page)
        page.goto(row.evaluate("link => link.href"))


def enter(page, field, text, api):
    with page.expect_response(lambda r: api in r.url and r.request.method == "PUT") as saved:
        field.fill(text)
        field.blur()
    assert saved.value.ok


def test_a_mark_given_in_formgrader_reaches_the_export_and_the_feedback(
    page, expect, jupyter, course, autograder
):
    work_full_of_markup(course).submit(course, "synthetic-01")
    autograder("grade", "sums")
    open_submission(page, jupyter(course))

    expect(page.locator("#total_check")).to_have_attribute("placeholder", "2")
    scheme = "Mark scheme Three points for naming the outlier's pull."
    expect(page.locator("blockquote")).to_have_text(scheme, use_inner_text=True)
    expect(page.get_by_text("An outlier drags it.")).to_be_visible()
    assert_inert(page)
    # MathJax leaves <pre> alone, so a formula there stays as it was typed.
    blocks = "\n".join(page.locator("pre").all_inner_texts())
    for place in "answer", "markdown", "raw", "print", "error", "check":
        assert markup(place) in blocks

    enter(page, page.locator("#why"), "2.5", "/api/grade/")
    enter(page, page.locator("#why-comment"), COMMENT, "/api/comment/")
    (row,) = exported(autograder).values()
    assert [float(row[name]) for name in ("why", "written_unmarked")] == [2.5, 0]

    autograder("grade", "sums", "--force")
    page.goto((course / "feedback/synthetic-01/sums/sums.html").as_uri())
    expect(page.get_by_text(COMMENT)).to_be_visible()
    expect(page.locator("body")).to_contain_text("6.5")
    assert_inert(page)


def test_resolve_makes_an_earlier_answers_mark_count(page, jupyter, course, autograder):
    assignment = load_assignment(Course.at(course), "sums")
    Work(assignment, why="An outlier.").submit(course, "synthetic-01")
    autograder("grade", "sums")
    mark_by_hand(course, "synthetic-01", 2)
    Work(assignment, why="An outlier pulls it.").submit(course, "synthetic-01")
    autograder("grade", "sums")
    assert exported(autograder)["synthetic-01"]["why"] == ""
    open_submission(page, jupyter(course))

    with page.expect_response(lambda response: response.request.method == "PUT"):
        page.get_by_role("button", name="Resolve").click()

    assert float(exported(autograder)["synthetic-01"]["why"]) == 2


def test_markup_in_a_students_id_stays_inert(page, jupyter, course, autograder, tmp_path):
    # formgrader's templates do not escape an id, so markup must never reach the gradebook.
    ids = [
        "<img src=x class=planted onerror=window.ran=1>",
        '";window.ran=2;"',
        "%22;window.ran=3;%22",
    ]
    for id in ids:
        Work(load_assignment(Course.at(course), "sums")).save(tmp_path / f"inbox/{id}.ipynb")
    autograder("grade", "sums", tmp_path / "inbox")
    formgrader = f"{jupyter(course)}/formgrader"
    lists = ["gradebook/sums/sums", "manage_submissions/sums", "manage_students"]
    waiting, seen, mishandled = [f"{formgrader}/{name}" for name in lists], set(), []
    while waiting:
        if (url := waiting.pop()) in seen:
            continue
        seen.add(url)
        page.goto(url, wait_until="networkidle")
        if page.evaluate("window.ran") or page.locator(".planted").count():
            mishandled.append(url)
        links = page.locator("tbody a").evaluate_all("links => links.map(link => link.href)")
        waiting += [link for link in links if link.startswith(formgrader) and "#" not in link]
    assert sum("/submissions/" in url for url in seen) >= len(ids)
    assert not mishandled, "\n".join(mishandled)
