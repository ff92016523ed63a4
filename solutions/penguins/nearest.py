import numpy as np

from autograder.checks import exercise

HINTS = [
    "`new[:, None, :] - known` holds every difference. Its shape is (new, known, columns).",
    "Square them, and add them up along the last axis. That leaves a table of new by known.",
    "`argmin` along the right axis gives each new row a position, which can index `labels`.",
]


@exercise(
    "The nearest bird",
    points=6,
    hints=HINTS,
    without=["sklearn", "scipy", "pandas", "loops"],
    held_out=["new"],
    keeps_arguments=True,
)
def nearest(known: np.ndarray, labels: np.ndarray, new: np.ndarray) -> np.ndarray:
    """For each row of `new`, the label of the nearest row of `known`. The first wins a tie."""
    differences = new[:, None, :] - known
    squared_distances = (differences**2).sum(axis=2)
    return labels[squared_distances.argmin(axis=1)]


TIES = "ties"
nearest.example(
    [[0.0, 0.0], [4.0, 4.0]], ["Adelie", "Gentoo"], [[3.0, 3.0], [1.0, 0.0], [5.0, 4.0]]
)
nearest.example(
    [[3.0, 0.0], [2.0, 2.0]],
    ["Gentoo", "Chinstrap"],
    [[0.0, 0.0]],
    advice="Measure the distance in a straight line.",
)
nearest.example(
    [[1.0], [3.0]],
    ["Gentoo", "Adelie"],
    [[2.0]],
    advice="Of two rows that are equally near, the first wins.",
    edge_case=TIES,
)
nearest.case([[0.0], [10.0], [4.0]], [7, 3, 5], [[9.0], [1.0], [5.0], [-2.0]])
nearest.case([[5.0, 0.0], [3.0, 3.0], [4.0, 4.0]], ["b", "c", "a"], [[0.0, 0.0], [5.0, 5.0]])
nearest.case([[1.0, 2.0]], ["Adelie"], [[0.0, 0.0], [9.0, 9.0]])
nearest.case(
    [[9.0, 9.0], [0.0, 2.0], [2.0, 0.0], [0.0, -2.0]], list("dbac"), [[0.0, 0.0]], edge_case=TIES
)

rng = np.random.default_rng(0)
for known_rows, new_rows, columns in [(12, 8, 3), (60, 40, 4)]:
    spreads = np.arange(1, columns + 1)
    nearest.case(
        rng.normal(size=(known_rows, columns)) * spreads,
        rng.choice(["Adelie", "Chinstrap", "Gentoo"], known_rows),
        rng.normal(size=(new_rows, columns)) * spreads,
        label=f"{known_rows} known and {new_rows} new made-up birds",
    )

nearest.mistake(
    "positions-for-labels",
    "Those are the positions of the nearest rows. Return their labels.",
    {"labels[squared_distances.argmin(axis=1)]": "squared_distances.argmin(axis=1)"},
)
nearest.mistake("farthest", "Those are the labels of the farthest rows.", {"argmin": "argmax"})
nearest.mistake(
    "city-blocks",
    "These rows are nearest when you walk along each axis in turn. Measure in a straight line.",
    {"(differences**2)": "np.abs(differences)"},
)
nearest.mistake(
    "differences-cancel",
    "A difference in one column cancels an opposite one in another. Square each before you add.",
    {"(differences**2).sum(axis=2)": "differences.sum(axis=2) ** 2"},
)
nearest.equivalent(
    "nearest: new[:, None, :] - known -> known - new[:, None, :]", "Squaring removes the sign."
)
nearest.equivalent(
    "nearest: (differences ** 2).sum(axis=2) -> (differences ** 2).mean(axis=2)",
    "Dividing every distance by the same number keeps their order.",
)


@nearest.mistake
def last_wins_a_tie(known: np.ndarray, labels: np.ndarray, new: np.ndarray) -> np.ndarray:
    """Of several rows that are equally near, the last one wins. It should be the first."""
    distances = np.linalg.norm(new[:, None] - known[::-1], axis=2)
    return labels[::-1][distances.argmin(axis=1)]


@nearest.right
def by_norm(known: np.ndarray, labels: np.ndarray, new: np.ndarray) -> list:
    distances = np.linalg.norm(known[:, None] - new, axis=-1)
    return np.take(labels, np.argmin(distances, axis=0)).tolist()


@nearest.right
def by_matrix_product(known: np.ndarray, labels: np.ndarray, new: np.ndarray) -> np.ndarray:
    return labels[np.argmin(np.sum(known**2, axis=1) - 2 * new @ known.T, axis=1)]
