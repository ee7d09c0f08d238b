"""Times the bootstrap beside SciPy's, and `permutation_test_score` beside scikit-learn's.

    python3 benches/resampling.py [PERMUTATIONS]

foldwise always runs 1,000 permutations. Give a smaller number to run scikit-learn on that many
and scale its time up.
"""

import json
import sys

from peers import environment

environment.enter()

import numpy as np
from scipy import stats
from sklearn.model_selection import PredefinedSplit, permutation_test_score
from sklearn.neighbors import KNeighborsClassifier

from peers.workloads import make_data, scaled

permutations = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
random = np.random.default_rng(0)
values = random.exponential(size=10_000)
x, y = make_data(150, 4, classes=True)
folds = random.permutation(len(y)) % 10
path = environment.SCRATCH / "resampling.json"
path.write_text(json.dumps({"values": values, "x": x, "y": y.astype(int), "folds": folds}, default=np.ndarray.tolist))


def scipy_bootstrap(batch):
    result = stats.bootstrap((values,), np.mean, n_resamples=10_000, batch=batch, method="percentile", rng=0)
    return result.confidence_interval


def sklearn_permutations(jobs):
    options = dict(cv=PredefinedSplit(folds), n_permutations=permutations, n_jobs=jobs)
    score, by_chance, _ = permutation_test_score(scaled(KNeighborsClassifier(5)), x, y, **options)
    return score, by_chance.mean()


def report(title, job, peer, settings, tolerances, target, scale=1):
    """The peer gets the fastest of its settings. Results agree up to their Monte Carlo error."""
    ours = environment.run_rust("resampling", job, path)
    timed = [environment.best_time(lambda: peer(setting)) for setting in settings]
    results, seconds = min(timed, key=lambda run: run[1])
    assert np.all(np.abs(np.subtract(results, ours["results"])) <= tolerances), (results, ours)
    theirs, ours = seconds * scale, ours["seconds"]
    print(f"| {title} | {ours:.3f} s | {theirs:.3f} s | {theirs / ours:.1f}× | {target}× |", flush=True)


print("| Job | foldwise | Peer | Ratio | Target |\n|---|--:|--:|--:|--:|")
report("bootstrap, SciPy's default call", "bootstrap", scipy_bootstrap, [None], [0.002, 0.002], 5)
report("bootstrap, SciPy's best `batch`", "bootstrap", scipy_bootstrap, [10, 100], [0.002, 0.002], 5)
# Starts the workers, so that the timed run finds them warm.
permutation_test_score(KNeighborsClassifier(5), x, y, n_permutations=8, n_jobs=-1)
tolerances, scale = [1e-12, 0.25 / permutations**0.5], 1001 / (permutations + 1)
report("permutation_test_score", "permutation", sklearn_permutations, [1, -1], tolerances, 100, scale)
