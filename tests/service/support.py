import pytest

from bench.visitor import wait_until


def arrives(lms, link, user, score):
    wait_until(lambda: lms.grades.get((link, user)) == pytest.approx(score), 60)
