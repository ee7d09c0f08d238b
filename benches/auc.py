"""Times AUC and a few other metrics beside scikit-learn, on the same rows.

It fails if the values differ, or if an AUC is not at least twice as fast.
"""

import argparse
import sys

from peers import environment

environment.enter()

import numpy as np
from sklearn import metrics

AUC_TARGET = 2
# scikit-learn's running sums of ten million weights are good to about this.
TOLERANCE = 1e-10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--alone", action="store_true", help="time foldwise only")
    options = parser.parse_args()

    random = np.random.default_rng(0)
    truth = (random.random(options.rows) < 0.3).astype(np.uint8)
    scores = 1 / (1 + np.exp(1 - 1.5 * truth - random.standard_normal(options.rows)))
    weights = random.exponential(1, options.rows)
    folder = environment.SCRATCH / "auc"
    folder.mkdir(parents=True, exist_ok=True)
    for name, values in {"truth": truth, "scores": scores, "weights": weights}.items():
        values.tofile(folder / name)

    tied, labels, quantities = np.floor(scores * 128), (scores > 0.5).astype(np.uint8), truth.astype(float)
    peers = {
        "AUC": lambda: metrics.roc_auc_score(truth, scores),
        "AUC, tied scores": lambda: metrics.roc_auc_score(truth, tied),
        "AUC, weighted": lambda: metrics.roc_auc_score(truth, scores, sample_weight=weights),
        "log loss": lambda: metrics.log_loss(truth, scores),
        "macro F1": lambda: metrics.f1_score(truth, labels, average="macro"),
        "accuracy": lambda: metrics.accuracy_score(truth, labels),
        "MSE": lambda: metrics.mean_squared_error(quantities, scores),
    }

    print("| Metric | Value | foldwise | scikit-learn | Ratio |")
    print("|---" * 5 + "|")
    missed = []
    for name, (value, seconds) in environment.run_rust("auc", folder).items():
        cells = [name, f"{value:.6f}", f"{seconds:.3g} s", "", ""]
        if name in peers and not options.alone:
            peer_value, peer_seconds = environment.best_time(peers[name])
            ratio = peer_seconds / seconds
            cells[3:] = f"{peer_seconds:.3g} s", f"{ratio:.1f}×"
            if abs(value - peer_value) > TOLERANCE * abs(peer_value):
                missed.append(f"{name}: the value is {value}, but scikit-learn's is {peer_value}")
            if name.startswith("AUC") and ratio < AUC_TARGET:
                missed.append(f"{name}: {ratio:.1f} times as fast, against a target of {AUC_TARGET}")
        print("| " + " | ".join(cells) + " |", flush=True)
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
