"""Runs the workloads beside scikit-learn, the special routes, linfa and smartcore, on the same data and folds.

It checks that the scores agree, prints times, ratios and peak memory, and at the end fails on whatever was missed.
"""

import argparse
import os
import shutil
import sys
from functools import partial

from peers import environment

environment.enter()

import numpy as np
from peers.data import FOLDER, Data
from peers.shapes import JOBS, SHAPES
from peers.workloads import WORKLOADS, make_data
from sklearn.model_selection import KFold

MB = 1e6
RUST_PEERS = ["linfa", "smartcore"]
# How much faster than its method a job may grow, as it outgrows the caches.
GROWTH_SLACK = 2.5


def duration(seconds):
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def beside(seconds, ours):
    return f"{duration(seconds)}, {seconds / ours['seconds']:,.1f}×"


def check_score(peer, theirs, ours, tolerance, miss):
    if not abs(theirs - ours) <= tolerance * abs(theirs):
        miss(f"the score is {ours}, but by {peer} it is {theirs}")


def warm_workers():
    """Starts scikit-learn's worker processes, so that a job that is timed only once does not pay for it."""
    small = WORKLOADS["small"]
    small.general(*make_data(small.rows, small.columns, small.classes), KFold(10), os.cpu_count())


def python_peer(label, route, target, workload, data, ours, miss):
    """A cell for a route, with its best count of workers."""
    job = partial(route, data.x, data.y, data.folds(workload.leave_one_out))
    warm_workers()
    runs = [environment.best_time(partial(job, jobs)) for jobs in (os.cpu_count(), 1)]
    score, seconds = min(runs, key=lambda run: run[1])
    check_score(label, score, ours["score"], workload.tolerance, miss)
    if target and seconds < target * ours["seconds"]:
        miss(f"{seconds / ours['seconds']:.1f} times as fast as {label}, against a target of {target}")
    return beside(seconds, ours) + (f" (target {target:,}×)" if target else "")


def rust_peer(library, name, ours, miss):
    """A cell for a Rust library. Its scores are checked on the fits that it had time for."""
    workload = WORKLOADS[name]
    if library in workload.left_out:
        return workload.left_out[library]
    manifest = environment.ROOT / "benches" / "rust_peers" / "Cargo.toml"
    run = environment.run_cargo("run", "--release", "--manifest-path", manifest, "--", library, name, FOLDER)
    theirs, own = np.fromfile(FOLDER / "peer-scores"), np.fromfile(FOLDER / "scores")
    done = ~np.isnan(theirs)
    # Over a few fits of any candidates, broken ties and early stops average out less.
    check_score(library, theirs[done].mean(), own[done].mean(), 10 * workload.tolerance, miss)
    note = "" if done.all() else f" (extrapolated from {done.sum():,} of {done.size:,} fits)"
    return beside(run["seconds"], ours) + note


def memory(workload, data, ours, miss):
    """A cell for the peak, which may be the input, two training folds a thread, and 64 MB."""
    if not ours["peak"]:
        return ""
    copies = 1 + 2 * (1 if workload.leave_one_out else 0.9) * ours["threads"]
    allowed = data.bytes() * copies + 64 * MB
    if ours["peak"] > allowed:
        miss(f"too much memory on {len(data.y):,} rows")
    return f"{ours['peak'] / MB:,.0f} of {allowed / MB:,.0f} MB"


def run_workload(name, scale):
    workload = WORKLOADS[name]
    data = Data(*workload.make(round(workload.rows * scale), workload.columns, workload.classes))
    return workload, data, data.run_foldwise(name)


def workload_row(name, options, miss):
    workload, data, ours = run_workload(name, options.scale)
    yield from (f"{ours['score']:.6f}", duration(ours["seconds"]))
    for kind in ("general", "special"):
        route, target = getattr(workload, kind), getattr(workload, f"{kind}_target")
        is_wanted = kind in options.peers and route and (target or options.all_peers)
        yield python_peer(f"the {kind} route", route, target, workload, data, ours, miss) if is_wanted else ""
    for library in RUST_PEERS:
        yield rust_peer(library, name, ours, miss) if library in options.peers else ""
    yield memory(workload, data, ours, miss)


def growth_row(name, options, miss):
    (_, _, small), (workload, data, large) = (run_workload(name, times * options.scale) for times in (1, 10))
    ratio, needed = large["seconds"] / small["seconds"], 10**workload.order
    if ratio > GROWTH_SLACK * needed:
        miss(f"ten times the rows take {ratio:.0f} times as long")
    yield from (duration(small["seconds"]), duration(large["seconds"]), f"{ratio:.1f}×", f"{needed}×")
    yield memory(workload, data, large, miss)
    yield f"{large['peak'] / small['peak']:.1f}×" if small["peak"] else ""


def shape_row(shape, miss):
    budget, workload, data = 0.05, JOBS[shape.job], shape.data()
    ours = data.run_foldwise(shape.job, 2 * budget)
    weights = {} if data.weights is None else {"sample_weight": data.weights}
    job = partial(shape.peer or workload.general, data.x, data.y, data.folds(workload.leave_one_out), **weights)
    warm_workers()
    score, seconds = environment.best_time(partial(job, os.cpu_count()), budget)
    # One worker is tried only where it could change the verdict.
    if ours["seconds"] <= seconds < 3 * ours["seconds"]:
        seconds = min(seconds, environment.best_time(partial(job, 1), budget)[1])
    if seconds < ours["seconds"]:
        miss("scikit-learn is faster")
    if not shape.caveat:
        check_score("scikit-learn", score, ours["score"], workload.tolerance, miss)
    yield from (f"{shape.rows:,} × {shape.columns:,}", duration(ours["seconds"]), beside(seconds, ours))
    yield from (f"{ours['score']:.6f}", f"{score:.6f}", shape.caveat)


def print_table(headings, rows):
    """Prints each row, given as a name and a source of cells, and returns what was missed."""
    print("| " + " | ".join(headings) + " |\n" + "|---" * len(headings) + "|")
    missed = []
    for name, row in rows:
        cells = [name]
        try:
            for cell in row(lambda what: missed.append(f"{name}: {what}")):
                cells.append(cell)
        except Exception as error:
            cells.append("failed")
            missed.append(f"{name}: {error!r}")
        print("| " + " | ".join(cells) + " |", flush=True)
    return missed


def main():
    peers = ["general", "special", *RUST_PEERS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"by default, all of: {', '.join(WORKLOADS)}")
    report = parser.add_mutually_exclusive_group()
    report.add_argument("--shapes", action="store_true", help="other shapes of data; a name is any part of a row's")
    report.add_argument("--growth", action="store_true", help="foldwise alone, at one and ten times the rows")
    parser.add_argument("--peers", nargs="*", choices=peers, default=peers, help="time only these, or none")
    parser.add_argument("--all-peers", action="store_true", help="also time the general calls that have no target")
    parser.add_argument("--scale", type=float, default=1, help="multiply the workloads' rows by this")
    options = parser.parse_args()

    if options.shapes:
        headings = ["Job and shape", "Size", "foldwise", "scikit-learn", "Score", "Its score", "Why they may differ"]
        rows = [(f"{shape.job}, {shape.label}", partial(shape_row, shape)) for shape in SHAPES]
        rows = [(name, row) for name, row in rows if any(part in name for part in options.names or [""])]
    elif options.growth:
        headings = ["Workload", "Time", "At 10× the rows", "Ratio", "The method's", "Peak memory at 10×", "Ratio"]
        rows = [(name, partial(growth_row, name, options)) for name in options.names or WORKLOADS]
    else:
        headings = ["Workload", "Score", "foldwise", "scikit-learn's general call", "Special route"]
        headings += [*RUST_PEERS, "Peak memory"]
        rows = [(name, partial(workload_row, name, options)) for name in options.names or WORKLOADS]
    missed = print_table(headings, rows)
    shutil.rmtree(FOLDER, ignore_errors=True)
    sys.exit("\n".join(missed) or None)


if __name__ == "__main__":
    main()
