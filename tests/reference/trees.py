"""Stores decision trees from scikit-learn. Run from the repository's root.

scikit-learn breaks tied splits at random, so a case is stored only if twenty seeds agree on it.
"""

import json
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

diabetes = load_diabetes(scaled=False)
DATA = {
    "iris": (load_iris().data, load_iris().target_names[load_iris().target]),
    "cancer": (load_breast_cancer().data, load_breast_cancer().target_names[load_breast_cancer().target]),
    "diabetes bands": (diabetes.data, (diabetes.target // 60).astype(int).astype(str)),
    "diabetes": (diabetes.data, diabetes.target),
}


def agreed(result):
    """`result(seed)`, or None if it depends on the seed."""
    first, *others = (np.ravel(result(seed)) for seed in range(20))
    return first.tolist() if all(np.allclose(other, first, rtol=1e-12, atol=0) for other in others) else None


def case(data, criterion, depth, leaf, weighted):
    x, y = DATA[data]
    is_number = criterion == "squared_error"
    weights = 0.3 + np.arange(len(y)) % 7 if weighted else None
    folds = PredefinedSplit(np.arange(len(y)) % 3)

    def tree(seed):
        kind = DecisionTreeRegressor if is_number else DecisionTreeClassifier
        return kind(criterion=criterion, max_depth=depth, min_samples_leaf=leaf, random_state=seed)

    def fit(seed):
        return tree(seed).fit(x, y, sample_weight=weights)

    def losses(seed):
        scoring = "neg_mean_squared_error" if is_number else "neg_log_loss"
        return -cross_val_score(tree(seed), x, y, cv=folds, scoring=scoring)

    outputs = agreed(lambda seed: (fit(seed).predict if is_number else fit(seed).predict_proba)(x[::5]))
    return {
        "data": data,
        "criterion": criterion,
        "depth": depth,
        "leaf": leaf,
        "weighted": weighted,
        "every_fifth_row": outputs,
        "importances": agreed(lambda seed: fit(seed).feature_importances_),
        "losses": None if weighted else agreed(losses),
    }


cases = [
    case(data, criterion, depth, leaf, weighted)
    for data, criteria, depth, leaf in [
        ("iris", ["gini", "entropy"], 3, 1),
        ("cancer", ["gini", "entropy"], 2, 20),
        ("diabetes bands", ["gini", "entropy"], 3, 15),
        ("diabetes", ["squared_error"], 2, 1),
        ("diabetes", ["squared_error"], 6, 12),
    ]
    for criterion in criteria
    for weighted in [False, True]
]
Path("tests/reference/trees.json").write_text(json.dumps([each for each in cases if each["every_fifth_row"]]) + "\n")
