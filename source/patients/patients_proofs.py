"""What the patients notebook proves, and the facts that each proof may use."""

from functools import partial

from autograder.student.proofs import Milestone, Symbol, Theorem

about_patients = partial(
    Theorem, index="i", size="n", item="patient", items="patients", small_steps=True
)
TARGETS = {
    "y_i": Symbol("the target of training patient i", "targets", values=range(1, 7)),
    "ybar": Symbol("the mean of the targets", "mean"),
}
MEAN = {"mean": "ybar = sum(y_i) / n"}

WORKED = about_patients(
    symbols=TARGETS | {"top": Symbol("the largest target", values=range(1, 7))},
    facts=MEAN | {"largest": "y_i <= top"},
    goals=["ybar <= top"],
)

MISSES_CANCEL = [
    "sum(y_i - ybar) = 0",
    "sum(y_i - ybar) / n = 0",
    "sum((y_i - ybar) * (ybar - c)) = 0",
]
SPLIT = [
    "sum((y_i - c)^2) / n = sum((y_i - ybar)^2) / n + (ybar - c)^2",
    "sum((y_i - c)^2) = sum((y_i - ybar)^2) + n * (ybar - c)^2",
    "sum((y_i - c)^2) / n >= sum((y_i - ybar)^2) / n",
    "MSE_c = MSE_mean + (ybar - c)^2",
]
BEST_CONSTANT = about_patients(
    symbols=TARGETS
    | {
        "c": Symbol("any constant", "the constant", values=range(7)),
        "MSE_c": Symbol("the training error of always answering c", least=0),
        "MSE_mean": Symbol("the training error of always answering the mean", least=0),
    },
    facts=MEAN
    | {
        "error_of_c": "MSE_c = sum((y_i - c)^2) / n",
        "error_of_mean": "MSE_mean = sum((y_i - ybar)^2) / n",
    },
    goals=["MSE_c >= MSE_mean"],
    milestones=[Milestone([*MISSES_CANCEL, *SPLIT], 0.2), Milestone(SPLIT, 0.3)],
)
