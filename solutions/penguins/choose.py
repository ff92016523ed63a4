import pandas as pd
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.checks import exercise

HINTS = [
    "`make_pipeline(StandardScaler(), KNeighborsClassifier(k))` is one model with both steps.",
    "`cross_val_score(model, rows, labels, cv=5)` gives five accuracies. Give it the raw rows.",
    "Keep each k's mean accuracy in a dict. `max(scores, key=scores.get)` names the best.",
]


@exercise("Choose k", points=5, hints=HINTS).cell(held_out=["X_test", "y_test"])
def choose(X_train: pd.DataFrame, y_train: pd.Series) -> int:
    """Choose among 1, 5, 15 and 45 neighbours by five folds, scaling inside each fold."""
    fold_scores = {}
    for k in [1, 5, 15, 45]:
        voters = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        fold_scores[k] = cross_val_score(voters, X_train, y_train, cv=5).mean()
    best_k = max(fold_scores, key=lambda k: fold_scores[k])
    return best_k  # noqa: RET504


@choose.mistake
def folds_of_all_birds(X: pd.DataFrame, y: pd.Series) -> int:
    """These folds hold the test birds too. Cut the folds from the training birds alone."""
    scores = {}
    for k in [1, 5, 15, 45]:
        voters = make_pipeline(StandardScaler(), KNeighborsClassifier(k))
        scores[k] = cross_val_score(voters, X, y, cv=5).mean()
    return max(scores, key=lambda k: scores[k])


choose.mistake(
    "unscaled",
    "This k is the best for the raw measurements. Standardise them inside each fold.",
    {"StandardScaler(), ": ""},
)
choose.mistake("lowest-score", "This k has the lowest accuracy, not the highest.", {"max(": "min("})

FAIR = "It is as fair a contest, and it picks the same k."
for near_miss in ["[1, 6, 15, 45]", "[1, 5, 16, 45]", "[1, 5, 15, 46]", "[1, 5, 15, 44]"]:
    choose.equivalent(f"choose: [1, 5, 15, 45] -> {near_miss}", FAIR)
choose.equivalent("choose: cv=5 -> cv=4", FAIR)


@choose.right
def by_grid_search(X_train: pd.DataFrame, y_train: pd.Series) -> int:
    voters = make_pipeline(StandardScaler(), KNeighborsClassifier())
    setting = "kneighborsclassifier__n_neighbors"
    search = GridSearchCV(voters, {setting: [1, 5, 15, 45]}, cv=5).fit(X_train, y_train)
    return search.best_params_[setting]
