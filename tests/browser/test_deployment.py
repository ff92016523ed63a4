"""The shipped Caddyfile and unit: an LMS and the service as two HTTPS sites on loopback."""

import configparser
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlencode

import pytest

from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.web.app import serving
from bench.visitor import answers, wait_until
from tests.support import ROOT, Work, configure, slow

DEPLOY = ROOT / "docs/deploy"
pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="caddy is not on PATH")
AROUND = """{{
    admin off
    local_certs
    skip_install_trust
    auto_https disable_redirects
    default_bind 127.0.0.1
    storage file_system {storage}
}}
import {shipped}
{lms} {{
    reverse_proxy 127.0.0.1:{lms_port}
}}
"""


@pytest.fixture
def sites(course, tmp_path, monkeypatch):
    """The stand-in, and all that the service printed."""
    port, lms_port = free_port(), free_port()
    tool = f"https://127.0.0.1:{free_port()}"
    lms = StandIn(f"https://localhost:{free_port()}", tool, "canvas")
    configure(course, f"c.Service.url = {tool!r}", f"c.Service.port = {port}")
    configure(course, "c.Service.allow_private_platforms = True")
    storage, log = tmp_path / "caddy", tmp_path / "printed.txt"
    (tmp_path / "Caddyfile").write_text(
        AROUND.format(storage=storage, shipped=DEPLOY / "Caddyfile", lms=lms.url, lms_port=lms_port)
    )
    (unit := configparser.ConfigParser()).read(DEPLOY / "autograder.service")
    program, *arguments = shlex.split(unit["Service"]["ExecStart"])
    private = {"XDG_CONFIG_HOME": str(storage), "XDG_DATA_HOME": str(storage)}
    environment = os.environ | private | {"GRADER_HOST": tool, "GRADER_PORT": str(port)}
    with ExitStack() as running, log.open("w") as output:

        def start(*command, **options):
            process = running.enter_context(subprocess.Popen(command, stdout=output, **options))
            running.callback(process.terminate)

        start("caddy", "run", cwd=tmp_path, env=environment)
        running.enter_context(serving(lms.app, "127.0.0.1", lms_port))
        wait_until((authority := storage / "pki/authorities/local/root.crt").exists)
        monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(authority))
        start(Path(sys.executable).with_name(Path(program).name), *arguments)
        wait_until(lambda: answers(f"{tool}/health") and answers(lms.url))
        wait_until(lambda: "Ctrl+C" in log.read_text())
        yield lms, log.read_text()


@slow
def test_register_pick_and_hand_in_inside_a_frame(sites, strict_page, expect, tiny, tmp_path):
    (lms, printed), page = sites, strict_page
    page.goto(lms.url)
    asked = {"openid_configuration": f"{lms.url}/configuration"}
    asked |= {"registration_token": lms.registration_token}
    invitation = re.search(r"https\S+/register/\S+", printed)[0]
    closing = page.evaluate(
        """src => new Promise(done => {
            addEventListener("message", event => done(event.data.subject));
            document.body.append(Object.assign(document.createElement("iframe"), {src}));
        })""",
        f"{invitation}?{urlencode(asked)}",
    )
    assert closing == "org.imsglobal.lti.close"
    ordinary_cookie = "document.cookie = 'a=1; SameSite=None; Secure', document.cookie"
    assert page.frames[1].evaluate(ordinary_cookie) == ""

    frame = page.frame_locator("iframe")
    page.goto(lms.url)
    page.get_by_role("link", name="Add an assignment").click()
    frame.get_by_role("button", name="Add sums").click()
    page.get_by_role("link", name="instructor", exact=True).click()
    expect(frame.get_by_text("The LMS was last asked")).to_be_visible()
    frame.get_by_role("button", name="Yes, send the marks").click()
    expect(frame.get_by_text("You said yes.")).to_be_visible()
    page.goto(lms.url)
    page.get_by_role("link", name="student-1").click()
    work = Work(tiny.assignment)
    frame.get_by_label("Your finished notebook").set_input_files(work.save(tmp_path / work.name))
    frame.get_by_role("button", name="Hand in").click()
    expect(frame.locator(".score")).to_have_text("7 of 10 so far")
    wait_until(lambda: lms.grades == {("1", "student-1"): 7})

    page.goto(lms.url)
    page.get_by_role("link", name="instructor", exact=True).click()
    expect(frame.get_by_role("row", name="student-1")).to_contain_text("In the LMS")
