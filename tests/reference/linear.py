"""Writes linear.json. Run from the repository's root.

Ordinary cases come from scikit-learn. Badly conditioned ones are solved in exact fractions.
"""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.linear_model import ElasticNet, LinearRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def data(name):
    if name == "diabetes":
        return load_diabetes(return_X_y=True, scaled=False)
    if name.startswith("auto"):
        power, mpg = np.loadtxt("tests/data/auto.csv", delimiter=",", skiprows=1).T
        return np.cumprod(np.tile(power[:, None], int(name[4:])), axis=1), mpg
    # The mean radius from the other measurements; "wide" has fewer rows than those.
    x = load_breast_cancer().data[: 12 if name == "wide" else None]
    return x[:, 1:], x[:, 0]


def model(alpha, l1_ratio):
    if l1_ratio is not None:
        return ElasticNet(alpha, l1_ratio=l1_ratio, tol=1e-12, max_iter=1_000_000)
    return Ridge(alpha, solver="svd") if alpha else LinearRegression(tol=1e-14)


def by_scikit_learn(name, alpha, l1_ratio, scaled, weighted):
    x, y = data(name)
    weights = 0.5 * (np.arange(len(y)) % 4) if weighted else np.ones(len(y))

    def fit(rows):
        steps = make_pipeline(*[StandardScaler()] * scaled, model(alpha, l1_ratio))
        return steps.fit(x[rows], y[rows], **{f"{step}__sample_weight": weights[rows] for step in steps.named_steps})

    mse = [
        np.average((fit(train).predict(x[test]) - y[test]) ** 2, weights=weights[test])
        for train, test in KFold(3).split(x)
    ]
    fitted = fit(slice(None))[-1]
    return dict(
        data=name, alpha=alpha, l1_ratio=l1_ratio, scaled=scaled, weighted=weighted,
        coefficients=list(fitted.coef_), intercept=fitted.intercept_, mse=mse,
    )


def solve(matrix, right):
    rows = np.column_stack([matrix, right])
    for pivot in range(len(rows)):
        rows[pivot] /= rows[pivot, pivot]
        for row in range(len(rows)):
            if row != pivot:
                rows[row] -= rows[row, pivot] * rows[pivot]
    return rows[:, -1]


def lasso(gram, right, alpha):
    """An active-set method, which ends only when the optimality conditions hold exactly."""
    beta, signs = np.full(len(right), Fraction(0)), np.zeros(len(right), object)
    while True:
        used = np.flatnonzero(signs)
        step = solve(gram[np.ix_(used, used)], right[used] - alpha * signs[used]) - beta[used]
        length = min([1] + [-b / s for b, s, sign in zip(beta[used], step, signs[used]) if s * sign < 0])
        beta[used] += length * step
        signs[beta == 0] = 0
        if length == 1:
            slopes = right - gram @ beta
            worst = np.argmax(abs(slopes))
            if abs(slopes[worst]) <= alpha:
                return beta
            signs[worst] = 1 if slopes[worst] > 0 else -1


def exactly(name, alpha, l1_ratio):
    x, y = (np.vectorize(Fraction)(values) for values in data(name))
    centred = x - x.sum(0) / len(y)
    gram, right = centred.T @ centred, centred.T @ y
    if l1_ratio is None:
        beta = solve(gram + Fraction(alpha) * np.eye(len(right), dtype=object), right)
    else:
        beta = lasso(gram, right, Fraction(alpha) * len(y))
    fitted = centred[:12] @ beta + y.sum() / len(y)
    return dict(
        data=name, alpha=alpha, l1_ratio=l1_ratio,
        coefficients=[float(value) for value in beta], fitted=[float(value) for value in fitted],
    )


PENALTIES = [(0, None), (0.1, None), (300, None), (0.01, 1), (0.5, 1), (0.02, 0.5), (1, 0.1)]
ordinary = [
    by_scikit_learn(name, alpha, l1_ratio, scaled, weighted)
    for name in ["diabetes", "cancer", "wide"]
    for alpha, l1_ratio in PENALTIES
    for scaled, weighted in [(False, False), (True, True)]
    if alpha or name != "wide"
]
exact = [
    exactly(*case)
    for case in [
        ("auto10", 0, None), ("auto10", 1, None), ("auto10", 1e12, None), ("auto6", 1e-3, None), ("wide", 1e-9, None),
        ("auto3", 0.01, 1), ("auto5", 1, 1), ("auto7", 0.01, 1), ("auto10", 1, 1), ("auto10", 1e-4, 1),
    ]
]
Path("tests/reference/linear.json").write_text(json.dumps(dict(ordinary=ordinary, exact=exact)) + "\n")
