"""Stores what scikit-learn's steps learn from real data, in preprocess.json.

Run from the repository's root, with the packages in requirements.txt.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.decomposition import PCA
from sklearn.feature_selection import SelectKBest, VarianceThreshold, f_classif, f_regression
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MinMaxScaler,
    OneHotEncoder,
    PolynomialFeatures,
    RobustScaler,
    StandardScaler,
    TargetEncoder,
)

values = {}

# Fitted on the first 300 patients, and applied to the next three.
x, y = load_diabetes(scaled=False, return_X_y=True)
for name, step in {
    "standard": StandardScaler(),
    "min_max": MinMaxScaler(),
    "robust": RobustScaler(),
    "polynomial": PolynomialFeatures(3, include_bias=False),
    "pca": PCA(6, svd_solver="full"),
    "variance": VarianceThreshold(20),
    "regression_best": SelectKBest(f_regression, k=4),
}.items():
    values[name] = step.fit(x[:300], y[:300]).transform(x[300:303])
values["f_regression"] = f_regression(x, y)[0]

x, y = load_breast_cancer(return_X_y=True)
values["f_classif"] = f_classif(x, y)[0]
pca = PCA(10, svd_solver="full").fit(x)
values["pca_components"], values["pca_ratios"] = pca.components_, pca.explained_variance_ratio_

penguins = pd.read_csv("examples/data/penguins.csv")
measurements, labels = ["bill_length_mm", "bill_depth_mm", "flipper_length_mm"], ["island", "sex"]
for strategy in ["mean", "median", "most_frequent"]:
    values[strategy] = SimpleImputer(strategy=strategy).fit(penguins[measurements]).statistics_

# Every ninth penguin. With a fold for each row, cross-fitting does not depend on a shuffle.
sample, mass = penguins[::9], penguins.body_mass_g.fillna(4000)
for name, target, kind in [
    ("target_numeric", mass, "continuous"),
    ("target_binary", penguins.species == "Gentoo", "binary"),
    ("target_multiclass", penguins.species, "multiclass"),
]:
    values[name] = TargetEncoder(smooth=10, target_type=kind).fit(penguins[labels], target).transform(sample[labels])
encoder = TargetEncoder(smooth=10, target_type="continuous", cv=len(sample))
values["target_cross_fitted"] = encoder.fit_transform(sample[labels], mass[::9])

prepare = make_column_transformer(
    (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), measurements),
    (OneHotEncoder(handle_unknown="ignore", sparse_output=False), labels),
)
folds = PredefinedSplit(np.arange(len(penguins)) % 5)
values["ridge_r2"] = cross_val_score(make_pipeline(prepare, Ridge(1.0)), penguins, mass, cv=folds)

flat = {name: np.ravel(array).tolist() for name, array in values.items()}
Path("tests/reference/preprocess.json").write_text(json.dumps(flat, separators=(",", ":")) + "\n")
