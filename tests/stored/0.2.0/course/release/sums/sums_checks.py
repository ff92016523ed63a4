"""Self-checks and hints. They use small public examples only."""

from autograder.student import SelfChecks

check = SelfChecks()

# `autograder sync` writes everything below this line.

from autograder.student import as_typed_number
from autograder.student import expect_call

@check.exercise('total', 'Totals', hints=['Start from 0, and add each number.'])
def _(total):
    expect_call(total, [[1, 2]], 3)

@check.exercise('mean', 'Means')
def _(mean):
    expect_call(mean, [[1, 3]], 2.0)

@check.exercise('apples', 'Apples', form_only=['in_all'])
def _(in_all):
    as_typed_number(in_all, 'in_all')
