"""The shapes of data that the ten workloads lack, each with scikit-learn's general call."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Callable, Optional

import numpy as np
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from peers.data import Data
from peers.workloads import MSE, WORKLOADS, Workload, make_data, scaled, score


def single(classes, model, scoring, **settings):
    return Workload(0, 0, classes, partial(score, model, scoring), **settings)


def nested(classes, model, grid, scoring):
    return single(classes, GridSearchCV(scaled(model), grid, cv=KFold(3), scoring=scoring), scoring)


def log_loss_of_known_classes(model, x, y):
    """The usual scorer fails on a fold that lacks a class."""
    return log_loss(y, model.predict_proba(x), labels=model.classes_)


JOBS = WORKLOADS | {
    "ridge-cv": single(0, scaled(Ridge(1)), MSE),
    "lasso-cv": single(0, scaled(Lasso(0.02)), MSE, tolerance=1e-3),
    "logistic-cv": single(2, scaled(LogisticRegression(max_iter=1000)), log_loss_of_known_classes, tolerance=1e-3),
    "tree-cv": single(2, DecisionTreeClassifier(max_depth=8, random_state=0), "accuracy"),
    "knn-unscaled": single(2, KNeighborsClassifier(), "accuracy"),
    "knn-nested": nested(2, KNeighborsClassifier(), {"model__n_neighbors": [1, 5, 15, 45]}, "accuracy"),
    "ridge-nested": nested(0, Ridge(), {"model__alpha": np.logspace(-2, 5, 8)}, MSE),
}
CONVERGED_LOGISTIC = partial(score, scaled(LogisticRegression(tol=1e-8, max_iter=1000)), log_loss_of_known_classes)


def widened_ridge(x, *rest):
    """Given f32, scikit-learn's ridge solves in f32, which moves its score by 6e-8. foldwise solves in f64."""
    return JOBS["ridge-cv"].general(x.astype(float), *rest)


@dataclass
class Shape:
    job: str
    label: str
    rows: int
    columns: int
    change: Callable = lambda data: data
    classes: int = 0
    # Why the scores need not agree.
    caveat: str = ""
    # Stands in for the job's general call.
    peer: Optional[Callable] = None

    def __post_init__(self):
        if self.job.startswith("tree"):
            self.caveat = "tied splits"
        if self.job.startswith("knn") and self.change is with_weights:
            self.caveat = "its k-NN takes no weights"
        if self.job == "ridge-cv" and self.change is narrowed and not self.peer:
            self.caveat = "it solves in f32"

    def data(self):
        return self.change(Data(*make_data(self.rows, self.columns, self.classes or JOBS[self.job].classes)))


def column_major(data):
    return replace(data, x=np.asfortranarray(data.x))


def narrowed(data):
    return replace(data, x=data.x.astype(np.float32))


def duplicated(data):
    return replace(data, x=data.x[np.arange(len(data.x)) % 50])


def binary(data):
    return replace(data, x=(data.x > data.x.mean(0)).astype(float))


def one_hot(data):
    """The levels are equally common, so that most rows tie for last place even after scaling."""
    rows, columns = data.x.shape
    return replace(data, x=np.eye(columns)[np.arange(rows) % columns])


def in_two_clusters(data):
    """Half the rows lie 1e5 further along one column, which would swamp the rest in `f32`."""
    x = (data.x - data.x.mean(0)) / data.x.std(0)
    x[::2, 0] += 1e5
    return replace(data, x=x)


def with_weights(data):
    return replace(data, weights=np.random.default_rng(1).uniform(0.5, 2, len(data.y)))


def with_groups(data):
    return replace(data, groups=np.arange(len(data.y)) // 5)


def each_model(label, sizes, change=lambda data: data):
    """The sizes are for k-NN, ridge, the lasso, logistic regression and the tree."""
    jobs = ["knn-cv", "ridge-cv", "lasso-cv", "logistic-cv", "tree-cv"]
    return [Shape(job, label, *size, change) for job, size in zip(jobs, sizes)]


def each_shortcut(label, change):
    rows = {"knn-grid": 300, "knn-loo": 500, "ols-loo": 500, "ridge-grid": 1_000, "lasso-grid": 300}
    rows |= {"logistic-grid": 2_000, "tree-grid": 1_000}
    return [Shape(job, label, count, 20, change) for job, count in rows.items()]


ORDINARY = [(10_000, 30), (50_000, 50), (50_000, 50), (50_000, 50), (5_000, 20)]
SHAPES = [
    *each_model("2 columns", [(30_000, 2), (500_000, 2), (500_000, 2), (200_000, 2), (50_000, 2)]),
    *each_model("1,000 columns", [(3_000, 1_000), (3_000, 1_000), (1_200, 1_000), (3_000, 1_000), (300, 1_000)]),
    *each_model("more columns than rows", [(200, 5_000), (200, 5_000), (100, 2_000), (200, 5_000), (100, 2_000)]),
    *each_model("column-major", ORDINARY, column_major),
    *each_model("f32", ORDINARY, narrowed),
    Shape("ridge-cv", "f32, solved in f64", 50_000, 50, narrowed, peer=widened_ridge),
    Shape("knn-cv", "100 classes", 10_000, 30, classes=100, caveat="tied votes"),
    Shape("logistic-cv", "100 classes", 3_000, 20, classes=100),
    Shape("logistic-cv", "100 classes, 500 columns", 1_000, 500, classes=100, caveat="it stops short of the optimum"),
    Shape("logistic-cv", "100 classes, 500 columns, converged", 1_000, 500, classes=100, peer=CONVERGED_LOGISTIC),
    Shape("tree-cv", "100 classes", 5_000, 20, classes=100),
    Shape("knn-cv", "50 distinct rows", 10_000, 30, duplicated, caveat="tied distances"),
    Shape("knn-cv", "binary columns", 10_000, 30, binary, caveat="tied distances"),
    Shape("knn-cv", "one-hot columns", 3_000, 1_000, one_hot, caveat="tied distances"),
    Shape("knn-unscaled", "two clusters", 30_000, 30, in_two_clusters),
    Shape("knn-nested", "nested search", 2_000, 20),
    Shape("ridge-nested", "nested search", 10_000, 20),
    *each_shortcut("weights", with_weights),
    *each_shortcut("groups", with_groups),
]
