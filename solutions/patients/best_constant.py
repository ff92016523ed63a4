"""Proofs that no constant has a lower training error than the mean. Any valid chain is right."""

from autograder.checks import KnownAnswers

START = "MSE_c = sum((y_i - c)^2) / n   by error_of_c\n"
SPLIT = START + "  = sum((y_i - ybar)^2) / n + (ybar - c)^2   by mean\n"

KNOWN = KnownAnswers()
KNOWN.typed_right("""
MSE_mean = sum((y_i - ybar)**2) / n   by error_of_mean
        <= sum((c - y_i)**2) / n      by mean
         = MSE_c                      by error_of_c
""")
KNOWN.typed_right("""
lemma cancel:
  sum(y_i - ybar) = 0   by mean

MSE_c - MSE_mean = sum((y_i - c)^2) / n - MSE_mean                  by error_of_c
                 = sum((y_i - c)^2 - (y_i - ybar)^2) / n            by error_of_mean
                 = 2 * (ybar - c) * sum(y_i - ybar) / n + (ybar - c)^2
                 = (ybar - c)^2                                     by cancel
                 >= 0
""")
KNOWN.typed_mistake(
    START + "  = sum((y_i - ybar)^2) / n + (ybar - c)^2   by algebra\n",
    "wrong-reason",
    "Squaring a sum gives a middle term too. Algebra alone does not remove it: which fact does?",
)
KNOWN.typed_mistake(
    SPLIT + "  = MSE_mean + (ybar - c)^2   by error_of_mean\n  > MSE_mean\n",
    "strict-inequality",
    "A square can be zero: the constant might be the mean itself.",
)
KNOWN.typed_mistake(
    "MSE_c >= MSE_mean   by mean\n",
    "leap",
    "That is the whole claim in one jump. Begin by writing out what one of the errors is.",
)
KNOWN.typed_mistake(
    START + "  = sum(y_i^2 - c^2) / n\n",
    "false-step",
    "Check your algebra on the numbers below. Remember that (a - b)^2 is a^2 - 2*a*b + b^2.",
)
KNOWN.typed_mistake(
    SPLIT, "unfinished", "What you have is sound. Keep going until both errors are named."
)
