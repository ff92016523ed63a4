"""What the digits notebook proves, and the facts that each proof may use."""

from functools import partial

from autograder.student.proofs import Milestone, Symbol, Theorem

about_classes = partial(Theorem, index="k", size="K", item="class", items="classes")
share = partial(Symbol, least=0, most=1)
COUNTS = {
    "n_k": Symbol("the number of images of class k", "counts", values=range(1, 5), whole=True),
    "n": Symbol("the number of images in all", whole=True),
}
RIGHT = {
    "r_k": Symbol("how many of class k the model gets right", "right answers", range(5), whole=True)
}
RECALL = {"R_k": share("the recall of class k", "recalls")}
ACCURACY = {"A": share("the accuracy", "accuracy")}
COUNTING = ["n_k >= 1", "n = sum(n_k)"]

WORKED = about_classes(
    symbols=COUNTS
    | RIGHT
    | {"w_k": Symbol("how many of class k it gets wrong", "wrong answers", range(5), whole=True)}
    | {"E": share("the error rate", "error rate")},
    always=COUNTING,
    facts={
        "error": "E = sum(w_k) / n",
        "right_or_wrong": "r_k + w_k = n_k",
        "counts": "r_k >= 0",
    },
    goals=["E <= 1"],
)

DERIVATION = about_classes(
    symbols=COUNTS | RIGHT | RECALL | ACCURACY,
    always=[*COUNTING, "r_k <= n_k"],
    facts={"accuracy": "A = sum(r_k) / n", "recall": "R_k = r_k / n_k"},
    goals=["A = sum(n_k / n * R_k)"],
    milestones=[Milestone(["sum(r_k) / n = sum(n_k / n * R_k)", "sum(r_k) = sum(n_k * R_k)"], 0.5)],
)

CONSTANT_RULE = about_classes(
    symbols=COUNTS | RECALL | {"A": share("the accuracy of always answering m", "accuracy")},
    named={
        "m": "the class that the rule always answers; `n_m` is its count and `R_m` its recall",
        "j": "the commonest class, which the majority rule answers; `n_j` is its count",
    },
    always=[*COUNTING, "R_k >= 0"],
    facts={
        "weighted": "A = sum(n_k / n * R_k)",
        "constant": "R_m = 1; R_k = 0 for k != m",
        "commonest": "n_k <= n_j",
    },
    goals=["A = n_m / n", "A <= n_j / n"],
    milestones=[Milestone(["A = n_m / n"], 0.5), Milestone(["n_m / n <= n_j / n"], 0.25)],
)
