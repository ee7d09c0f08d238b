"""The data of a workload, and foldwise's run on it."""

import os
import shutil
from dataclasses import dataclass
from typing import Optional

import numpy as np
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
        for name, values in vars(self).items():
            if values is not None:
                values.ravel("K").astype(float, copy=False).tofile(FOLDER / name)
        options = ["f32"] * (self.x.dtype == np.float32) + ["column-major"] * np.isfortran(self.x)
        return environment.run_rust("workloads", job, FOLDER, budget, *options)

    def folds(self, leave_one_out):
        """The folds of foldwise's last run."""
        if leave_one_out:
            return LeaveOneOut() if self.groups is None else PredefinedSplit(self.groups)
        return PredefinedSplit(np.fromfile(FOLDER / "folds"))
