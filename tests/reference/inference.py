"""Writes inference.json: what SciPy, scikit-learn and MAPIE give for the methods in tests/inference.

Run from the repository's root, with the packages in requirements.txt.
"""

import json
from pathlib import Path

import numpy as np
from mapie.regression import CrossConformalRegressor
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsRegressor

random = np.random.default_rng(6)


def bootstrap():
    """So many draws that SciPy's own Monte Carlo error is negligible."""
    values = random.exponential(size=30).round(3)
    options = dict(n_resamples=1_000_000, batch=50_000, confidence_level=0.9, rng=random)
    result = stats.bootstrap((values,), np.var, method="percentile", **options)
    found = {"values": values, "standard_error": result.standard_error, "percentile": result.confidence_interval}
    options["n_resamples"] = 0
    for method in ["basic", "bca"]:
        found[method] = stats.bootstrap((values,), np.var, method=method, bootstrap_result=result, **options)
        found[method] = found[method].confidence_interval
    return found


def permutations(kind, first, second):
    def p_value(alternative):
        difference = lambda a, b: np.mean(a) - np.mean(b)
        options = dict(permutation_type=kind, n_resamples=np.inf, alternative=alternative)
        return stats.permutation_test((first, second), difference, **options).pvalue

    return {"first": first, "second": second, "p": [p_value(side) for side in ["less", "greater", "two-sided"]]}


def regression():
    x = random.standard_normal((47, 2)).round(3)
    y = (x @ [1.0, -0.5] + 0.3 * x[:, 0] ** 2 + 0.5 * random.standard_normal(len(x))).round(3)
    new = random.standard_normal((6, 2)).round(3)
    folds = PredefinedSplit(np.arange(len(x)) % 5)

    def plus(cv):
        model = CrossConformalRegressor(LinearRegression(), confidence_level=0.9, method="plus", cv=cv)
        return model.fit_conformalize(x, y).predict_interval(new)[1][:, :, 0].T

    models = [LinearRegression(), KNeighborsRegressor(3)]
    a, b = (-cross_val_score(model, x, y, cv=folds, scoring="neg_mean_squared_error") for model in models)
    # The corrected t is the plain paired t with its variance times 1 + folds * test rows / training rows.
    t = stats.ttest_rel(a, b).statistic / np.sqrt(1 + 5 / 4)
    difference = np.mean(a - b)
    compared = [t, 2 * stats.t.sf(abs(t), 4), *stats.t.interval(0.95, 4, difference, difference / t)]
    return {"x": x, "y": y, "new": new, "cv_plus": plus(folds), "jackknife_plus": plus(LeaveOneOut()), "compared": compared}


def wilson(hits, trials, level):
    return [hits, trials, level, *stats.binomtest(hits, trials).proportion_ci(level, method="wilson")]


reference = {
    "bootstrap": bootstrap(),
    "two_sample": permutations("independent", [0.1, 0.2, 0.3, 0.7, 0.9, 0.4], [0.3, 0.0, 0.1, 0.5]),
    "paired": permutations("samples", [0.3, 0.5, 0.9, 0.2, 0.8, 0.7, 0.4], [0.1, 0.6, 0.6, 0.2, 0.4, 0.6, 0.5]),
    "regression": regression(),
    "wilson": [wilson(*case) for case in [(45, 50, 0.95), (0, 7, 0.9), (20, 20, 0.99), (1, 100_000, 0.5)]],
    "mcnemar": [[a, b, stats.binomtest(a, a + b).pvalue] for a, b in [(9, 2), (0, 5), (4, 4), (130, 170)]],
    "t_quantiles": [[folds, stats.t.ppf(0.975, folds - 1)] for folds in [2, 30, 20_000]],
}
Path("tests/reference/inference.json").write_text(json.dumps(reference, default=np.ndarray.tolist) + "\n")
