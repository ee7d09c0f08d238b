"""The workloads: their data, and how scikit-learn and the special routes run them.

A route takes `(x, y, folds, jobs)` and returns the mean score of its best candidate, refit included.
"""

from dataclasses import dataclass, field
from functools import partial
from typing import Callable, Optional

import numpy as np
from cvmatrix.cvmatrix import CVMatrix
from lightgbm import LGBMRegressor
from scipy import sparse
from sklearn import config_context
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import (
    Lasso,
    LassoCV,
    LinearRegression,
    LogisticRegression,
    LogisticRegressionCV,
    Ridge,
    RidgeCV,
)
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import has_fit_parameter

MSE = "neg_mean_squared_error"
ODD_K = list(range(1, 50, 2))
RIDGE_ALPHAS = np.logspace(-2, 5, 50)
LASSO_ALPHAS = np.logspace(-4, 0, 100)
LOGISTIC_ALPHAS = np.logspace(-2, 4, 20)
MIXED_ALPHAS = np.logspace(-2, 4, 20)
WIDE_ALPHAS = np.logspace(0, 6, 20)
TEXT_ALPHAS = np.logspace(-1, 2, 10)


def make_data(rows, columns, classes):
    """Correlated normal columns in mixed units, and a target that is linear in every fourth."""
    random = np.random.default_rng(0)
    x = random.standard_normal((rows, columns)) + 0.6 * random.standard_normal((rows, 1))
    signal = x[:, ::4] @ random.standard_normal(len(range(0, columns, 4)))
    y = signal / signal.std() + 0.5 * random.standard_normal(rows)
    if classes:
        y = (y.argsort().argsort() * classes // rows if classes > 2 else y > 0).astype(float)
    return x * np.logspace(-1, 2, columns) + random.uniform(-10, 10, columns), y


def make_fields(rows, columns, classes, levels=1000):
    """Half the columns are numbers. The rest are codes, and each level has its own effect on the target."""
    random = np.random.default_rng(1)
    numbers, y = make_data(rows, columns // 2, classes)
    codes = random.integers(levels, size=(rows, columns // 2))
    return np.hstack([numbers, codes]), y + sum(0.5 * random.standard_normal(levels)[field] for field in codes.T)


def with_gaps(x, y, columns=None):
    """One value in twenty is missing from so many of the first columns."""
    numbers = x[:, :columns]
    numbers[np.random.default_rng(2).random(numbers.shape) < 0.05] = np.nan
    return x, y


def make_factors(rows, columns, classes):
    """Ten factors with loadings of standard deviation 0.3, plus unit noise, and a target that is linear in them."""
    random = np.random.default_rng(0)
    factors = random.standard_normal((rows, 10))
    x = factors @ random.normal(0, 0.3, (10, columns)) + random.standard_normal((rows, columns))
    return x, factors @ random.standard_normal(10) + random.standard_normal(rows)


def make_counts(rows, columns, classes):
    """Counts of 12 words a row, drawn by Zipf's law, and two classes whose log-odds are linear in them."""
    random = np.random.default_rng(0)
    frequency = 1 / np.arange(1, columns + 1)
    words = random.choice(columns, size=12 * rows, p=frequency / frequency.sum())
    x = sparse.csr_array((np.ones(len(words)), (np.arange(rows).repeat(12), words)), shape=(rows, columns))
    odds = x @ random.standard_normal(columns)
    return x, (odds - np.median(odds) > random.logistic(size=rows)).astype(float)


class PredictMean(RegressorMixin, BaseEstimator):
    def fit(self, x, y):
        self.mean_ = y.mean()
        return self

    def predict(self, x):
        return np.full(len(x), self.mean_)


def scaled(model):
    return Pipeline([("scaler", StandardScaler()), ("model", model)])


def score(model, scoring, x, y, folds, jobs, **weights):
    with config_context(enable_metadata_routing=bool(weights)):
        model, scoring = weighted(model, scoring) if weights else (model, scoring)
        scores = cross_val_score(model, x, y, cv=folds, scoring=scoring, n_jobs=jobs, params=weights)
        # In a fold of one row the weight cancels out, so foldwise pools such folds.
        return abs(np.average(scores, weights=weights.get("sample_weight") if len(scores) == len(y) else None))


def search(model, grid, scoring, x, y, folds, jobs, **weights):
    with config_context(enable_metadata_routing=bool(weights)):
        model, scoring = weighted(model, scoring) if weights else (model, scoring)
        return abs(GridSearchCV(model, grid, cv=folds, scoring=scoring, n_jobs=jobs).fit(x, y, **weights).best_score_)


def weighted(model, scoring):
    """The model and the scorer, with the weights routed to every step that takes them."""
    model = clone(model)
    for step in model.named_steps.values() if isinstance(model, Pipeline) else [model]:
        if has_fit_parameter(step, "sample_weight"):
            step.set_fit_request(sample_weight=True)
    return model, get_scorer(scoring).set_score_request(sample_weight=True)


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


def ridge_cv_on_wide_data(x, y, folds, jobs):
    return -RidgeCV(alphas=WIDE_ALPHAS).fit(x, y).best_score_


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
    return logistic_path(LOGISTIC_ALPHAS, StandardScaler().fit_transform(x), y, folds, jobs)


def logistic_path(alphas, x, y, folds, jobs):
    fitted = LogisticRegressionCV(
        Cs=1 / alphas[::-1], l1_ratios=(0,), cv=folds, scoring="neg_log_loss", n_jobs=jobs,
        use_legacy_attributes=False,
    ).fit(x, y)
    return -fitted.scores_.mean(0).max()


@dataclass
class Workload:
    rows: int
    columns: int
    # 0 for a quantity.
    classes: int
    general: Callable
    general_target: Optional[float] = None
    special: Optional[Callable] = None
    special_target: Optional[float] = None
    leave_one_out: bool = False
    # Relative. Iterative peers stop at their default tolerance, and trees break ties at random.
    tolerance: float = 1e-9
    # The power of the rows that the method's time grows with.
    order: int = 1
    # The Rust libraries that are not run, each with the reason.
    left_out: dict = field(default_factory=dict)
    # Gives the features and the target, from the rows, columns and classes.
    make: Callable = make_data


def knn(k):
    return partial(score, scaled(KNeighborsClassifier(k)), "accuracy")


def one_hot_ridge():
    parts = (StandardScaler(), slice(0, 4)), (OneHotEncoder(handle_unknown="ignore"), slice(4, 8))
    return make_pipeline(make_column_transformer(*parts), Ridge())


def mixed_ridge():
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    parts = (numbers, slice(0, 4)), (OneHotEncoder(handle_unknown="ignore"), slice(4, 8))
    return make_pipeline(make_column_transformer(*parts), Ridge())


NOT_RUN = dict.fromkeys(["linfa", "smartcore"], "not run")
DENSE_ONLY = dict.fromkeys(["linfa", "smartcore"], "dense only")

WORKLOADS = {
    "small": Workload(150, 4, 2, knn(5), 100, order=2),
    "fold-loop": Workload(
        1_000_000, 20, 0, partial(score, PredictMean(), MSE), 1.8,
        left_out=dict.fromkeys(["linfa", "smartcore"], "no model to time"),
    ),
    "knn-cv": Workload(20_000, 30, 2, knn(19), 8, order=2),
    "knn-grid": Workload(
        5_000, 30, 2,
        partial(
            search, scaled(KNeighborsClassifier()),
            {"model__n_neighbors": ODD_K, "model__weights": ["uniform", "distance"]}, "accuracy",
        ),
        100, one_neighbour_search_a_fold, 3, order=2,
    ),
    "knn-loo": Workload(10_000, 20, 2, knn(19), 100, leave_one_out=True, order=2),
    "ols-loo": Workload(
        10_000, 20, 0, partial(score, scaled(LinearRegression()), MSE), 10_000, ridge_cv_leverages, 2,
        leave_one_out=True,
    ),
    "ridge-grid": Workload(
        100_000, 100, 0, partial(search, scaled(Ridge()), {"model__alpha": RIDGE_ALPHAS}, MSE), 900,
        cvmatrix_with_eigh, 3, left_out={"linfa": "no direct solver"},
    ),
    "lasso-grid": Workload(
        20_000, 200, 0, partial(search, scaled(Lasso()), {"model__alpha": LASSO_ALPHAS}, MSE), None,
        lasso_cv, 4, tolerance=1e-4,
    ),
    "logistic-grid": Workload(
        20_000, 50, 2,
        partial(search, scaled(LogisticRegression()), {"model__C": 1 / LOGISTIC_ALPHAS}, "neg_log_loss"), None,
        logistic_cv, 6, tolerance=1e-4,
    ),
    "tree-grid": Workload(
        20_000, 20, 2,
        partial(search, DecisionTreeClassifier(random_state=0), {"max_depth": range(1, 21)}, "accuracy"), 50,
        tolerance=1e-3,
    ),
    "forest-grid": Workload(
        5_000, 20, 2,
        partial(
            search, RandomForestClassifier(random_state=0),
            {"n_estimators": range(20, 101, 20), "max_features": [2, 4, 8]}, "accuracy",
        ),
        10, tolerance=1e-2, left_out=NOT_RUN,
    ),
    "boost-grid": Workload(
        10_000, 20, 0,
        partial(
            search, LGBMRegressor(n_jobs=1, verbose=-1),
            {"n_estimators": range(50, 401, 50), "num_leaves": [7, 15, 31]}, MSE,
        ),
        3.5, tolerance=1e-6, left_out=NOT_RUN,
    ),
    "onehot-ridge": Workload(
        30_000, 8, 0, partial(score, one_hot_ridge(), MSE), 3, tolerance=1e-4, left_out=DENSE_ONLY, make=make_fields
    ),
    "mixed-grid": Workload(
        100_000, 8, 0, partial(search, mixed_ridge(), {"ridge__alpha": MIXED_ALPHAS}, MSE), 50, tolerance=1e-4,
        left_out=NOT_RUN, make=lambda *size: with_gaps(*make_fields(*size, levels=100), columns=4),
    ),
    "imputed-loo": Workload(
        5_000, 20, 0, partial(score, make_pipeline(SimpleImputer(), StandardScaler(), Ridge()), MSE), 200,
        leave_one_out=True, left_out=NOT_RUN, make=lambda *size: with_gaps(*make_data(*size)),
    ),
    "pca-wide": Workload(
        3_000, 3_000, 0, partial(score, make_pipeline(PCA(10, random_state=0), Ridge()), MSE), 1.5, tolerance=1e-6,
        left_out=NOT_RUN, make=make_factors,
    ),
    "wide-loo": Workload(
        400, 4_000, 0, partial(search, Ridge(), {"alpha": WIDE_ALPHAS}, MSE), None, ridge_cv_on_wide_data, 1.5,
        leave_one_out=True, order=3, left_out=NOT_RUN, make=make_factors,
    ),
    "text-grid": Workload(
        30_000, 8_000, 2, partial(search, LogisticRegression(), {"C": 1 / TEXT_ALPHAS}, "neg_log_loss"), None,
        partial(logistic_path, TEXT_ALPHAS), 2, tolerance=1e-3, left_out=DENSE_ONLY, make=make_counts,
    ),
}
