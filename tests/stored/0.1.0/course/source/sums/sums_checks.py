from autograder.student import SelfChecks, expect_call

check = SelfChecks()


@check.exercise("total", "Totals", hints=["Add them all."])
def total(total):
    expect_call(total, [[2, 5]], 7)
