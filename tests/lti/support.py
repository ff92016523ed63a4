import pytest

from bench.visitor import fields_of, wait_until
from tests.support import KEY, check_cell, tiny_cells, write_notebook

FAULTY_VERIFY = """
from autograder.student.values import expect

def verify(got, expected, _):
    assert got == expected or 1 / (got != 77)
    expect(got, expected)
"""
BREAKS_THE_CHECK = "def total(_): return 77"


def arrives(lms, link, user, score):
    wait_until(lambda: lms.grades.get((link, user)) == pytest.approx(score), 60)


def text_at(visitor, path=""):
    return " ".join(visitor.get(visitor.page.url + path).text.split())


def post(visitor, path, files=None, **form):
    form["csrf_token"] = fields_of(visitor.page.text)["csrf_token"]
    return visitor.post(visitor.page.url + path, data=form, files=files)


def id_of(school, user):
    return school.service.state.row("SELECT id FROM student WHERE sub = ?", user)[0]


def write_a_faulty_check(root):
    (root / "solutions/sums.py").write_text(KEY + FAULTY_VERIFY)
    check = check_cell("total", 'function("total", key.total, key.CASES, verify=key.verify)', 2)
    cells = [check if cell["id"] == "total_check" else cell for cell in tiny_cells()]
    write_notebook(root / "source/sums/sums.ipynb", cells)


def mend_the_check(root):
    (root / "solutions/sums.py").write_text(KEY + FAULTY_VERIFY.replace("1 / (got != 77)", "True"))
