"""A leak is named and loses marks, and an answer without one is never accused."""

import random

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_matrix

from autograder.checks import exercise

rng = np.random.default_rng(0)
X = rng.normal(size=(60, 3)) * [1, 10, 100] + 5
y = (X[:, 0] + rng.normal(size=60) > 5.3).astype(int)
TARGET = X @ [1, 0.1, 0.01] + rng.normal(size=60)
TRAIN, TEST = np.split(rng.permutation(60), [40])


def declared(reference, arguments, kind="function", new=None, **options):
    """The case is an example too, so that it is not kept back."""
    declaration = eval("exercise('f', points=1, id='f')", {"exercise": exercise, "__name__": "f"})
    code = getattr(declaration, kind)(reference, **options)
    extras = {} if new is None else {"new": new}
    code.example(*arguments, **extras)
    code.case(*arguments, **extras)
    return code


def leak_in(part, answer):
    part.prepare()
    verdict = part.judge_ours(answer)
    first = verdict.explanation.partition("\n")[0]
    if not first.startswith("There is a leak: "):
        assert "leak" not in verdict.message
        return ""
    assert (verdict.share, verdict.unexplained) == (0, None)
    return first.removeprefix("There is a leak: ").partition(". ")[0]


def scaled(rows, by):
    return (rows - by.mean(axis=0)) / by.std(axis=0)


def neighbours(known, labels, new, k=3):
    gaps = ((new[:, None] - known) ** 2).sum(axis=2)
    return (labels[gaps.argsort(axis=1)[:, :k]].mean(axis=1) > 0.5).astype(int)


def standardise(X, a, b):
    return scaled(a, a), scaled(b, a)


FIRST = "item 1 of the result depends on the held-out rows of `b`"
OTHERS = "item 2 of the result for one row depends on other held-out rows of `b`"


@pytest.mark.parametrize("form", [np.asarray, pd.DataFrame])
@pytest.mark.parametrize(
    ("answer", "leak"),
    [
        (lambda X, a, b: (scaled(a, X), scaled(b, X)), FIRST),
        (lambda X, a, b: (scaled(a, a), scaled(b, b)), OTHERS),
        (lambda X, a, b: (scaled(a, a), scaled(b, X)), OTHERS),
        (standardise, ""),
        (lambda X, a, b: (a / a.max(axis=0), b / a.max(axis=0)), ""),  # wrong, but clean
        (lambda X, a, b: (scaled(a, a), scaled(b, a) + b.sum(axis=0) - b.sum(axis=0)), ""),
        (lambda X, a, b: (scaled(a, a), scaled(b, a)[::-1]), ""),
        (lambda X, a, b: (scaled(a, a) + np.random.default_rng().random(), scaled(b, a)), ""),
        (lambda X, a, b: (scaled(a, a) + random.random() + np.random.rand(), scaled(b, a)), ""),
        (lambda X, a, b: (scaled(a, X) + random.random() + np.random.rand(), b), FIRST),
        (lambda X, a, b: None, ""),
        (lambda X, a, b: ("text", {1: object()}), ""),
    ],
)
def test_scaling(form, answer, leak):
    whole = form(X)
    arguments = whole, whole.take(TRAIN, axis=0), whole.take(TEST, axis=0)
    assert leak_in(declared(standardise, arguments, held_out=["b"]).part, answer) == leak


TEXTS = [f"w{n % 7} w{n % 3} rare{n}" for n in range(30)]


def counts(texts, by, shortest=1):
    words = sorted({word for text in by for word in text.split() if len(word) >= shortest})
    return csr_matrix([[text.split().count(word) for word in words] for text in texts])


def count_words(a, b):
    return counts(a, a), counts(b, a)


@pytest.mark.parametrize(
    ("answer", "leak"),
    [
        (lambda a, b: (counts(a, a), counts(b, b)), OTHERS),
        (lambda a, b: (counts(a, a + b), counts(b, a + b)), FIRST),
        (lambda a, b: (counts(a, a, 3), counts(b, a, 3)), ""),  # other columns, but clean
    ],
)
def test_columns_that_are_learnt_from_held_out_rows(answer, leak):
    part = declared(count_words, (TEXTS[:20], TEXTS[20:]), held_out=["b"]).part
    assert leak_in(part, answer) == leak


def likeness(texts, a, b):
    return (b @ a.T).sum(axis=1).A1


@pytest.mark.parametrize(
    ("answer", "is_leak"),
    [
        (lambda texts, a, b: likeness(texts, a, b) + b.sum() - 2 * len(texts), True),
        (lambda texts, a, b: likeness(texts, a, counts(texts, TEXTS[:8])), False),
    ],
)
def test_a_sparse_matrix_may_be_held_out_and_its_texts_may_stand_for_it(answer, is_leak):
    arguments = TEXTS[8:], *count_words(TEXTS[:8], TEXTS[8:])
    part = declared(likeness, arguments, held_out=["texts", "b"]).part
    assert bool(leak_in(part, answer)) == is_leak
    assert part.judge_ours(answer).is_right != is_leak


def best_k(a, p, b, q):
    return max([1, 5, 15], key=lambda k: np.mean(neighbours(a[:30], p[:30], a[30:], k) == p[30:]))


def k_on_the_test_rows(a, p, b, q):
    return max([1, 5, 15], key=lambda k: np.mean(neighbours(a, p, b, k) == q))


def accuracy(a, p, b, q):
    return np.mean(neighbours(scaled(a, a), p, scaled(b, a)) == q)


def scaled_on_all(a, p, b, q):
    both = np.vstack([a, b])
    return np.mean(neighbours(scaled(a, both), p, scaled(b, both)) == q)


def precision(a, p, b, q):
    return q[neighbours(scaled(a, a), p, scaled(b, a)) == 1].mean()


def both_scores(a, p, b, q):
    return accuracy(a, p, a, p), accuracy(a, p, b, q)


SPLIT = X[TRAIN], y[TRAIN], X[TEST], y[TEST]
IN_SCORE = "in the result, how one held-out row scores depends on the others in `b`"
LEARNT = "the result is what comes of learning from the held-out `b` and `q`"


@pytest.mark.parametrize(
    ("reference", "answer", "leak"),
    [
        (best_k, k_on_the_test_rows, "the result depends on the held-out rows of `b`"),
        (best_k, lambda *_: int(np.random.default_rng().choice([1, 5, 15])), ""),
        (accuracy, lambda a, p, b, q: accuracy(np.r_[a, b], np.r_[p, q], b, q), LEARNT),
        (accuracy, lambda a, p, b, q: accuracy(b, q, b, q), LEARNT),
        (accuracy, lambda a, p, b, q: np.mean(neighbours(a, p, b) == q), ""),
        (accuracy, lambda *split: accuracy(*split) ** 0.5, ""),
        (accuracy, lambda *split: round(accuracy(*split), 1), ""),
        (accuracy, precision, ""),
        (accuracy, lambda *split: accuracy(*split) + (precision(*split) - 0.5) / 1000, ""),
        (accuracy, scaled_on_all, IN_SCORE),
        (
            accuracy,
            lambda a, p, b, q: np.mean(neighbours(scaled(a, a), p, scaled(b, b)) == q),
            IN_SCORE,
        ),
        (both_scores, lambda *split: both_scores(*split)[::-1], ""),
    ],
)
def test_a_choice_and_a_score(reference, answer, leak):
    assert leak_in(declared(reference, SPLIT, held_out=["b", "q"]).part, answer) == leak


def ridge_error(a, p, b, q, by=None):
    a, b = (scaled(rows, a if by is None else by) for rows in (a, b))
    a, b = a - a.mean(axis=0), b - a.mean(axis=0)
    weights = np.linalg.solve(a.T @ a + 0.01 * np.eye(3), a.T @ (p - p.mean()))
    return np.mean((b @ weights + p.mean() - q) ** 2)


def test_a_score_that_a_leak_moves_only_in_its_fourth_decimal():
    def answer(a, p, b, q):
        return ridge_error(a, p, b, q, by=np.r_[a, b])

    arguments = X[TRAIN], TARGET[TRAIN], X[TEST], TARGET[TEST]
    assert 1e-5 < abs(answer(*arguments) / ridge_error(*arguments) - 1) < 1e-3
    part = declared(ridge_error, arguments, held_out=["b", "q"]).part
    assert leak_in(part, answer) == IN_SCORE
    assert leak_in(part, lambda *split: round(ridge_error(*split), 3)) == ""


def commonest(X, y, p, b, q):
    return np.bincount(p).argmax()


def of_all_labels(X, y, p, b, q):
    return np.bincount(y).argmax()


def test_a_leak_loses_the_marks_although_the_result_is_right():
    arguments = X, y, y[TRAIN], X[TEST], y[TEST]
    assert of_all_labels(*arguments) == commonest(*arguments)
    code = declared(commonest, arguments, held_out=["q", "b"])
    assert leak_in(code.part, of_all_labels) == "the result depends on the held-out rows of `q`"
    assert code.part.judge_ours(of_all_labels).mistake == "leak"
    assert not code.part.accepts(of_all_labels)
    code.mistake("all-labels", "Count `p` alone.")(of_all_labels)
    verdict = code.part.judge_ours(of_all_labels)
    assert (verdict.mistake, verdict.message.splitlines()[1]) == ("all-labels", "Count `p` alone.")


def test_an_answer_that_repeats_a_stratified_split_is_not_accused():
    def training_rows(y):
        return np.concatenate([np.flatnonzero(y == label)[::2] for label in (0, 1)])

    def centre(X, y, a, b, q):
        return a.mean(axis=0)

    train = training_rows(y)
    arguments = X, y, X[train], np.delete(X, train, axis=0), np.delete(y, train)
    part = declared(centre, arguments, held_out=["b", "q"]).part
    assert part.judge_ours(lambda X, y, a, b, q: X[training_rows(y)].mean(axis=0)).is_right


class Mean:
    def __init__(self, rows):
        self.mean = rows["mm"].mean()

    def predict(self, rows):
        return np.full(len(rows), self.mean)


def test_a_model_that_makes_its_own_split():
    def fit(days, first):
        return Mean(days[days["number"] < first])

    days = pd.DataFrame({"mm": TARGET, "city": pd.Categorical(["Oslo", "Lima", None] * 20)})
    days["number"], days["day"] = range(60), pd.date_range("2020-01-01", periods=60)
    held_out = {"days": lambda days, first: days["number"] >= first}
    part = declared(fit, (days, 45), "model", days[45:], held_out=held_out).part
    leak = "what the model gives depends on the held-out rows of `days`"
    assert leak_in(part, lambda days, first: Mean(days)) == leak
    assert leak_in(part, lambda days, first: Mean(days[: first - 1])) == ""


def test_the_experiment_gives_no_kept_back_row_to_the_child_that_explains():
    code = declared(accuracy, SPLIT, held_out=["b", "q"])
    code.case(X + 1000, y, X + 1000, y)
    code.part.prepare()
    seen = []

    def answer(a, p, b, q):
        seen.append(len(b))
        return accuracy(b, q, b, q)

    view = code.part.for_feedback(code.part.judge_ours(answer))
    assert len(X) in seen
    seen.clear()
    assert leak_in(view, answer) == LEARNT
    assert set(seen) == {len(TEST)}


@pytest.mark.parametrize(
    ("held_out", "arguments", "message"),
    [
        (
            ["X_test"],
            SPLIT,
            "names `X_test`, which is not a parameter of `accuracy`. Choose from: a,",
        ),
        ("b", SPLIT, "should be a list of names"),
        (["b"], (X, y, X[:3], y[:3]), "needs a case with at least 4 held-out rows"),
        (["q"], (X, y, X, 1), "`q` is held out, so it must be an array"),
    ],
)
def test_an_author_is_told_what_is_wrong(held_out, arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        declared(accuracy, arguments, held_out=held_out).part.prepare()
