"""Runs the workloads beside scikit-learn and the special routes, on the same data and folds.

It checks that the scores agree, prints times, ratios and peak memory, and fails on a missed target.
"""

import argparse
import os
import sys

from peers import environment

environment.enter()

import numpy as np
from sklearn.model_selection import LeaveOneOut, PredefinedSplit
from peers.workloads import WORKLOADS, make_data

MB = 1e6


def fastest(route, x, y, folds):
    """A peer's score, and its time with its best count of workers."""
    runs = [environment.best_time(lambda: route(x, y, folds, jobs)) for jobs in (os.cpu_count(), 1)]
    return min(runs, key=lambda run: run[1])


def compare(name, workload, options):
    """One row of the table, and what was missed."""
    x, y = make_data(workload.rows * options.scale, workload.columns, workload.classes)
    folder = environment.SCRATCH / name
    folder.mkdir(parents=True, exist_ok=True)
    x.tofile(folder / "x")
    y.tofile(folder / "y")
    ours = environment.run_rust("workloads", name, folder)
    folds = LeaveOneOut() if workload.leave_one_out else PredefinedSplit(np.fromfile(folder / "folds", np.uint8))

    cells, missed = [name, f"{ours['score']:.6f}", f"{ours['seconds']:.3g} s"], []
    for route, target in [(workload.general, workload.general_target), (workload.special, workload.special_target)]:
        if options.alone or route is None or (target is None and not options.all_peers):
            cells.append("")
            continue
        score, seconds = fastest(route, x, y, folds)
        ratio = seconds / ours["seconds"]
        cells.append(f"{seconds:.3g} s, {ratio:,.1f}×" + (f" (target {target:,}×)" if target else ""))
        if abs(score - ours["score"]) > workload.tolerance * abs(score):
            missed.append(f"{name}: the score is {ours['score']}, but a peer's is {score}")
        if target and ratio < target:
            missed.append(f"{name}: {ratio:.1f} times as fast, against a target of {target}")

    # The input, two training folds a thread, and 64 MB.
    allowed = (x.nbytes + y.nbytes) * (1 + 2 * (1 if workload.leave_one_out else 0.9) * ours["threads"]) + 64 * MB
    cells.append(f"{ours['peak'] / MB:.0f} of {allowed / MB:.0f} MB" if ours["peak"] else "")
    if ours["peak"] and ours["peak"] > allowed:
        missed.append(f"{name}: too much memory")
    return cells, missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default, all of: {', '.join(WORKLOADS)}")
    parser.add_argument("--alone", action="store_true", help="time foldwise only")
    parser.add_argument("--all-peers", action="store_true", help="also time the peers that have no target")
    parser.add_argument("--scale", type=int, default=1, help="multiply the rows by this")
    options = parser.parse_args()

    print("| Workload | Score | foldwise | scikit-learn's general call | Special route | Peak memory |")
    print("|---" * 6 + "|")
    all_missed = []
    for name in options.names or WORKLOADS:
        cells, missed = compare(name, WORKLOADS[name], options)
        print("| " + " | ".join(cells) + " |", flush=True)
        all_missed += missed
    sys.exit("\n".join(all_missed) or None)


if __name__ == "__main__":
    main()
