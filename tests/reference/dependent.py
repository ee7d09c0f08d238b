"""Rolling origins, naive forecasts and scaled errors from sktime, and combinatorial splits from skfolio."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from skfolio.model_selection import CombinatorialPurgedCV
from sktime.forecasting.naive import NaiveForecaster
from sktime.performance_metrics.forecasting import mean_absolute_scaled_error, mean_squared_scaled_error
from sktime.split import ExpandingWindowSplitter, SlidingWindowSplitter

rng = np.random.default_rng(0)
ROWS, SEASON = 60, 4
# Three series of very different sizes.
panel = [
    (size * (rng.normal(size=ROWS).cumsum() + 3 * np.sin(np.arange(ROWS) * np.pi / 2))).round(3)
    for size in (1, 30, 500)
]


def origins(folds, horizon, step, gap, window):
    ahead = np.arange(1, horizon + 1) + gap
    first = ROWS - ahead[-1] - (folds - 1) * step
    if window:
        splitter = SlidingWindowSplitter(ahead, window_length=window, step_length=step)
        skipped = (first - window) % step
    else:
        splitter, skipped = ExpandingWindowSplitter(ahead, initial_window=int(first), step_length=step), 0
    splits = [(train + skipped, test + skipped) for train, test in splitter.split(pd.RangeIndex(ROWS - skipped))]
    splits = splits[-folds:]

    def scores(y, period):
        for train, test in splits:
            forecast = NaiveForecaster(sp=period).fit(pd.Series(y[train])).predict(ahead).to_numpy()
            options = dict(y_train=y[train], sp=SEASON)
            yield [
                mean_absolute_scaled_error(y[test], forecast, **options),
                mean_squared_scaled_error(y[test], forecast, square_root=True, **options),
            ]

    # By metric, series and fold.
    by_period = lambda period: np.array([list(scores(y, period)) for y in panel]).transpose(2, 0, 1).tolist()
    return dict(
        settings=[folds, horizon, step, gap, window],
        trains=[train.tolist() for train, _ in splits],
        tests=[test.tolist() for _, test in splits],
        last=by_period(1),
        seasonal=by_period(SEASON),
    )


def combinatorial(blocks, tested, purged, embargo):
    splitter = CombinatorialPurgedCV(blocks, tested, purged, embargo)
    splits = list(splitter.split(np.zeros((ROWS, 1))))
    return dict(
        settings=[blocks, tested, purged, embargo],
        trains=[train.tolist() for train, _ in splits],
        tests=[np.concatenate(tests).tolist() for _, tests in splits],
        paths=splitter.recombined_paths.T.tolist(),
    )


reference = dict(
    panel=[y.tolist() for y in panel],
    origins=[origins(*it) for it in [(8, 6, 1, 0, 0), (4, 3, 5, 2, 0), (5, 7, 2, 1, 24)]],
    combinatorial=[combinatorial(*it) for it in [(6, 2, 0, 0), (6, 2, 2, 1), (5, 3, 1, 3)]],
)
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
