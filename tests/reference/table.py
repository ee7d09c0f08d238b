"""Stores scikit-learn's scores for the pipeline that `TableEncoder` stands for, in table.json.

Run from the repository's root, with the packages in requirements.txt. Given a CSV file and a numeric target, it
prints that file's scores instead: R² of `Ridge(1.0)` on five folds in order.
"""

import json
import sys
from pathlib import Path

import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler


def ridge_r2(path, target):
    table = pd.read_csv(path, keep_default_na=False, na_values=["", "NA"]).dropna(subset=target)
    y = table.pop(target)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        if table[name].dropna().str.match(r"\d{4}-\d\d-\d\d").all():
            time = pd.to_datetime(table.pop(name)).dt
            parts = [time.year, time.month, time.day, time.weekday + 1, time.hour + time.minute / 60 + time.second / 3600]
            table = table.assign(**{f"{name} {index}": part for index, part in enumerate(parts)})
    numbers = list(table.select_dtypes("number"))
    encoder = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median", keep_empty_features=True), StandardScaler()), numbers),
        remainder=OneHotEncoder(handle_unknown="ignore", max_categories=40, sparse_output=False),
    )
    return cross_val_score(make_pipeline(encoder, Ridge(1.0)), table, y, cv=KFold(5)).tolist()


if len(sys.argv) == 3:
    print(ridge_r2(*sys.argv[1:]))
else:
    scores = ridge_r2("examples/data/penguins.csv", "body_mass_g")
    Path("tests/reference/table.json").write_text(json.dumps({"ridge_r2": scores}) + "\n")
