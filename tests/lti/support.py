import pytest

from bench.visitor import fields_of, wait_until


def arrives(lms, link, user, score):
    wait_until(lambda: lms.grades.get((link, user)) == pytest.approx(score), 60)


def text_at(visitor, path=""):
    return " ".join(visitor.get(visitor.page.url + path).text.split())


def post(visitor, path, files=None, **form):
    form["csrf_token"] = fields_of(visitor.page.text)["csrf_token"]
    return visitor.post(visitor.page.url + path, data=form, files=files)


def id_of(school, user):
    return school.service.state.row("SELECT id FROM student WHERE sub = ?", user)[0]
