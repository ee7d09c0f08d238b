"""The ten workloads: their data, and how scikit-learn and the special routes run them.

A route takes `(x, y, folds, jobs)` and returns the mean score of its best candidate, refit included.
"""

from dataclasses import dataclass
from functools import partial
from typing import Callable, Optional

import numpy as np
from cvmatrix.cvmatrix import CVMatrix
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import (
    Lasso,
    LassoCV,
    LinearRegression,
    LogisticRegression,
    LogisticRegressionCV,
    Ridge,
    RidgeCV,
)
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

MSE = "neg_mean_squared_error"
ODD_K = list(range(1, 50, 2))
RIDGE_ALPHAS = np.logspace(-2, 5, 50)
LASSO_ALPHAS = np.logspace(-4, 0, 100)
LOGISTIC_ALPHAS = np.logspace(-2, 4, 20)


def make_data(rows, columns, classes):
    """Correlated normal columns in mixed units, and a target that is linear in every fourth."""
    random = np.random.default_rng(0)
    x = random.standard_normal((rows, columns)) + 0.6 * random.standard_normal((rows, 1))
    signal = x[:, ::4] @ random.standard_normal(len(range(0, columns, 4)))
    y = signal / signal.std() + 0.5 * random.standard_normal(rows)
    x = x * np.logspace(-1, 2, columns) + random.uniform(-10, 10, columns)
    return x, (y > 0).astype(float) if classes else y


class PredictMean(RegressorMixin, BaseEstimator):
    def fit(self, x, y):
        self.mean_ = y.mean()
        return self

    def predict(self, x):
        return np.full(len(x), self.mean_)


def scaled(model):
    return Pipeline([("scaler", StandardScaler()), ("model", model)])


def score(model, scoring, x, y, folds, jobs):
    return abs(cross_val_score(model, x, y, cv=folds, scoring=scoring, n_jobs=jobs).mean())


def search(model, grid, scoring, x, y, folds, jobs):
    return abs(GridSearchCV(model, grid, cv=folds, scoring=scoring, n_jobs=jobs).fit(x, y).best_score_)


def one_neighbour_search_a_fold(x, y, folds, jobs):
    last = np.array(ODD_K) - 1
    accuracy = []
    for train, test in folds.split(x):
        scaler = StandardScaler().fit(x[train])
        index = NearestNeighbors(n_neighbors=ODD_K[-1], n_jobs=jobs).fit(scaler.transform(x[train]))
        distance, neighbour = index.kneighbors(scaler.transform(x[test]))
        sign = 2 * y[train][neighbour] - 1
        votes = np.hstack([sign.cumsum(1)[:, last], (sign / distance).cumsum(1)[:, last]])
        accuracy.append(((votes > 0) == y[test, None]).mean(0))
    scaled(KNeighborsClassifier()).fit(x, y)
    return np.mean(accuracy, 0).max()


def ridge_cv_leverages(x, y, folds, jobs):
    # The scaler does not change a least-squares prediction, and this penalty is below rounding.
    return -RidgeCV(alphas=[1e-10]).fit(StandardScaler().fit_transform(x), y).best_score_


def cvmatrix_with_eigh(x, y, folds, jobs):
    products = CVMatrix(center_X=True, center_Y=True, scale_X=True, scale_Y=False, ddof=0)
    products.fit(x, y[:, None])
    mse = []
    for _, test in folds.split(x):
        (xx, xy), (x_mean, x_std, y_mean, _) = products.training_XTX_XTY(test)
        values, vectors = np.linalg.eigh(xx)
        path = vectors @ (vectors.T @ xy / (values[:, None] + RIDGE_ALPHAS))
        mse.append((((x[test] - x_mean) / x_std @ path + y_mean - y[test, None]) ** 2).mean(0))
    mse = np.mean(mse, 0)
    scaled(Ridge(RIDGE_ALPHAS[mse.argmin()])).fit(x, y)
    return mse.min()


# These two scale once, outside the folds, so their scores agree with the others only roughly.
def lasso_cv(x, y, folds, jobs):
    fitted = LassoCV(alphas=LASSO_ALPHAS, cv=folds, n_jobs=jobs).fit(StandardScaler().fit_transform(x), y)
    return fitted.mse_path_.mean(1).min()


def logistic_cv(x, y, folds, jobs):
    fitted = LogisticRegressionCV(
        Cs=1 / LOGISTIC_ALPHAS[::-1], l1_ratios=(0,), cv=folds, scoring="neg_log_loss", n_jobs=jobs,
        use_legacy_attributes=False,
    ).fit(StandardScaler().fit_transform(x), y)
    return -fitted.scores_.mean(0).max()


@dataclass
class Workload:
    rows: int
    columns: int
    classes: bool
    general: Callable
    general_target: Optional[float] = None
    special: Optional[Callable] = None
    special_target: Optional[float] = None
    leave_one_out: bool = False
    # Relative. Iterative peers stop at their default tolerance, and trees break ties at random.
    tolerance: float = 1e-9


def knn(k):
    return partial(score, scaled(KNeighborsClassifier(k)), "accuracy")


WORKLOADS = {
    "small": Workload(150, 4, True, knn(5), 100),
    "fold-loop": Workload(1_000_000, 20, False, partial(score, PredictMean(), MSE), 1.8),
    "knn-cv": Workload(20_000, 30, True, knn(19), 3),
    "knn-grid": Workload(
        5_000, 30, True,
        partial(
            search, scaled(KNeighborsClassifier()),
            {"model__n_neighbors": ODD_K, "model__weights": ["uniform", "distance"]}, "accuracy",
        ),
        100, one_neighbour_search_a_fold, 3,
    ),
    "knn-loo": Workload(10_000, 20, True, knn(19), 100, leave_one_out=True),
    "ols-loo": Workload(
        10_000, 20, False, partial(score, scaled(LinearRegression()), MSE), 10_000, ridge_cv_leverages, 2,
        leave_one_out=True,
    ),
    "ridge-grid": Workload(
        100_000, 100, False, partial(search, scaled(Ridge()), {"model__alpha": RIDGE_ALPHAS}, MSE), 500,
        cvmatrix_with_eigh, 2,
    ),
    "lasso-grid": Workload(
        20_000, 200, False, partial(search, scaled(Lasso()), {"model__alpha": LASSO_ALPHAS}, MSE), None,
        lasso_cv, 4, tolerance=1e-4,
    ),
    "logistic-grid": Workload(
        20_000, 50, True,
        partial(search, scaled(LogisticRegression()), {"model__C": 1 / LOGISTIC_ALPHAS}, "neg_log_loss"), None,
        logistic_cv, 3, tolerance=1e-4,
    ),
    "tree-grid": Workload(
        20_000, 20, True,
        partial(search, DecisionTreeClassifier(random_state=0), {"max_depth": range(1, 21)}, "accuracy"), 50,
        tolerance=1e-3,
    ),
}
