"""Proofs that accuracy is the weighted mean of the recalls. Any valid chain is right."""

from digits_proofs import DERIVATION

from autograder.checks import exercise

HINTS = [
    "Start with `A =`. Only one fact says what `A` is.",
    "The goal has no `r_k` in it. Solve the fact `recall` for `r_k` on paper.",
    "Put that in place of `r_k`, citing `recall`. What is left is algebra.",
]
MODEL = """
A = sum(r_k) / n          by accuracy
  = sum(n_k * R_k) / n    by recall
  = sum(n_k / n * R_k)    by algebra
"""
proof = exercise("Prove the formula", points=4, hints=HINTS).proof("derivation", DERIVATION, MODEL)
proof.right("""
sum(R_k * n_k / n) = sum(r_k / n)   by recall
                   = A              by accuracy
""")
proof.right("""
lemma right_answers:
  n_k * R_k = n_k * r_k / n_k   by recall
            = r_k

A = sum(r_k) / n         by accuracy
  = sum(n_k * R_k) / n   by right_answers
""")
proof.mistake(
    "A = sum(n_k / n * R_k)   by algebra\n",
    "leap",
    "Stating the result is not proving it. Start from what accuracy means, one fact at a time.",
)
proof.mistake(
    "A = sum(r_k) / n   by accuracy\n  = sum(R_k) / n   by recall\n",
    "false-step",
    "A recall is a share, and the right answers are a count. What turns one into the other?",
)
proof.mistake(
    "A = sum(r_k) / n   by recall\n  = sum(n_k / n * R_k)   by accuracy\n",
    "wrong-reason",
    "A step's reason is the fact that mentions what the step replaces.",
)
proof.mistake(
    "A = sum(n_k / n * R_k)   by the goal\n",
    "cites-the-goal",
    "A proof leads from the facts to the goal, so it cannot lean on the goal.",
)
proof.mistake(
    "A = sum(r_k) / n   by accuracy\n  = sum(r_k / R_k * R_k) / n\n"
    "  = sum(n_k / n * R_k)   by recall\n",
    "division-by-zero",
    "A class can have a recall of 0, so a proof may not divide by one. A class's count is safe.",
)
proof.mistake(
    "A = sum(r_k) / n   by accuracy\n",
    "unfinished",
    "So far this is the definition. Now bring in the recalls.",
)
proof.mistake(
    "Accuracy is the weighted sum of each recall, by algebra\n",
    "notation",
    "The checker reads formulas, not sentences. Follow the layout of the worked proof.",
)
