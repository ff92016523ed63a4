"""An LMS joins with one link. Every platform here is a mock on loopback."""

import re
import socket
import threading
import time
from dataclasses import replace
from types import SimpleNamespace

import flask
import pytest
import requests

from autograder.course.settings import Course
from autograder.lms_state.state import LmsState
from autograder.lti.demo.school import free_port
from autograder.lti.demo.standin import StandIn
from autograder.lti.protocol.claims import CUSTOM
from autograder.lti.protocol.column import SCORE
from autograder.lti.protocol.tool import Connector, Http, NotAllowed, Tool
from autograder.lti.settings import Settings
from autograder.web.app import serving
from bench.visitor import Visitor
from tests.support import configure


@pytest.fixture
def lms(school, monkeypatch):
    """A platform that the service does not know. `asked` lists the paths that it was asked for."""
    service = school.service
    for owner in (service, service.tool):
        monkeypatch.setattr(
            owner, "settings", replace(owner.settings, allow_private_platforms=True)
        )
    lms = StandIn(f"http://127.0.0.1:{(port := free_port())}", service.settings.url)
    lms.asked = []
    lms.app.before_request(lambda: lms.asked.append(flask.request.path))
    with serving(lms.app, "127.0.0.1", port):
        yield lms


@pytest.fixture
def invitation(school):
    return re.search(r"http\S+/register/\S+", school.service.instructions())[0]


def register(lms, invitation, **changes):
    asked = {"openid_configuration": f"{lms.url}/configuration"}
    asked |= {"registration_token": lms.registration_token}
    return requests.get(invitation, asked | changes, timeout=30)


def test_one_link_registers_once_with_no_restart(school, lms, invitation, right):
    link = lms.add_link("sums", 10)
    assert Visitor(lms, "ann").get(f"{lms.url}/start?user=ann&link={link}").status_code == 400
    assert "still good" in requests.get(invitation, timeout=30).text  # as a mail scanner would
    assert "answered 401" in register(lms, invitation, registration_token="wrong").text
    assert "is registered" in register(lms, invitation).text
    assert "has been used" in register(lms, invitation).text

    school.visit("ann", link, lms).upload(right)
    school.arrives(lms, link, "ann", 7)
    assert lms.custom == CUSTOM and "Hand in" in school.visit("bo", school.new_link()).page.text
    service = school.service
    restarted = Tool(Settings(), service.keys, LmsState(service.course().folder("service")))
    platform = restarted.platform(lms.url, lms.platform.client_id)
    with pytest.raises(NotAllowed):  # the setting that allowed a private address is gone
        Connector(restarted, platform).get_access_token([SCORE])


def test_an_invitation_expires_and_cannot_be_guessed(lms, invitation, monkeypatch):
    assert register(lms, invitation[:-1]).status_code == 403
    later = SimpleNamespace(time=lambda: time.time() + 8 * 86400)
    monkeypatch.setattr("autograder.lms_state.single_use.time", later)
    assert "has expired" in register(lms, invitation).text and not lms.asked


@pytest.mark.parametrize("name", ["issuer", "registration_endpoint", "token_endpoint", "jwks_uri"])
def test_every_address_is_on_the_issuers_own_host(lms, invitation, name):
    honest = lms.configuration()
    elsewhere = honest | {name: honest[name].replace("127.0.0.1", "localhost")}
    lms.app.view_functions["configuration"] = lambda: elsewhere
    assert "on another host" in register(lms, invitation).text
    assert lms.asked == ["/configuration"]


@pytest.mark.parametrize(
    "reply", ["<html>", "[]", "{}", '{"issuer": 1}', " " * 2**21 + "{}"], ids=len
)
def test_a_reply_that_is_no_configuration_is_named(lms, invitation, reply):
    lms.app.view_functions["configuration"] = lambda: reply
    refused = register(lms, invitation)
    assert refused.status_code == 400 and "was not registered" in refused.text


def test_a_redirect_is_not_followed(lms, invitation):
    lms.app.view_functions["configuration"] = lambda: flask.redirect("/jwks")
    assert "redirect" in register(lms, invitation).text and lms.asked == ["/configuration"]


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_private_address_needs_the_setting(school, lms, invitation, monkeypatch, scheme):
    strict = replace(school.service.settings, allow_private_platforms=False)
    monkeypatch.setattr(school.service, "settings", strict)
    address = f"{lms.url}/configuration".replace("http://127.0.0.1", f"{scheme}://localhost")
    refused = register(lms, invitation, openid_configuration=address)
    assert "allow_private_platforms" in refused.text and not lms.asked


def test_a_silent_private_host_is_never_connected_to():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        with pytest.raises(NotAllowed):
            Http(public_only=True).get(f"https://127.0.0.1:{listener.getsockname()[1]}/")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_canvas_json_the_manual_values_and_health(school):
    url = school.service.settings.url
    key = requests.get(f"{url}/canvas.json", timeout=30).json()
    assert requests.get(key["public_jwk_url"], timeout=30).json()["keys"]
    assert (key["oidc_initiation_url"], key["custom_fields"]) == (f"{url}/login", CUSTOM)
    assert f"Initiate login URL: {url}/login" in school.service.instructions()
    assert requests.get(f"{url}/health", timeout=30).json()["status"] == "ok"


def test_health_fails_when_a_worker_has_stopped(school, monkeypatch):
    monkeypatch.setattr(school.service.background, "threads", [threading.Thread()])
    assert requests.get(f"{school.service.settings.url}/health", timeout=30).status_code == 503


def test_another_invitation_is_printed_while_the_service_runs(school, lms, autograder, monkeypatch):
    monkeypatch.chdir(school.root)
    printed = autograder("serve", "--invite", "--port", school.service.settings.port).out
    assert "is registered" in register(lms, printed.split()[-1]).text


def test_brightspace_has_its_own_token_audience(school, lms, course):
    entry = {"lms": "brightspace", "issuer": lms.url, "client_id": "tool", "deployment_ids": [1]}
    configure(course, f"c.Service.platforms = [{entry | {'token_url': lms.platform.token_url}}]")
    (platform,) = Settings.of(Course.at(course)).platforms
    lms.platform = replace(lms.platform, token_audience="https://api.brightspace.com/auth/token")
    assert Connector(school.service.tool, platform).get_access_token([SCORE]) in lms.tokens


def test_a_canvas_that_takes_only_its_token_url_as_the_audience(school, lms, invitation):
    lms.quirks, tool = "canvas", school.service.tool
    assert "is registered" in register(lms, invitation).text
    platform = tool.platform(lms.url, lms.platform.client_id)
    assert platform.token_audience not in ("", platform.token_url)
    assert Connector(tool, platform).get_access_token([SCORE]) in lms.tokens
