"""A person visits the LTI service without a browser, in the deadline rush and in tests."""

import html
import re
import time
from typing import Any

import requests

from autograder.lti.demo.standin import StandIn

FIELD = re.compile(r'name="(\w+)"(?: type="hidden")? value="([^"]*)"')


def fields_of(page: str) -> dict[str, str]:
    return {name: html.unescape(value) for name, value in FIELD.findall(page)}


def wait_until(happened: Any, seconds: float = 120) -> None:
    deadline = time.monotonic() + seconds
    while not happened():
        if time.monotonic() > deadline:
            raise TimeoutError("it never happened")
        time.sleep(0.05)


def answers(url: str) -> bool:
    try:
        return requests.get(url, timeout=5).ok
    except requests.RequestException:
        return False


class Visitor(requests.Session):
    def __init__(self, lms: StandIn, user: str) -> None:
        super().__init__()
        self.lms, self.user = lms, user
        self.trust_env = False

    def signed_launch(self, link: str | None) -> dict[str, str]:
        """Return the form that the platform has the browser post to the tool."""
        start = self.get(f"{self.lms.url}/start", params={"user": self.user, "link": link})
        return fields_of(start.text)

    def land(self, form: dict[str, str]) -> requests.Response:
        self.page = self.post(f"{self.lms.tool_url}/launch", data=form)
        return self.page

    def launch(self, link: str | None) -> requests.Response:
        return self.land(self.signed_launch(link))

    def let_marks_replace_excusals(self, link: str) -> None:
        """Give the instructor's answer, without which Canvas is sent no first mark."""
        page = self.launch(link)
        form = fields_of(page.text) | {"unseen": "excusals", "may": "yes"}
        self.post(f"{page.url}overwrite", data=form).raise_for_status()

    def upload(self, content: bytes, name: str = "work.ipynb") -> requests.Response:
        files = {"notebook": (name, content)}
        return self.post(f"{self.page.url}uploads", data=fields_of(self.page.text), files=files)

    def feedback(self, uploaded: requests.Response) -> requests.Response:
        uploaded.raise_for_status()
        wait_until(lambda: not self.get(f"{uploaded.url}/status").json()["waiting"])
        return self.get(uploaded.url)
