"""Writes metrics.json: inputs, and what scikit-learn makes of them, keyed by each scorer's name."""

import json
from pathlib import Path

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve

ROWS = 60
AVERAGES = {"macro": "macro", "micro": "micro", "support-weighted": "weighted"}
random = np.random.default_rng(3)


def make_weights(kind):
    if kind is None:
        return None
    if kind == "whole":
        return random.integers(0, 4, ROWS).astype(float)
    return random.exponential(1, ROWS).round(3) * (random.random(ROWS) > 0.1)


def label_values(y, p, w, classes):
    values = {
        "accuracy": metrics.accuracy_score(y, p, sample_weight=w),
        "balanced accuracy": metrics.balanced_accuracy_score(y, p, sample_weight=w),
        "MCC": metrics.matthews_corrcoef(y, p, sample_weight=w),
        "Cohen's kappa": metrics.cohen_kappa_score(y, p, sample_weight=w),
    }
    ratios = {
        "precision": metrics.precision_score,
        "recall": metrics.recall_score,
        "F1": metrics.f1_score,
        "F0.3": lambda *data, **options: metrics.fbeta_score(*data, beta=0.3, **options),
        "Jaccard index": metrics.jaccard_score,
    }
    for name, ratio in ratios.items():
        values |= {f"{name} of {c}": v for c, v in zip(classes, ratio(y, p, sample_weight=w, average=None))}
        values |= {f"{ours} {name}": ratio(y, p, sample_weight=w, average=theirs) for ours, theirs in AVERAGES.items()}

    # Specificity is the recall of "not this class".
    specificity = np.array([metrics.recall_score(y != c, p != c, sample_weight=w) for c in classes])
    support = metrics.confusion_matrix(y, p, sample_weight=w).sum(axis=1)
    by_average = {"macro": None, "micro": support.sum() - support, "support-weighted": support}
    for name, rates in {"specificity": specificity, "false positive rate": 1 - specificity}.items():
        values |= {f"{name} of {c}": rate for c, rate in zip(classes, rates)}
        values |= {f"{average} {name}": np.average(rates, weights=by) for average, by in by_average.items()}
    return values


def probability_values(y, table, w, classes):
    values = {
        "log loss": metrics.log_loss(y, table, sample_weight=w),
        "Brier score": metrics.brier_score_loss(y, table, sample_weight=w),
    }
    binary = {
        "log loss": metrics.log_loss,
        "Brier score": metrics.brier_score_loss,
        "ROC AUC": metrics.roc_auc_score,
        "average precision": metrics.average_precision_score,
    }
    for name, score in binary.items():
        values |= {f"{name} of {c}": score(y == c, column, sample_weight=w) for c, column in zip(classes, table.T)}
    one_hot = y[:, None] == classes
    for ours in ("macro", "support-weighted"):
        for name in ("ROC AUC", "average precision"):
            values[f"{ours} one-vs-rest {name}"] = binary[name](one_hot, table, sample_weight=w, average=AVERAGES[ours])
    return values


def classification(name, classes, shares, levels, weight_kind):
    """`levels` is how many values a probability can take, so that few of them give ties."""
    classes = np.array(classes)
    truth = random.choice(classes, ROWS, p=shares)
    leaning = [random.dirichlet(1 + 1.5 * (classes == y)) for y in truth]
    table = np.array([random.multinomial(levels, row) for row in leaning]) / levels
    predicted, weights = classes[table.argmax(axis=1)], make_weights(weight_kind)

    kept = np.ones(ROWS, bool) if weights is None else weights > 0
    y, p, scores, w = truth[kept], predicted[kept], table[kept], None if weights is None else weights[kept]
    values = label_values(y, p, w, classes) | probability_values(y, scores, w, classes)
    if len(classes) > 2 and levels > ROWS:
        # scikit-learn breaks ties by the labels' order, so only rows without any are compared.
        assert all(len(set(row)) == len(row) for row in scores)
        values["top-2 accuracy"] = metrics.top_k_accuracy_score(y, scores, k=2, sample_weight=w)

    positive, column = y == classes[-1], scores[:, -1]
    false_rates, true_rates, thresholds = metrics.roc_curve(positive, column, sample_weight=w, drop_intermediate=False)
    precisions, recalls, _ = metrics.precision_recall_curve(positive, column, sample_weight=w)
    lists = {
        "thresholds": thresholds[1:],
        "false positive rates": false_rates,
        "true positive rates": true_rates,
        "precisions": precisions[-2::-1],
        "recalls": recalls[-2::-1],
    }
    for by in (None, "true", "pred", "all"):
        lists[f"matrix {by}"] = metrics.confusion_matrix(y, p, sample_weight=w, normalize=by).ravel()

    # These take no weights in scikit-learn, so whole weights become repeated rows.
    if weight_kind != "fractional":
        rows = np.repeat(np.arange(len(y)), 1 if w is None else w.astype(int))
        for ours in ("macro", "support-weighted") if len(classes) > 2 else ():
            auc = metrics.roc_auc_score(y[rows], scores[rows], multi_class="ovo", average=AVERAGES[ours])
            values[f"{ours} one-vs-one ROC AUC"] = auc
        for strategy in ("uniform", "quantile") if w is None else ("uniform",):
            curve = calibration_curve(positive[rows], column[rows], n_bins=10, strategy=strategy)
            lists[f"{strategy} observed"], lists[f"{strategy} predicted"] = curve

    inputs = {"truth": truth, "predicted": predicted, "classes": classes, "probabilities": table.ravel()}
    return {"name": name, **inputs, "weights": weights, "values": values, "lists": lists}


def regression(name, outputs, decimals, weight_kind):
    truth = (1 + random.lognormal(1, 1, (ROWS, outputs)) * np.arange(1, outputs + 1)).round(decimals)
    predicted = (1 + truth * random.lognormal(0, 0.4, truth.shape)).round(decimals)
    weights = make_weights(weight_kind)
    w = np.ones(ROWS) if weights is None else weights
    y, p, w = truth[w > 0], predicted[w > 0], w[w > 0]

    scores = {
        "MSE": metrics.mean_squared_error,
        "RMSE": metrics.root_mean_squared_error,
        "MAE": metrics.mean_absolute_error,
        "R²": metrics.r2_score,
        "explained variance": metrics.explained_variance_score,
        "median absolute error": metrics.median_absolute_error,
        "MAPE": metrics.mean_absolute_percentage_error,
        "MSLE": metrics.mean_squared_log_error,
        "pinball loss at 0.9": lambda *data, **options: metrics.mean_pinball_loss(*data, alpha=0.9, **options),
    }
    values = {name: score(y, p, sample_weight=w) for name, score in scores.items()}
    of_one_output = {
        "maximum error": lambda y, p, sample_weight: metrics.max_error(y, p),
        "Poisson deviance": metrics.mean_poisson_deviance,
        "gamma deviance": metrics.mean_gamma_deviance,
    }
    for key, score in of_one_output.items():
        values[key] = np.mean([score(*columns, sample_weight=w) for columns in zip(y.T, p.T)])
    inputs = {"outputs": outputs, "truth": truth.ravel(), "predicted": predicted.ravel(), "weights": weights}
    return {"name": name, **inputs, "values": values}


cases = {
    "classification": [
        classification("lopsided", [0, 2], [0.85, 0.15], 4096, None),
        classification("tied", [-1, 1], [0.4, 0.6], 4, None),
        classification("weighted", [0, 1], [0.7, 0.3], 16, "fractional"),
        classification("four classes", [1, 3, 4, 9], [0.5, 0.25, 0.15, 0.1], 65536, None),
        classification("three classes, tied, whole weights", [0, 1, 2], [0.2, 0.6, 0.2], 8, "whole"),
        classification("three classes, weighted", [0, 1, 2], [0.6, 0.15, 0.25], 65536, "fractional"),
    ],
    "regression": [
        regression("plain", 1, 4, None),
        regression("tied, whole weights", 1, 0, "whole"),
        regression("weighted", 1, 4, "fractional"),
        regression("three outputs", 3, 3, None),
        regression("three outputs, weighted", 3, 3, "fractional"),
    ],
}
text = json.dumps(cases, default=np.ndarray.tolist, separators=(",", ":"), allow_nan=False)
Path(__file__).with_suffix(".json").write_text(text + "\n")
