"""Times ten folds of ten million rows beside scikit-learn, and fails unless foldwise is twice as fast.

Both sides start from raw integer labels and groups, in random order. foldwise's time includes
checking the splits; it lists each test side, where scikit-learn lists the training side too.
"""

import argparse
import sys

from peers import environment

environment.enter()

import numpy as np
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, StratifiedKFold

TARGET = 2
# The job, rows a group, and the peer. `GroupKFold` balances its folds only when it does not shuffle.
JOBS = [
    ("stratified", None, StratifiedKFold(10, shuffle=True, random_state=0)),
    ("grouped", 10_000, GroupKFold(10)),
    ("grouped", 100, GroupKFold(10)),
    ("grouped", 10, GroupKFold(10)),
    ("stratified and grouped", 10_000, StratifiedGroupKFold(10)),
]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    rows = parser.parse_args().rows
    random = np.random.default_rng(0)
    folder = environment.SCRATCH / "splits"
    folder.mkdir(parents=True, exist_ok=True)
    x, y = np.empty((rows, 0)), random.choice(5, rows, p=[0.5, 0.3, 0.15, 0.04, 0.01])
    y.astype("<i8").tofile(folder / "y")

    print("| Folds | Groups | foldwise | scikit-learn | Ratio |")
    print("|---" * 5 + "|")
    missed = []
    for job, group_size, peer in JOBS:
        count = max(10, rows // group_size) if group_size else 0
        groups = random.integers(count, size=rows) if count else None
        np.asarray(groups if count else [], "<i8").tofile(folder / "groups")
        ours = environment.run_rust("splits", job, folder)["seconds"]
        _, theirs = environment.best_time(lambda: sum(len(test) for _, test in peer.split(x, y, groups)))
        print(f"| {job} | {count:,} | {ours:.3g} s | {theirs:.3g} s | {theirs / ours:.1f}× |", flush=True)
        if theirs / ours < TARGET:
            missed.append(f"{job}, {count:,} groups: {theirs / ours:.1f} times as fast, against a target of {TARGET}")
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
