"""Stores calibration, stacking, selection and multi-label metrics from scikit-learn. Run from the repository's root."""

import json
from pathlib import Path

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit, logsumexp
from sklearn import metrics
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_breast_cancer, load_diabetes, load_iris
from sklearn.ensemble import StackingClassifier, StackingRegressor
from sklearn.feature_selection import RFECV, SequentialFeatureSelector
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

cancer, iris, diabetes = load_breast_cancer(), load_iris(), load_diabetes(scaled=False)
CLASSES = {
    "cancer": (cancer.data[:, :2], cancer.target_names[cancer.target]),
    "whole cancer": (cancer.data, cancer.target_names[cancer.target]),
    "iris": (iris.data, iris.target_names[iris.target]),
}
X, Y = diabetes.data, diabetes.target


def thirds(y):
    return PredefinedSplit(np.arange(len(y)) % 3)


def logistic(c=1.0):
    return LogisticRegression(C=c, solver="newton-cholesky", tol=1e-12)


class AgainstTheRest(LogisticRegression):
    """Its decision scores are foldwise's: each class's log-odds against all the others."""

    def decision_function(self, x):
        scores = super().decision_function(x)
        if scores.ndim == 1:
            return scores
        rest = [logsumexp(np.delete(scores, column, axis=1), axis=1) for column in range(scores.shape[1])]
        return scores - np.column_stack(rest)


def calibrated(data, method, weighted):
    x, y = CLASSES[data]
    model = KNeighborsClassifier(7) if data == "whole cancer" else AgainstTheRest(solver="newton-cholesky", tol=1e-12)
    weights = 1.0 + np.arange(len(y)) % 4 if weighted else None
    fitted = CalibratedClassifierCV(model, method=method, cv=thirds(y), ensemble=False).fit(x, y, sample_weight=weights)
    return [data, method, weighted, fitted.predict_proba(x[::10]).ravel().tolist()]


def stacked(data):
    x, y = CLASSES[data]
    members = [("weak", logistic(0.01)), ("strong", logistic())]
    return StackingClassifier(members, logistic(), cv=thirds(y)).fit(x, y).predict_proba(x[::10]).ravel().tolist()


def sequential(model, direction, count, scoring="neg_mean_squared_error"):
    tolerance = 1e-12 if count == "auto" else None
    selector = SequentialFeatureSelector(
        model, n_features_to_select=count, tol=tolerance, direction=direction, scoring=scoring, cv=thirds(Y)
    )
    return selector.fit(X, Y).get_support(indices=True).tolist()


def multi_label():
    rng = np.random.default_rng(1)
    truth = rng.random((40, 4)) < [0.1, 0.3, 0.5, 0.8]
    predicted = truth ^ (rng.random((40, 4)) < 0.25)
    weights = rng.integers(0, 4, 40).astype(float)
    scores = [metrics.hamming_loss(truth, predicted, sample_weight=weights)]
    for score in [metrics.precision_score, metrics.recall_score, metrics.f1_score, metrics.jaccard_score]:
        for average in ["micro", "macro", "weighted", "samples"]:
            scores.append(score(truth, predicted, average=average, sample_weight=weights, zero_division=0))
    return [truth.tolist(), predicted.tolist(), weights.tolist(), scores]


x, y = CLASSES["cancer"]
held_out = cross_val_predict(logistic(0.01), x, y, cv=thirds(y), method="predict_proba")[:, 1]
odds, is_malignant = logit(held_out), y == "malignant"
elimination = RFECV(Ridge(10.0), scoring="neg_mean_squared_error", cv=thirds(Y)).fit(X, Y)
regressors = [("ridge", Ridge(10.0)), ("knn", KNeighborsRegressor(9))]
values = {
    "calibrated": [
        calibrated(data, method, weighted)
        for data, weighted in [("cancer", False), ("cancer", True), ("iris", False), ("whole cancer", False)]
        for method in ["sigmoid", "isotonic"]
    ],
    "held_out": held_out[::10].tolist(),
    "slope": logistic(np.inf).fit(odds[:, None], is_malignant).coef_[0, 0],
    "intercept": brentq(lambda shift: np.mean(expit(odds + shift) - is_malignant), -5, 5, xtol=1e-15),
    "stacked_classes": [stacked("cancer"), stacked("iris")],
    "stacked_numbers": StackingRegressor(regressors, LinearRegression(), cv=thirds(Y)).fit(X, Y).predict(X[::10]).tolist(),
    "selected": [
        sequential(LinearRegression(), "forward", 4),
        sequential(LinearRegression(), "forward", "auto"),
        sequential(LinearRegression(), "backward", 4),
        sequential(Ridge(1000.0), "forward", 5, "neg_mean_absolute_error"),
        elimination.get_support(indices=True).tolist(),
    ],
    "elimination_losses": (-elimination.cv_results_["mean_test_score"][::-1]).tolist(),
    "multi_label": multi_label(),
}
Path("tests/reference/combining.json").write_text(json.dumps(values) + "\n")
