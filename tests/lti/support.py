import pytest

from bench.visitor import fields_of, wait_until


def arrives(lms, link, user, score):
    wait_until(lambda: lms.grades.get((link, user)) == pytest.approx(score), 60)


def text_at(visitor, path=""):
    return " ".join(visitor.get(visitor.page.url + path).text.split())


def post(visitor, path, files=None, **form):
    form["csrf_token"] = fields_of(visitor.page.text)["csrf_token"]
    return visitor.post(visitor.page.url + path, data=form, files=files)


def ids_of(school, user):
    """Return the user's id in each LMS course, in the order of the courses' links."""
    state = school.service.state
    students = [each for link in state.links.all() for each in state.students.at_link(link.id)]
    return list(dict.fromkeys(student.id for student in students if student.sub == user))


def id_of(school, user):
    return ids_of(school, user)[0]
