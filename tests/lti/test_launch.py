"""No one gets in where they do not belong."""

import socket
import time
from dataclasses import replace

import jwt
import pytest
import requests

from autograder.course.settings import Course
from autograder.errors import CourseError
from autograder.lti.demo.standin import INSTITUTION
from autograder.lti.protocol import tool as protocol
from autograder.lti.protocol.claims import MEMBERSHIP
from autograder.lti.protocol.tool import AGS, CLAIM, Connector
from autograder.lti.service import Service
from autograder.lti.settings import Settings
from bench.visitor import Visitor, fields_of
from tests.support import Work, configure, needs_landlock, slow


def launch_with(school, changes, signer=None):
    visitor = Visitor(school.moodle, "ann")
    form = visitor.signed_launch(school.new_link())
    claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changes
    claims = {name: value for name, value in claims.items() if value is not None}
    return visitor.land(form | {"id_token": (signer or school.moodle.sign)(claims)})


@pytest.mark.parametrize(
    "changes",
    [
        {"exp": 1_000_000},
        {"exp": None},
        {"iat": 4_000_000_000},
        {"aud": "another-tool"},
        {"aud": ["tool", "another-tool"]},
        {"aud": ["tool", "another-tool"], "azp": "another-tool"},
        {"iss": "https://elsewhere.example"},
        {"nonce": "made-up"},
        {"sub": None},
        {f"{CLAIM}deployment_id": "2"},
        {f"{CLAIM}version": "1.1"},
        {f"{CLAIM}resource_link": "text"},
    ],
)
def test_a_bad_launch_is_refused(school, changes):
    assert launch_with(school, changes).status_code == 401


def test_a_forged_launch_is_refused(school):
    header = {"kid": school.moodle.key_id}
    other_key = school.canvas.key
    for key, algorithm in [(other_key, "RS256"), (None, "none"), ("s" * 32, "HS256")]:
        forged = launch_with(school, {}, lambda claims: jwt.encode(claims, key, algorithm, header))  # noqa: B023
        assert forged.status_code == 401


def test_a_clock_a_little_off_and_a_list_of_audiences_are_fine(school):
    now = int(time.time())
    for changes in ({"iat": now + 30}, {"exp": now - 10}, {"aud": ["x", "tool"], "azp": "tool"}):
        assert launch_with(school, changes).status_code == 200


def test_a_launch_works_once_and_only_in_its_own_browser(school):
    link, ann, thief = school.new_link(), *(Visitor(school.moodle, n) for n in ("ann", "thief"))
    form = ann.signed_launch(link)
    assert thief.land(form | {"state": thief.signed_launch(link)["state"]}).status_code == 401
    assert ann.land(form).status_code == 200
    assert "used before" in ann.land(form).text


def test_only_membership_of_this_course_gives_a_role(school):
    assert "Hand in" in school.visit("ann", school.new_link(school.canvas), school.canvas).page.text
    assistant = [f"{MEMBERSHIP}/Instructor#TeachingAssistant"]
    assert "Submissions" in launch_with(school, {f"{CLAIM}roles": assistant}).text
    for role in (f"{INSTITUTION}#Instructor", f"{MEMBERSHIP}#Mentor"):
        assert launch_with(school, {f"{CLAIM}roles": [role]}).status_code == 403


def test_each_sees_only_their_own(school, tiny):
    link, elsewhere = school.new_link(), school.new_link()
    ann = school.visit("ann", link)
    url = ann.feedback(ann.upload(Work(tiny.assignment).content)).url
    upload = url[url.index("uploads/") :]
    namesake = school.visit("ann", school.new_link(school.canvas), school.canvas)
    outsiders = [school.visit("bo", link), school.visit("instructor-2", elsewhere), namesake]
    for outsider in outsiders:
        assert outsider.get(url).status_code in (403, 404)
        assert outsider.get(outsider.page.url + upload).status_code == 404
        assert "uploads/" not in outsider.get(outsider.page.url).text
    assert requests.get(url, timeout=5).status_code == 403
    assert school.visit("instructor", link).get(url).status_code == 200
    assert ann.post(f"{ann.page.url}retry", data=fields_of(ann.page.text)).status_code == 403
    ann.user = "bo"  # the next person at the same computer
    ann.launch(elsewhere)
    assert ann.get(url).status_code == 403


def test_forms_need_their_token_and_uploads_have_limits(school):
    ann = school.visit("ann", school.new_link())
    assert ann.post(f"{ann.page.url}uploads", files={"notebook": ("a", b"{}")}).status_code == 400
    too_large = ann.upload(b"x" * 1_500_000)
    assert too_large.status_code == 413 and "limit of 1 MB" in too_large.text
    for number in range(5):
        ann.feedback(ann.upload(b"%PDF" + bytes(number + 1)))
    assert ann.upload(b"%PDF").status_code == 429


@needs_landlock
def test_students_text_stays_text_and_their_code_cannot_read_the_service(school, tiny):
    link, folder = school.new_link(), school.service.keys.public_path.parent
    ann = school.visit("<i>ann</i>", link)
    work = Work(tiny.assignment, total="def total(x): raise ValueError('<i>error</i>')")
    for file in ("private.pem", "state.db"):
        work.add(f"open({str(folder / file)!r}, 'rb')")
    page = ann.feedback(ann.upload(work.content, "<i>file.ipynb"))
    assert page.text.count("PermissionError") == 2 and "&lt;i&gt;error" in page.text
    assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
    for text in (page.text, ann.get(ann.page.url).text, school.visit("instructor", link).page.text):
        assert "<i>" not in text


def test_deep_linking_makes_the_column_and_is_for_instructors(school):
    assert Visitor(school.moodle, "ann").launch(None).status_code == 403
    instructor = school.visit("instructor", None)
    reply = instructor.post(f"{school.moodle.tool_url}/pick", data=fields_of(instructor.page.text))
    instructor.post(f"{school.moodle.url}/picked", data=fields_of(reply.text))
    link, column = list(school.moodle.columns.items())[-1]
    assert (column["label"], column["scoreMaximum"]) == ("Sums", 10)
    assert "Download sums.zip" in school.visit("ann", link).page.text


def test_a_link_that_names_no_assignment_waits_for_the_instructor(school):
    link = school.new_link(assignment=None)
    assert Visitor(school.moodle, "ann").launch(link).status_code == 409
    instructor = school.visit("instructor", link)
    instructor.post(f"{instructor.page.url}assignment", data=fields_of(instructor.page.text))
    assert "Download sums.zip" in school.visit("ann", link).page.text


def test_tokens_are_kept_per_issuer_and_client_id(school, monkeypatch):
    tool, lms, scope = school.service.tool, school.canvas, [f"{AGS}scope/score"]
    monkeypatch.setattr(tool, "settings", replace(tool.settings, allow_private_platforms=True))
    first = Connector(tool, lms.platform).get_access_token(scope)
    assert Connector(tool, lms.platform).get_access_token(scope) == first
    registered, lms.platform = lms.platform, replace(lms.platform, client_id="another-school")
    try:
        assert Connector(tool, lms.platform).get_access_token(scope) != first
    finally:
        lms.platform = registered


def test_a_silent_platform_is_given_up_on(monkeypatch):
    monkeypatch.setattr(protocol, "TIMEOUT", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(requests.Timeout):
        protocol.Http().get(f"http://127.0.0.1:{silent.getsockname()[1]}/jwks")


@slow
def test_it_refuses_to_start_without_full_confinement(course, autograder, monkeypatch):
    monkeypatch.setenv("AUTOGRADER_WITHOUT", "landlock")
    assert "only with full confinement" in autograder("serve", expect=2).err


def test_one_service_to_a_course(school):
    with pytest.raises(CourseError, match="already running"):
        Service(school.service.course(), school.service.settings)


def test_a_platform_takes_one_short_entry(course):
    moodle = {
        "lms": "moodle",
        "issuer": "https://m.example",
        "client_id": "a",
        "deployment_ids": [1],
    }
    configure(course, f"c.Service.platforms = [{moodle}]")
    (platform,) = Settings.of(Course.at(course)).platforms
    assert platform.token_url == "https://m.example/mod/lti/token.php"
    for line, cause in [
        ("c.Service.platforms = [{'lms': 'canvas'}]", "lacks `client_id`"),
        (f"c.Service.platforms = [{moodle | {'isuer': 'a'}}]", "Did you mean issuer"),
        (f"c.Service.platforms = [{moodle | {'token_audience': 7}}]", "must be an address, not 7"),
        (f"c.Service.platforms = [{moodle | {'lms': ['moodle']}}]", "Did you mean moodle"),
        (f"c.Service.platforms = [{moodle}, 3]", r"platforms\[1\] must be a dict"),
        ("c.Service.url = 'http://grader.example'", "must start with https"),
    ]:
        configure(course, line)
        with pytest.raises(CourseError, match=cause):
            Settings.of(Course.at(course))
