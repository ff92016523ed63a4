"""A leak costs its cell, whether it is from held-out rows or between folds."""

import pytest

from tests.authoring.cells.support import mark_of, result_of
from tests.support import slow

CUT = "cut({}, test_size=0.4, stratify=y, random_state=0)"


@pytest.mark.parametrize(
    ("code", "mark"),
    [
        (f"a, b = {CUT.format('y')}\nusual = a.mode()[0]", 2),
        (f"usual = y[{CUT.format('np.arange(178)')}[0]].mode()[0]", 2),
        (f"a, b = {CUT.format('y')}\nusual = pd.concat([a, y_test]).mode()[0]", 0),
        ("usual = y.mode()[0]", 0),
    ],
)
def test_a_stratified_split_may_be_made_again(assorted, code, mark):
    assert mark_of(assorted, "mode", code) == mark


def test_a_leak_is_named_in_one_of_several_models(assorted):
    marked = result_of(assorted, "scalers", "scalers = dict(low=MinMaxScaler().fit(X))")
    assert "There is a leak: in `low` in `scalers`" in marked.message


FOLD_BY_FOLD = """scores = []
for a, b in StratifiedKFold(2).split(P, side):
    Z = (P - P[{0}].mean(0)) / P[{0}].std(0)
    scores.append(K(1).fit(Z[a], side[a]).score(Z[b], side[b]))"""
LEAKY = "scores = cross_val_score(K(1), S().fit_transform({}), {}, cv=2)"
SOUND = "scores = cross_val_score(make_pipeline(S(), K(1)), {}, {}, cv=2)"
# On these very rows the leak changes no score, so only other data can show it.
AGAIN = "again = pd.read_csv('walk.csv')\n"
BY_NUMPY = "raw = np.loadtxt('walk.csv', delimiter=',', skiprows=1)\n"


@pytest.mark.parametrize(
    ("code", "mark"),
    [
        (BY_NUMPY + LEAKY.format("raw[:, :2]", "pd.read_csv('walk.csv').side"), 0),
        (AGAIN + SOUND.format("again[['a', 'b']]", "again.side"), 2),
        (BY_NUMPY + SOUND.format("raw[:, [1, 0]]", "raw[:, 2]"), 2),
    ],
    ids=lambda value: str(value)[-50:],
)
def test_loading_the_data_again_does_not_hide_a_leak_between_folds(assorted, code, mark):
    assert mark_of(assorted, "folds", f"{code}\ncount = 2") == mark


@pytest.mark.parametrize(
    ("model", "rows", "mark"),
    [("K(5)", "S().fit_transform(Z)", 0), ("make_pipeline(S(), K(5))", "Z", 2)],
)
def test_a_leak_is_found_in_data_that_is_loaded_in_another_form(assorted, model, rows, mark):
    code = f"""Z = load_wine(as_frame=True).frame.iloc[:, -2::-1]
marks, rounds = cross_val_score({model}, {rows}, y, cv=2), 2"""
    assert mark_of(assorted, "wine_folds", code) == mark


@slow
@pytest.mark.parametrize(
    ("code", "mark"),
    [
        (LEAKY.format("P", "side"), 0),
        (FOLD_BY_FOLD.format(":"), 0),
        (FOLD_BY_FOLD.format("a"), 2),
        (SOUND.format("S().fit_transform(P)", "side"), 2),
    ],
    ids=lambda value: str(value)[-50:],
)
def test_a_leak_between_folds_costs_the_cell_though_no_one_listed_it(assorted, code, mark):
    marked = result_of(assorted, "folds", f"{code}\ncount = 2")
    assert (marked.score, "between the folds" in marked.message) == (mark, not mark)
