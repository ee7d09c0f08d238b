"""Writes knn.json: scikit-learn's k-NN predictions on data without ties."""

import json
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

random = np.random.default_rng(0)
x, queries = (np.round(random.standard_normal((rows, 11)) * np.linspace(1, 3, 11), 7) for rows in (60, 8))
numbers = np.round(x[:, 0] + x[:, 7] + random.standard_normal(len(x)), 4)
classes = np.digitize(numbers, [-1, 1.5])

cases = []
for k, weights, p in product([1, 6], ["uniform", "distance"], [1, 1.5, 2, 3, 20, np.inf]):
    settings = {"n_neighbors": k, "weights": weights, "p": p}
    cases.append({
        "k": k,
        "by_distance": weights == "distance",
        "p": None if p == np.inf else p,
        "means": KNeighborsRegressor(**settings).fit(x, numbers).predict(queries).tolist(),
        "probabilities": KNeighborsClassifier(**settings).fit(x, classes).predict_proba(queries).ravel().tolist(),
    })

scaled = make_pipeline(StandardScaler(), KNeighborsRegressor(5, weights="distance"))
stored = {
    "x": x.tolist(),
    "queries": queries.tolist(),
    "numbers": numbers.tolist(),
    "classes": classes.tolist(),
    "cases": cases,
    "scaled_leave_one_out": cross_val_predict(scaled, x, numbers, cv=LeaveOneOut()).tolist(),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")
