import numpy as np
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from autograder.checks import exercise
from autograder.student import expect_share

HINTS = [
    "Two steps learn something here. Find each `.fit`, and ask which birds it is shown.",
    "Picking columns is learning too. Whose tosses were used to decide which columns look useful?",
]


@exercise("Mend the leak", points=5, hints=HINTS).cell(held_out=["noise_test", "toss_test"])
def mend(
    noise_train: np.ndarray, toss_train: np.ndarray, noise_test: np.ndarray, toss_test: np.ndarray
) -> tuple:
    """This cell runs, but it has a leak. Mend it."""
    picker = SelectKBest(k=100).fit(noise_train, toss_train)
    oracle = LogisticRegression().fit(picker.transform(noise_train), toss_train)
    toss_guesses = oracle.predict(picker.transform(noise_test))
    toss_accuracy = np.mean(toss_guesses == toss_test)
    return toss_guesses, toss_accuracy


@mend.start
@mend.mistake
def picked_from_all(
    noise: np.ndarray,
    tosses: np.ndarray,
    noise_train: np.ndarray,
    toss_train: np.ndarray,
    noise_test: np.ndarray,
    toss_test: np.ndarray,
) -> tuple:
    """The columns were picked for matching the tosses of all the birds, the test birds included."""
    picker = SelectKBest(k=100).fit(noise, tosses)
    oracle = LogisticRegression().fit(picker.transform(noise_train), toss_train)
    toss_guesses = oracle.predict(picker.transform(noise_test))
    toss_accuracy = np.mean(toss_guesses == toss_test)
    return toss_guesses, toss_accuracy


mend.mistake(
    "picked-from-test",
    "The columns were picked for matching the test tosses, which are the answers to the exam.",
    {"fit(noise_train, toss_train)": "fit(noise_test, toss_test)"},
)
mend.mistake(
    "nothing-picked",
    "These guesses use all 1,000 columns. Still pick 100 of them, but pick them fairly.",
    {"k=100": 'k="all"'},
)
mend.mistake("one-too-few", "These guesses use 99 columns. Still pick 100.", {"k=100": "k=99"})


@mend.right
def as_a_pipeline(
    noise_train: np.ndarray, toss_train: np.ndarray, noise_test: np.ndarray, toss_test: np.ndarray
) -> tuple:
    oracle = make_pipeline(SelectKBest(k=100), LogisticRegression()).fit(noise_train, toss_train)
    return oracle.predict(noise_test), oracle.score(noise_test, toss_test)


@mend.right
def by_sorting_columns(
    noise_train: np.ndarray, toss_train: np.ndarray, noise_test: np.ndarray, toss_test: np.ndarray
) -> tuple:
    columns = np.sort(f_classif(noise_train, toss_train)[0].argsort()[-100:])
    oracle = LogisticRegression().fit(noise_train[:, columns], toss_train)
    guesses = oracle.predict(noise_test[:, columns])
    return list(guesses), sum(guesses == toss_test) / len(toss_test)


@mend.self_check
def toss_accuracy_is_a_share(toss_accuracy: float) -> None:
    expect_share(toss_accuracy, "toss_accuracy")
