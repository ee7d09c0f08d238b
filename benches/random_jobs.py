"""Draws random jobs, and times each beside scikit-learn's default call on the same splits.

`random_jobs.py [FIRST [COUNT]]` takes that many seeds. It fails if a job is slower, or if the scores differ.
"""

import json
import shutil
import sys
import warnings
from dataclasses import asdict, dataclass

from peers import environment

environment.enter()

import numpy as np
from peers.data import FOLDER
from peers.workloads import MSE, make_data
from sklearn import ensemble, feature_selection, linear_model, neighbors, preprocessing, tree
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

REGRESSORS = ["least squares", "ridge", "lasso", "k-NN", "tree", "forest"]
CLASSIFIERS = ["logistic", "logistic", "k-NN", "tree", "forest"]
SPLITTERS = ["10-fold", "10-fold", "stratified", "grouped", "hold-outs", "time series", "leave-one-out"]


@dataclass
class Job:
    seed: int
    rows: int
    numbers: int
    fields: int
    levels: int
    classes: int
    is_classification: bool
    is_f32: bool
    imputer: str
    scaler: str
    reducer: str
    kept: int
    model: str
    splitter: str

    def __str__(self):
        data = f"{self.rows:,} × {self.numbers}" + " f32" * self.is_f32
        data += f" and {self.fields} × {self.levels} levels" * bool(self.fields)
        steps = [self.imputer and f"{self.imputer} imputer", self.scaler and f"{self.scaler} scaler", self.reducer]
        model = self.model + f" of {self.classes} classes" * self.is_classification
        return f"{data}: {', '.join(filter(None, [*steps, model]))}; {self.splitter}"


def draw(seed):
    random = np.random.default_rng(seed)

    def pick(*items):
        return items[random.integers(len(items))]

    def size(low, high):
        return round(np.exp(random.uniform(np.log(low), np.log(high))))

    classes, splitter = pick(0, 0, 0, 2, 2, 5), pick(*SPLITTERS)
    model = pick(*(CLASSIFIERS if classes else REGRESSORS))
    # The sizes are bounded so that scikit-learn takes seconds at most.
    rows = size(60, 150) if splitter == "leave-one-out" else size(200, 10_000 if model in REGRESSORS[3:] else 50_000)
    numbers = size(2, min(1_000, (200_000 if model in ("tree", "forest") else 1_000_000) // rows))
    fields, levels = pick(0, 0, size(1, 6)), size(3, 50)
    reducer = pick("", "", "", "PCA", "k best", "squares" if numbers + fields * levels <= 12 else "")
    steps = pick("", "", "mean", "median"), pick("", "standard", "standard", "min-max", "robust"), reducer
    return Job(
        seed, rows, numbers, fields, levels, classes, classes > 0, pick(False, False, True), *steps,
        size(2, min(numbers, 20)), model, splitter,
    )


def data_of(job):
    random = np.random.default_rng(job.seed)
    x, y = make_data(job.rows, job.numbers, job.classes)
    if job.imputer:
        x[random.random(x.shape) < 0.05] = np.nan
    x = np.hstack([x, random.integers(job.levels, size=(job.rows, job.fields))])
    return x.astype(np.float32 if job.is_f32 else float), y


def pipeline(job, is_exact=False):
    """By default, scikit-learn's logistic regression may stop far short of the optimum, and its PCA may be random."""
    scalers = {
        "standard": preprocessing.StandardScaler(),
        "min-max": preprocessing.MinMaxScaler(),
        "robust": preprocessing.RobustScaler(),
    }
    steps = [SimpleImputer(strategy=job.imputer) if job.imputer else None, scalers.get(job.scaler)]
    if job.fields:
        numbers = make_pipeline(*[step for step in steps if step is not None] or ["passthrough"])
        # Only the linear models gain from its sparse output, and it stops short with those unless they are penalised.
        is_sparse = job.model in ("ridge", "logistic") and not job.reducer
        one_hot = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=is_sparse)
        steps = [make_column_transformer((numbers, slice(0, job.numbers)), (one_hot, slice(job.numbers, None)))]
    merit = feature_selection.f_classif if job.classes else feature_selection.f_regression
    reducers = {
        "PCA": PCA(job.kept, svd_solver="full" if is_exact else "auto", random_state=0),
        "k best": feature_selection.SelectKBest(merit, k=job.kept),
        "squares": preprocessing.PolynomialFeatures(2, include_bias=False),
    }
    kind, leaves = "Classifier" if job.classes else "Regressor", {"min_samples_leaf": 5, "random_state": 0}
    model = {
        "least squares": linear_model.LinearRegression(),
        "ridge": linear_model.Ridge(),
        "lasso": linear_model.Lasso(0.02),
        "logistic": linear_model.LogisticRegression(**({"solver": "newton-cholesky", "tol": 1e-8} if is_exact else {})),
        "k-NN": getattr(neighbors, f"KNeighbors{kind}")(),
        "tree": getattr(tree, f"DecisionTree{kind}")(**leaves),
        "forest": getattr(ensemble, f"RandomForest{kind}")(20, max_features=2, **leaves),
    }[job.model]
    return make_pipeline(*[step for step in [*steps, reducers.get(job.reducer), model] if step is not None])


def is_comparable(job):
    """Whether the two libraries mean the same model.

    Of several least-squares fits, they take the shortest in other units. A forest's split looks at so many columns
    that vary in foldwise, and at so many of any in scikit-learn, which matters where most are constant.
    """
    is_underdetermined = job.model == "least squares" and job.numbers + job.fields * job.levels >= job.rows / 2
    return job.reducer in ("PCA", "k best") or not (is_underdetermined or (job.model == "forest" and job.fields))


def tolerance(job, tested):
    """Relative for the squared error, and absolute for accuracy."""
    # Ties and bags are drawn at random.
    if job.model in ("tree", "forest") or (job.model == "k-NN" and (job.classes > 2 or job.fields)):
        return 3 / tested**0.5
    # Its iterative solvers stop short, and in f32 it rounds more.
    return max(0.01, 0.3 / tested**0.5) if job.model in ("lasso", "logistic") or job.fields or job.is_f32 else 1e-6


def compare(job):
    """How many times as fast foldwise is, its time, and what is wrong with the scores, if anything."""
    x, y = data_of(job)
    FOLDER.mkdir(parents=True, exist_ok=True)
    x.astype(float).tofile(FOLDER / "x")
    y.tofile(FOLDER / "y")
    ours = environment.run_rust("random_jobs", FOLDER, json.dumps(asdict(job)))
    sides = np.fromfile(FOLDER / "sides").reshape(-1, job.rows)
    splits = [(np.flatnonzero(side == 1), np.flatnonzero(side == 2)) for side in sides]
    scoring = "accuracy" if job.classes else MSE

    def score(model, x):
        return abs(cross_val_score(model, x, y, cv=splits, scoring=scoring, error_score="raise").mean())

    def is_near(theirs):
        return abs(theirs - ours["score"]) / (1 if job.classes else theirs) <= tolerance(job, (sides == 2).any(0).sum())

    theirs, seconds = environment.best_time(lambda: score(pipeline(job), x), 0.02)
    if is_comparable(job) and not is_near(theirs):
        theirs = score(pipeline(job, is_exact=True), x.astype(float))
    agrees = is_near(theirs) or not is_comparable(job)
    return seconds / ours["seconds"], ours["seconds"], "" if agrees else f"scores {ours['score']:.6g} and {theirs:.6g}"


def main():
    warnings.simplefilter("ignore")
    first, count = [*map(int, sys.argv[1:]), *(0, 200)[len(sys.argv) - 1 :]]
    results = []
    for job in map(draw, range(first, first + count)):
        ratio, seconds, complaint = compare(job)
        results.append((ratio, f"{job.seed} | {job} | {seconds:.3g} s | {ratio:.1f}× | {complaint}", complaint))
        print(results[-1][1], flush=True)
    shutil.rmtree(FOLDER)
    results.sort()
    unchecked = sum(not is_comparable(draw(seed)) for seed in range(first, first + count))
    print(f"\n{unchecked} jobs' scores cannot be compared")
    print(f"median {np.median([ratio for ratio, *_ in results]):.1f}×; the worst five:")
    print("\n".join(line for _, line, _ in results[:5]))
    sys.exit("\n".join(line for ratio, line, complaint in results if ratio < 1 or complaint) or None)


if __name__ == "__main__":
    main()
