"""Proofs that a constant rule scores its class's share. Any valid chain is right."""

from digits_proofs import CONSTANT_RULE

from autograder.checks import exercise

HINTS = [
    "Start with `A =`, and the formula that you proved in section 6.",
    "Every recall but one is 0. Which term of the sum is left?",
    "That reaches the first goal. One more step compares two counts; can they be equal?",
]
MODEL = """
A  = sum(n_k / n * R_k)    by weighted
   = n_m / n               by constant
  <= n_j / n               by commonest
"""
SHARE = "A = sum(n_k / n * R_k)   by weighted\n  = n_m / n   by constant\n"

constant_rule = exercise("Prove that no constant does better", points=4, hints=HINTS)
proof = constant_rule.proof("constant_rule", CONSTANT_RULE, MODEL)
proof.right("""
n_j / n >= n_m / n              by commonest
         = sum(n_k * R_k) / n   by constant
         = A                    by weighted
""")
proof.right("""
lemma share:
  A = sum(n_k / n * R_k)                             by weighted
    = n_m / n * R_m + sum(n_k / n * R_k for k != m)  by algebra
    = n_m / n                                        by constant

A = n_m / n    by share
  <= n_j / n   by commonest
""")
proof.mistake(
    SHARE + "  < n_j / n   by commonest\n",
    "strict-inequality",
    "Classes can tie, and m may be the commonest class itself. No constant rule beats the "
    "majority rule, but one can equal it.",
)
proof.mistake(
    "A <= n_j / n   by commonest\n",
    "leap",
    "The counts say nothing about accuracy until you have shown what this rule scores.",
)
proof.mistake(
    "A = sum(n_k / n * R_k)   by weighted\n  = 1 / K   by constant\n",
    "false-step",
    "Which terms of the sum survive, and what weight does each carry? Classes differ in size.",
)
proof.mistake(
    SHARE,
    "unfinished",
    "There are two goals: the rule's own score, and how that compares with the majority rule's.",
)
proof.mistake(
    "lemma first:\n  A = n_m / n   by second\nlemma second:\n  n_m / n = A   by first\n",
    "circular-lemma",
    "Two lemmas that rest on each other rest on nothing. Begin with one of the facts.",
)
