"""Proofs that no constant has a lower training error than the mean. Any valid chain is right."""

from patients_proofs import BEST_CONSTANT

from autograder.checks import exercise

MODEL = """
MSE_c  = sum((y_i - c)^2) / n                                by error_of_c
       = sum((y_i - ybar)^2 + 2 * (y_i - ybar) * (ybar - c) + (ybar - c)^2) / n    by algebra
       = sum((y_i - ybar)^2) / n + (ybar - c)^2              by mean
       = MSE_mean + (ybar - c)^2                             by error_of_mean
      >= MSE_mean                                            by algebra
"""
START = "MSE_c = sum((y_i - c)^2) / n   by error_of_c\n"
SPLIT = START + "  = sum((y_i - ybar)^2) / n + (ybar - c)^2   by mean\n"

proof = exercise(
    "Prove that the mean is the best constant",
    points=5,
    hints=[
        "Start with `MSE_c =`, and write out what it is.",
        "Split each squared miss into the three terms shown above the worked proof. The fact "
        "`mean` makes the middle ones add up to 0.",
        "One of the two terms that are left has a name. The other is a square.",
    ],
).proof("best_constant", BEST_CONSTANT, MODEL)

proof.right("""
MSE_mean = sum((y_i - ybar)**2) / n                   by error_of_mean
        <= sum((y_i - ybar)**2) / n + (c - ybar)**2   by algebra
         = sum((c - y_i)**2) / n                      by mean
         = MSE_c                                      by error_of_c
""")
proof.right("""
lemma cancel:
  sum(y_i - ybar) = 0   by mean

MSE_c - MSE_mean = sum((y_i - c)^2) / n - MSE_mean                  by error_of_c
                 = sum((y_i - c)^2 - (y_i - ybar)^2) / n            by error_of_mean
                 = 2 * (ybar - c) * sum(y_i - ybar) / n + (ybar - c)^2
                 = (ybar - c)^2                                     by cancel
                 >= 0
""")
proof.mistake(
    START + "  = sum((y_i - ybar)^2) / n + (ybar - c)^2   by algebra\n",
    "wrong-reason",
    "Squaring a sum gives a middle term too. Algebra alone does not remove it: which fact does?",
)
proof.mistake(
    SPLIT + "  = MSE_mean + (ybar - c)^2   by error_of_mean\n  > MSE_mean\n",
    "strict-inequality",
    "A square can be zero: the constant might be the mean itself.",
)
proof.mistake(
    "MSE_c >= MSE_mean   by mean\n",
    "leap",
    "That is the whole claim in one jump. Begin by writing out what one of the errors is.",
)
proof.mistake(
    START + "  >= sum((y_i - ybar)^2) / n   by mean\n  = MSE_mean   by error_of_mean\n",
    "leap",
    "That step is the theorem itself, with the errors written out. By how much do they differ?",
)
proof.mistake(
    START + "  = sum(y_i^2 - c^2) / n\n",
    "false-step",
    "Check your algebra on the numbers below. Remember that (a - b)^2 is a^2 - 2*a*b + b^2.",
)
proof.mistake(
    SPLIT, "unfinished", "What you have is sound. Keep going until both errors are named."
)
