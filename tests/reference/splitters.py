"""Stores how well scikit-learn balances random grouped inputs, and its forward folds.

Run from the repository's root, with the packages in requirements.txt.
"""

import json
import warnings
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, TimeSeriesSplit

# Some classes are too rare to reach every fold, on purpose.
warnings.simplefilter("ignore", UserWarning)
random = np.random.default_rng(1)


def grouped_case(groups, folds, classes, spread):
    """Each group's rows by class, and each test side's by scikit-learn's two splitters."""
    sizes = np.ceil(random.lognormal(1.5, spread, groups)).astype(int)
    prior = random.dirichlet(np.full(classes, 3.0))
    counts = np.array([random.multinomial(size, random.dirichlet(2 * prior)) for size in sizes])
    counts = counts[:, counts.sum(axis=0) > 0]
    group, y = (np.repeat(index.ravel(), counts.ravel()) for index in np.indices(counts.shape))

    def tested(splitter):
        return [np.bincount(y[test], minlength=counts.shape[1]).tolist() for _, test in splitter.split(y, y, group)]

    return {"groups": counts.tolist(), "plain": tested(GroupKFold(folds)), "stratified": tested(StratifiedGroupKFold(folds))}


def forward_case(rows, folds, window, gap, horizon):
    """Each fold as the first and last training row, and the first and last test row."""
    splits = TimeSeriesSplit(folds, max_train_size=window, gap=gap, test_size=horizon).split(np.empty(rows))
    sides = [[int(row) for row in (train[0], train[-1], test[0], test[-1])] for train, test in splits]
    return {"rows": rows, "window": window, "gap": gap, "horizon": horizon, "sides": sides}


shapes = [(8, 3), (12, 5), (25, 2), (30, 5), (40, 10), (120, 5)]
reference = {
    "grouped": [grouped_case(*shape, *rest) for shape in shapes for rest in [*product([2, 4], [0.4, 1.1])] * 5],
    "forward": [forward_case(*case) for case in product([23, 60], [2, 5], [None, 4], [0, 2], [None, 3])],
}
Path("tests/reference/splitters.json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
