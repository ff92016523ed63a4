"""Mistakes in our own lessons that are easily given a false cause."""

import pytest

from tests.support import Work, exercise, slow

PRECISION = """def class_recalls(y_true, y_pred):
    y_true, y_pred = np.asarray(y_true), np.asarray(y_pred)
    return [np.mean(y_true[y_pred == k] == k) for k in np.unique(y_true)]"""
OR_NAN = """def next_day(values):
    days = values.index + pd.Timedelta(days=1)
    return pd.Series([values.get(day) or np.nan for day in days], values.index)"""


@slow
@pytest.mark.parametrize(
    ("lesson", "id", "change", "said", "unsaid"),
    [
        ("digits", "split", ("stratify=y_rest", "stratify=y"), "and `y` has 1797", "`y_rest`"),
        ("digits", "recalls", PRECISION, "precision", "NaN"),
        (
            "forecast",
            "model",
            ("clone(learner)", "LinearRegression()"),
            "uses its argument `learner`",
            "close",
        ),
        ("forecast", "tomorrow", OR_NAN, "`or` treats 0", "group"),
        ("forecast", "usual", ("self.overall_ =", "overall_ ="), "self.overall_", "or when"),
        ("verdict", "coins", "p_seven_one = 16 / 128", "not right", "slip"),
    ],
    ids=["stratify", "precision", "learner", "or", "no-self", "coins"],
)
def test_the_true_cause_is_given_or_none(request, lesson, id, change, said, unsaid):
    grader = request.getfixturevalue(lesson)
    if isinstance(change, tuple):
        model = Work(grader.assignment)[id]["source"]
        change = "from sklearn.linear_model import LinearRegression\n" + model.replace(*change)
    result = grader.grade("ann", Work(grader.assignment, **{id: change}).files).result
    message = exercise(result, id).message
    print(message)
    assert said in message and unsaid not in message
