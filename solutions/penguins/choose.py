import numpy as np
import pandas as pd
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.checks import exercise
from autograder.student import Wrong

HINTS = [
    "`make_pipeline(StandardScaler(), KNeighborsClassifier(k))` is one model with both steps.",
    "`cross_val_score(model, rows, labels, cv=5)` gives five accuracies. Give it the raw rows.",
    "Keep each k's mean accuracy in a dict. `max(d, key=d.get)` names the best key of `d`.",
]


# With 25, scaling before the folds changes a score on these very birds. So that leak shows even
# in an answer that loads the birds again, which no other data would reach.
@exercise("Choose k", points=5, hints=HINTS).cell(held_out=["X_test", "y_test"])
def choose(X_train: pd.DataFrame, y_train: pd.Series) -> tuple:
    """Choose among 1, 5 and 25 neighbours by five folds, scaling inside each fold."""
    means = {}
    for k in [1, 5, 25]:
        voters = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        means[k] = cross_val_score(voters, X_train, y_train, cv=5).mean()
    fold_scores = pd.Series(means)
    best_k = fold_scores.idxmax()
    return fold_scores, best_k


@choose.mistake
def scaled_before_the_folds(X_train_scaled: np.ndarray, y_train: pd.Series) -> tuple:
    """One scaler served all five rounds. Give `cross_val_score` a pipeline and the raw rows."""
    scores = {}
    for k in [1, 5, 25]:
        scores[k] = cross_val_score(KNeighborsClassifier(k), X_train_scaled, y_train, cv=5).mean()
    return pd.Series(scores), max(scores, key=lambda k: scores[k])


@choose.mistake
def folds_of_all_birds(X: pd.DataFrame, y: pd.Series) -> tuple:
    """These folds hold the test birds too. Cut the folds from the training birds alone."""
    scores = {}
    for k in [1, 5, 25]:
        voters = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        scores[k] = cross_val_score(voters, X, y, cv=5).mean()
    return pd.Series(scores), max(scores, key=lambda k: scores[k])


choose.mistake(
    "unscaled",
    "These are the scores of the raw measurements. Standardise them inside each fold.",
    {"StandardScaler(), ": ""},
)
choose.mistake(
    "lowest-score",  # which is the largest k too
    "This k has the lowest accuracy, not the highest. If you wrote `max(fold_scores)`, that "
    "compares a dict's keys, and not its scores.",
    {"idxmax": "idxmin"},
)


@choose.right
def by_grid_search(X_train: pd.DataFrame, y_train: pd.Series) -> tuple:
    voters = make_pipeline(StandardScaler(), KNeighborsClassifier())
    setting = "kneighborsclassifier__n_neighbors"
    search = GridSearchCV(voters, {setting: [1, 5, 25]}, cv=5).fit(X_train, y_train)
    scores = dict(zip([1, 5, 25], search.cv_results_["mean_test_score"], strict=True))
    return scores, search.best_params_[setting]


@choose.self_check
def is_a_candidate(best_k: float) -> None:
    if best_k not in (1, 5, 25):
        raise Wrong(f"`best_k` should be one of 1, 5 and 25, but it is {best_k}.")
