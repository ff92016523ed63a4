import numpy as np
import pandas as pd
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from autograder.checks import exercise

HINTS = [
    "`make_pipeline(StandardScaler(), LogisticRegression(...))` is one model with both steps.",
    "Fit each model on `X` and `y`. Then compare `y_new` with what it predicts for `X_new`.",
    "Use `balanced_accuracy_score(y_new, guesses)`. A model's own `.score` is plain accuracy.",
]


@exercise("Measure the bars", points=4, hints=HINTS, keeps_arguments=True)
def baseline_scores(
    X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, y_new: pd.Series
) -> dict[str, float]:
    """A dict of three balanced accuracies on the new parts: "sound", "logistic" and "tree"."""
    logistic = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    tree = DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0)
    guesses = {
        "sound": np.zeros_like(y_new),
        "logistic": logistic.fit(X, y).predict(X_new),
        "tree": tree.fit(X, y).predict(X_new),
    }
    return {name: balanced_accuracy_score(y_new, guess) for name, guess in guesses.items()}


def batches(count: int, seed: int) -> tuple:
    """`count` made-up parts to learn from and four fewer to score, in very different units."""
    rng = np.random.default_rng(seed)
    heat, gap = rng.normal(size=(2, 2 * count - 4))
    X = pd.DataFrame({"heat": (700 + 15 * heat).round(), "gap": (0.05 + 0.01 * gap).round(3)})
    y = pd.Series((heat + gap + rng.normal(size=len(X)) > 1).astype(int))
    return X[:count], y[:count], X[count:].reset_index(drop=True), y[count:].reset_index(drop=True)


baseline_scores.example(
    *batches(16, seed=66),
    advice="Is each score a balanced accuracy, with the true labels first? A model's own `.score` "
    "is plain accuracy. Does each model have the settings in the table, and is every step fitted "
    "on the training parts alone?",
)
baseline_scores.case(*batches(16, seed=53))
baseline_scores.case(*batches(80, seed=7), label="80 made-up training parts")
baseline_scores.case(*batches(200, seed=2), label="200 made-up training parts")

baseline_scores.mistake(
    "plain-accuracy",
    "Those are plain accuracies, in which the many sound parts drown out the few cracked ones.",
    {"balanced_accuracy_score(y_new, guess)": "np.mean(y_new == guess)"},
)
baseline_scores.mistake(
    "guesses-first",
    "That scores the guesses as if they were the truth. The true labels go first.",
    {"(y_new, guess)": "(guess, y_new)"},
)
baseline_scores.mistake(
    "logistic-unweighted",
    'The logistic regression gives every part the same weight. Set `class_weight="balanced"`.',
    {'Regression(class_weight="balanced")': "Regression()"},
)
baseline_scores.mistake(
    "tree-unweighted",
    'The tree gives every part the same weight. Set `class_weight="balanced"`.',
    {'class_weight="balanced", ': ""},
)
baseline_scores.mistake(
    "unscaled",
    "The logistic regression gets the raw columns, so their units sway it. Standardise first.",
    {"StandardScaler(), ": ""},
)
baseline_scores.mistake(
    "too-deep", "This tree asks more than three questions about some parts.", {"max_depth=3, ": ""}
)
baseline_scores.mistake(
    "fitted-on-new",
    "The models learnt from the very parts that score them. Fit them on `X` and `y`.",
    {
        "logistic.fit(X, y)": "logistic.fit(X_new, y_new)",
        "tree.fit(X, y)": "tree.fit(X_new, y_new)",
    },
)


def fitted_models(X: pd.DataFrame, y: pd.Series) -> dict:
    logistic = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced"))
    tree = DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0)
    return {"logistic": logistic.fit(X, y), "tree": tree.fit(X, y)}


# "sound" is easily typed as 0.5, and then a slip reaches only the other scores.
@baseline_scores.mistake
def own_score(X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, y_new: pd.Series) -> dict:
    """A model's own `.score` is plain accuracy. Use `balanced_accuracy_score` on its guesses."""
    scores = {"sound": 0.5}
    for name, model in fitted_models(X, y).items():
        scores[name] = model.score(X_new, y_new)
    return scores


@baseline_scores.mistake
def labels_last(X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, y_new: pd.Series) -> dict:
    """That scores each model's guesses as if they were the truth. The true labels go first."""
    scores = {"sound": 0.5}
    for name, model in fitted_models(X, y).items():
        scores[name] = balanced_accuracy_score(model.predict(X_new), y_new)
    return scores


@baseline_scores.mistake
def scaler_refitted(X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, y_new: pd.Series) -> dict:
    """The scaler was fitted again on the new parts. Fit it once, and only `transform` those."""
    scores, models = {"sound": 0.5}, fitted_models(X, y)
    models["logistic"][0].fit(X_new)
    for name, model in models.items():
        scores[name] = balanced_accuracy_score(y_new, model.predict(X_new))
    return scores


NO_TIES = "The seed only settles ties between questions, and no tie changes a score in these cases."
baseline_scores.equivalent("baseline_scores: random_state=0 -> random_state=1", NO_TIES)
baseline_scores.equivalent(
    "baseline_scores: DecisionTreeClassifier without random_state=0", NO_TIES
)


@baseline_scores.right
def in_a_loop(
    X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, y_new: pd.Series
) -> dict[str, float]:
    models = {
        "tree": DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0),
        "logistic": make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced")),
        "sound": DummyClassifier(strategy="constant", constant=0),
    }
    scores = {}
    for name, model in models.items():
        scores[name] = recall_score(y_new, model.fit(X, y).predict(X_new), average="macro")
    return scores


@baseline_scores.right
def scaled_by_hand(
    X: pd.DataFrame, y: pd.Series, X_new: pd.DataFrame, y_new: pd.Series
) -> dict[str, float]:
    mean, spread = X.mean(), X.std(ddof=0)
    logistic = LogisticRegression(class_weight="balanced", max_iter=1000)
    logistic.fit((X - mean) / spread, y)
    tree = DecisionTreeClassifier(max_depth=3, class_weight="balanced", random_state=0).fit(X, y)
    return {
        "sound": 0.5,
        "logistic": balanced_accuracy_score(y_new, logistic.predict((X_new - mean) / spread)),
        "tree": balanced_accuracy_score(y_new, tree.predict(X_new)),
    }
