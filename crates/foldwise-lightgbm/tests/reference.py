"""Writes reference.json: fold scores from LightGBM's Python package, 4.7.0, on the penguins."""

import json
from pathlib import Path

import lightgbm
import numpy as np
import pandas
from sklearn.metrics import log_loss, mean_squared_error

HERE = Path(__file__).parent
FOLDS, ROUNDS = 3, 30
BAGGING = {"bagging_fraction": 0.7, "bagging_freq": 1, "seed": 5}
CASES = [
    ("body_mass_g", False, {}),
    ("body_mass_g", True, {"num_leaves": 5, "learning_rate": 0.2, "min_data_per_group": 5}),
    ("body_mass_g", False, {"objective": "poisson", "colsample_bytree": 0.6, **BAGGING}),
    ("body_mass_g", False, {"objective": "l1", "reg_sqrt": "true", "max_bin": 16}),
    ("body_mass_g", False, {"boosting": "dart", "seed": 1}),
    ("body_mass_g", False, {"boosting": "rf", **BAGGING}),
    ("sex", False, {}),
    ("sex", True, {"sigmoid": 1.5, "reg_lambda": 2}),
    ("island", False, {}),
    ("species", True, {"objective": "ova"}),
]


def fold_scores(target, is_weighted, parameters):
    table = pandas.read_csv(HERE / "../../../examples/data/penguins.csv").dropna(subset=target)
    y, x = table[target].to_numpy(), table.drop(columns=target)
    x = x.astype({name: "category" for name in ("species", "island", "sex") if name != target})
    row = np.arange(len(y))
    weights = 0.5 + row % 4 if is_weighted else np.ones(len(y))
    is_number = target == "body_mass_g"
    for fold in range(FOLDS):
        train, test = row % FOLDS != fold, row % FOLDS == fold
        kind = lightgbm.LGBMRegressor if is_number else lightgbm.LGBMClassifier
        model = kind(n_estimators=ROUNDS, n_jobs=1, verbose=-1, **parameters)
        model.fit(x[train], y[train], sample_weight=weights[train] if is_weighted else None)
        if is_number:
            yield mean_squared_error(y[test], model.predict(x[test]), sample_weight=weights[test])
        else:
            shares = model.predict_proba(x[test])
            yield log_loss(y[test], shares / shares.sum(1, keepdims=True), sample_weight=weights[test])


cases = [
    [target, is_weighted, {name: str(value) for name, value in parameters.items()}, list(fold_scores(target, is_weighted, parameters))]
    for target, is_weighted, parameters in CASES
]
(HERE / "reference.json").write_text("[\n" + ",\n".join(map(json.dumps, cases)) + "\n]\n")
