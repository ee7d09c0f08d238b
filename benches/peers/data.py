"""The data of a workload, and foldwise's run on it."""

import os
import shutil
from dataclasses import dataclass
from functools import partial
from typing import Optional

import numpy as np
from scipy import sparse
from sklearn.model_selection import LeaveOneOut, PredefinedSplit

from peers import environment

FOLDER = environment.SCRATCH / f"data-{os.getpid()}"


@dataclass
class Data:
    x: np.ndarray
    y: np.ndarray
    weights: Optional[np.ndarray] = None
    groups: Optional[np.ndarray] = None

    def run_foldwise(self, job, budget=1):
        """Its score, seconds, peak memory and threads. The data, the folds and their scores stay in `FOLDER`."""
        shutil.rmtree(FOLDER, ignore_errors=True)
        FOLDER.mkdir(parents=True)
        arrays = dict(vars(self))
        if sparse.issparse(self.x):
            cells = self.x.tocoo()
            arrays.update(x=np.empty(0), shape=np.array(cells.shape), cells=np.stack([*cells.coords, cells.data], 1))
        for name, values in arrays.items():
            if values is not None:
                values.ravel("K").astype(float, copy=False).tofile(FOLDER / name)
        options = ["f32"] * (self.x.dtype == np.float32) + ["column-major"] * np.isfortran(arrays["x"])
        run = environment.run_lightgbm if job == "boost-grid" else partial(environment.run_rust, "workloads")
        return run(job, FOLDER, budget, *options)

    def bytes(self):
        """The size of the features and the target. In Rust, a sparse value and its index take 16 bytes."""
        return (16 * self.x.nnz if sparse.issparse(self.x) else self.x.nbytes) + self.y.nbytes

    def folds(self, leave_one_out):
        """The folds of foldwise's last run."""
        if leave_one_out:
            return LeaveOneOut() if self.groups is None else PredefinedSplit(self.groups)
        return PredefinedSplit(np.fromfile(FOLDER / "folds"))
