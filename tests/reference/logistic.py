"""Stores tightly converged logistic regressions from scikit-learn. Run from the repository's root."""

import json
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def named(data):
    return data.data, data.target_names[data.target]


cancer, diabetes = named(load_breast_cancer()), load_diabetes(scaled=False)
DATA = {
    "iris": named(load_iris()),
    "cancer": cancer,
    "wide cancer": (cancer[0][::25], cancer[1][::25]),
    "diabetes bands": (diabetes.data, (diabetes.target // 60).astype(int).astype(str)),
}


def model(alpha):
    return LogisticRegression(C=1 / alpha if alpha else np.inf, solver="newton-cholesky", tol=1e-13, max_iter=500)


def fit(data, alpha, weighted=False):
    x, y = DATA[data]
    fitted = model(alpha).fit(x, y, sample_weight=0.5 + np.arange(len(y)) % 4 if weighted else None)
    return {
        "data": data,
        "alpha": alpha,
        "weighted": weighted,
        "classes": fitted.classes_[-len(fitted.coef_):].tolist(),
        "coefficients": fitted.coef_.tolist(),
        "intercepts": fitted.intercept_.tolist(),
        "every_tenth_row": fitted.predict_proba(x[::10]).ravel().tolist(),
    }


def path(data, alphas):
    x, y = DATA[data]
    folds = PredefinedSplit(np.arange(len(y)) % 3)
    scaled = (make_pipeline(StandardScaler(), model(alpha)) for alpha in alphas)
    losses = [(-cross_val_score(each, x, y, cv=folds, scoring="neg_log_loss")).tolist() for each in scaled]
    return {"data": data, "alphas": alphas, "losses": losses}


fits = [
    fit("iris", 1.0),
    fit("iris", 1e-3, weighted=True),
    fit("cancer", 1.0),
    fit("cancer", 1e-2, weighted=True),
    fit("wide cancer", 0.1),
    fit("diabetes bands", 0.0),
    fit("diabetes bands", 30.0, weighted=True),
]
paths = [path(data, [1.0, 100.0, 0.1, 10.0]) for data in ["iris", "cancer"]]
Path("tests/reference/logistic.json").write_text(json.dumps({"fits": fits, "paths": paths}) + "\n")
