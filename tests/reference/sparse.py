"""Stores TF-IDF values and L1 logistic regressions from scikit-learn. Run from the repository's root."""

import json
from pathlib import Path

import numpy as np
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

TRAIN = [
    "The cat sat on the mat; the CAT didn't stay.",
    "A dog sat on a log, 42 times_over",
    "Naïve café ÉCLAIRS, naïve cat",
    "",
    "Кошка и собака: dog-sat on the mat",
]
TEST = ["the cat and the dog sat on", "unknown words only", "CAFÉ кошка 42 7"]


def tf_idf(min_count, ngrams):
    fitted = TfidfVectorizer(min_df=min_count, ngram_range=(1, ngrams)).fit(TRAIN)
    values = fitted.transform(TRAIN + TEST).toarray().ravel().tolist()
    return {"min_count": min_count, "ngrams": ngrams, "terms": fitted.get_feature_names_out().tolist(), "values": values}


def logistic(name, alpha, l1_ratio):
    data = {"iris": load_iris, "cancer": load_breast_cancer}[name]()
    x, y = StandardScaler().fit_transform(data.data), data.target_names[data.target]
    model = LogisticRegression(C=1 / alpha, l1_ratio=l1_ratio, solver="saga", tol=1e-13, max_iter=200_000, random_state=0)
    model.fit(x, y, sample_weight=0.5 + np.arange(len(y)) % 4)
    return {
        "data": name,
        "alpha": alpha,
        "l1_ratio": l1_ratio,
        "classes": model.classes_[-len(model.coef_):].tolist(),
        "coefficients": model.coef_.ravel().tolist(),
        "intercepts": model.intercept_.tolist(),
    }


stored = {
    "train": TRAIN,
    "test": TEST,
    "tf_idf": [tf_idf(1, 1), tf_idf(2, 3)],
    "logistic": [logistic("iris", 3.0, 1.0), logistic("iris", 10.0, 0.3), logistic("cancer", 20.0, 1.0)],
}
Path("tests/reference/sparse.json").write_text(json.dumps(stored) + "\n")
