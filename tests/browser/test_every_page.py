"""Follows every link from the first page, and checks that each kind of page can be used."""

from urllib.parse import urldefrag, urlsplit

from autograder.desk.local import desk_app
from autograder.web.app import serving
from tests.browser.access import faults_on_a_desk_and_a_phone
from tests.lti.support import open_school, post
from tests.support import WRONG_TOTAL, Work, configure, make_typed_lenient, slow

LONG_ID = "a-student-whose-id-has-no-end-" + "x" * 60
LINKS = "links => links.map(link => link.href)"


def crawl(page, frame, app, drain):
    """Open one page of each endpoint that links lead to. Return the endpoints, and the faults."""
    routes, origin = app.url_map.bind("127.0.0.1"), urlsplit(frame.url).netloc
    to_visit, seen, opened, faults = [frame.url], set(), set(), []
    for url in to_visit:
        endpoint = routes.match(urlsplit(url).path)[0]
        if endpoint in seen:
            continue
        seen.add(endpoint)
        answer = page.request.get(url)
        assert answer.ok, url
        if "text/html" not in answer.headers["content-type"]:
            continue
        drain()
        frame.goto(url)
        opened.add(endpoint)
        faults += faults_on_a_desk_and_a_phone(page, frame)
        links = frame.locator("a[href]").evaluate_all(LINKS)
        to_visit += [urldefrag(link).url for link in links if urlsplit(link).netloc == origin]
    return opened, faults


@slow
def test_the_desk(course, tiny, background, autograder, page):
    configure(course, 'c.Policy.deadlines = {"sums": "2020-01-15 12:00Z"}')
    (course / "roster.csv").write_text(f"id\n{LONG_ID}\nbo\ncy\nmissing\n")
    Work(tiny.assignment, total=WRONG_TOTAL, why="Skew " * 200).submit(course, LONG_ID)
    Work(tiny.assignment).submit(course, "bo")
    Work(tiny.assignment, blank=True).submit(course, "cy")
    autograder("grade", "sums")
    make_typed_lenient(course)
    background.drain()
    with serving(app := desk_app(background, "t"), "127.0.0.1", 0) as port:
        page.goto(f"http://127.0.0.1:{port}/?token=t")
        opened, faults = crawl(page, page.main_frame, app, background.drain)
    assert faults == []
    parts = {name.rpartition(".")[0] for name in opened}
    assert parts >= {f"term.{name}" for name in ("overview", "totals", "students", "rules")}
    assert parts >= {f"desk.{name}" for name in ("class", "student", "marking", "regrade")}
    assert len(opened) >= 16


@slow
def test_staff_and_a_student_in_the_frame_of_an_lms(tmp_path, graders, wrong, page):
    with open_school(tmp_path / "school", graders) as school:
        student = school.visit("student-1", school.new_link())
        student.feedback(student.upload(wrong))
        post(student, "requests", exercise="sums/total_check", why="Is 2*8 = 4*4 not right?")
        app = school.service.web_app()
        for user, fewest in [("student-1", 3), ("instructor", 14)]:
            page.goto(school.moodle.url)
            page.get_by_role("link", name=user, exact=True).last.click()
            page.frame_locator("iframe").locator("h1").wait_for()
            opened, faults = crawl(page, page.frames[1], app, school.drain)
            assert faults == [] and len(opened) >= fewest
