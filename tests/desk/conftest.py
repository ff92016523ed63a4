import io

import pytest

from autograder.desk.local import desk_app
from bench.visitor import fields_of


def address_of(path):
    """A path of the term starts with a slash. Any other is of the assignment `sums`."""
    return path if path.startswith("/") else f"/assignments/sums/{path}"


class Marker:
    """A person at the desk of the tiny course, without a browser."""

    def __init__(self, app, background, name):
        self.client, self.background = app.test_client(), background
        self.client.get("/?token=t")
        with self.client.session_transaction() as session:
            session["name"] = name
        self.token = fields_of(self.get("class").text)["csrf_token"]

    def get(self, path, expect=200, **query):
        page = self.client.get(address_of(path), query_string=query or None)
        assert page.status_code == expect, page.text.partition("<main")[2]
        return page

    def text(self, path, **query):
        return " ".join(self.get(path, **query).text.split())

    def post(self, path, expect=200, **form):
        form |= {"csrf_token": self.token}
        page = self.client.post(address_of(path), data=form, follow_redirects=True)
        assert page.status_code == expect, page.text.partition("<main")[2]
        self.background.drain()
        return " ".join(page.text.split())

    def drop(self, **work):
        files = [(io.BytesIO(each.content), f"{student}.ipynb") for student, each in work.items()]
        return self.post("download", work=files)

    def change_mark(self, student, cell, score, expect=200, **more):
        seen = fields_of(self.text("student", student=student))["seen"]
        form = {"exercise": f"sums/{cell}", "why": "A second look.", "seen": seen} | more
        form |= {"student": student, "score": score, "form": f"mark-sums%2F{cell}"}
        return self.post("student/mark", expect, **form)


@pytest.fixture
def marker(background):
    """Call it with a name, to get someone who is signed in."""
    app = desk_app(background, "t")
    return lambda name: Marker(app, background, name)


@pytest.fixture
def desk(marker):
    return marker("first marker")
