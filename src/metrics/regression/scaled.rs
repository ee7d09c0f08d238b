//! Forecast errors in units of the naive forecast's errors on the training rows.

use std::collections::BTreeMap;

use super::{Mae, Rmse};
use crate::data::{Dataset, Predictions, Real, ensure_finite};
use crate::error::{Result, ensure, error};
use crate::metrics::scorer::{NOT_NEGATIVE, range_and_needs};
use crate::metrics::weights::Weights;
use crate::metrics::{Goal, Referenced, RelativeScorer, Scorer};
use crate::stats::weighted_mean;
use crate::text::counted;

/// The mean absolute scaled error: each error over the mean absolute change, from one season to the
/// next, of its fold's training targets. Below 1 beats the naive forecast of one season ahead.
///
/// Each group is a series with a scale of its own. The measure is Hyndman and Koehler's.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 5], [1.0, 3.0, 1.0, 5.0, 9.0])?;
/// let scores = cross_val_score(&LastValueBaseline, &data, TimeSeriesSplit::new(2).horizon(1), Mase::new(1))?;
/// assert_eq!(scores.values(), [4.0 / 2.0, 4.0 / (8.0 / 3.0)]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias = "mean_absolute_scaled_error")]
pub struct Mase {
    season: usize,
}

/// The root mean squared scaled error: [`Mase`] with root mean squares in place of mean absolute values.
///
/// Each series has a root of its own, and those are averaged by the weight of their rows.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 5], [0.0, 1.0, 8.0, 18.0, -2.0])?;
/// let scores = cross_val_score(&LastValueBaseline, &data, HoldOut::latest_rows(2), Rmsse::new(1))?;
/// assert_eq!(scores.values(), [10.0 / 5.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias = "root_mean_squared_scaled_error")]
pub struct Rmsse {
    season: usize,
}

/// For each test row, the `error` of the naive forecast on its series' training rows; NaN if there is none.
fn scales<Y: Real>(
    error: &dyn Scorer<f64>,
    season: usize,
    data: &Dataset<Vec<()>, Y>,
    [train, test]: [&[usize]; 2],
) -> Result<Vec<f64>> {
    ensure!(season > 0, InvalidSetting, "the season is 0 rows; give its length, or 1 if there is none");
    let (mut is_trained_on, y) = (vec![false; data.len()], data.y());
    train.iter().for_each(|&row| is_trained_on[row] = true);
    let scale = |series: &Vec<usize>| {
        // Pairs are found in the whole series, so that a hole in the training side shifts no season.
        let pairs = series.iter().zip(series.get(season..).unwrap_or_default());
        let pairs = pairs.filter(|&(&earlier, &later)| is_trained_on[earlier] && is_trained_on[later]);
        let value = |row: usize| {
            ensure_finite(&y[row..=row], "the target").map_err(|it| it.in_row(row)).map(|()| y[row].widen())
        };
        let pairs = pairs.map(|(&earlier, &later)| Ok((value(earlier)?, value(later)?)));
        let (earlier, later): (Vec<f64>, Vec<f64>) = pairs.collect::<Result<_>>()?;
        if later.is_empty() { Ok(f64::NAN) } else { error.compute(&later, &earlier) }
    };
    let scales = data.series()?.iter().map(scale).collect::<Result<Vec<_>>>()?;
    Ok(test.iter().map(|&row| scales[data.series_of(row)]).collect())
}

/// The mean of each series' `error`, once its rows' errors are scaled.
fn scaled<Y: Real>(error: &dyn Scorer<f64>, season: usize, rows: &Referenced<'_, Y>) -> Result<f64> {
    let predicted = rows.predicted.labels()?;
    let mut series = BTreeMap::<usize, (Vec<f64>, Vec<f64>)>::new();
    for (row, weight) in Weights::checked(rows.truth.len(), predicted.len(), rows.weights)?.present() {
        let scale = rows.references[row];
        let checked = || {
            ensure_finite(&rows.truth[row..=row], "the target")?;
            ensure_finite(&predicted[row..=row], "the prediction")?;
            let apart = || counted(season, "row");
            ensure!(
                !scale.is_nan(),
                Undefined,
                "its series has no two training rows {} apart, to scale its error by; train on more of each series",
                apart()
            );
            ensure!(
                scale > 0.0,
                Undefined,
                "its series' training targets are equal wherever they are {} apart, so its error has no scale; drop \
                 the series, or use `Mae`",
                apart()
            );
            Ok(())
        };
        checked().map_err(|error| error.in_row(row))?;
        let (errors, weights) = series.entry(rows.groups.map_or(0, |groups| groups[row])).or_default();
        errors.push((rows.truth[row].widen() - predicted[row].widen()) / scale);
        weights.push(weight);
    }
    let score = |(errors, weights): &(Vec<f64>, Vec<f64>)| {
        let overflow = |_| error!(InvalidData, "the scaled errors overflow; check the predictions");
        let score = error.compute_weighted(errors, &vec![0.0; errors.len()], weights).map_err(overflow)?;
        Ok((score, weights.iter().sum::<f64>()))
    };
    let (scores, weights): (Vec<f64>, Vec<f64>) = series.values().map(score).collect::<Result<_>>()?;
    Ok(weighted_mean(&scores, &weights))
}

macro_rules! scaled_error {
    ($metric:ty, $name:literal, $error:expr) => {
        impl $metric {
            /// For a season of this many rows of a series, such as 12 for months; 1 if there is none.
            pub fn new(season: usize) -> Self {
                Self { season }
            }
        }

        impl<Y: Real> Scorer<Y> for $metric {
            fn name(&self) -> String {
                if self.season == 1 { $name.into() } else { format!("{} at season {}", $name, self.season) }
            }

            fn goal(&self) -> Goal {
                Goal::Minimize
            }

            range_and_needs!(NOT_NEGATIVE, |_, sides| $error.holds_on(sides));

            fn relative(&self) -> Option<&dyn RelativeScorer<Y>> {
                Some(self)
            }

            fn score(&self, _: &[Y], _: &Predictions<Y>, _: Option<&[f64]>) -> Result<f64> {
                Err(error!(
                    Unsupported,
                    "{} needs the training targets, which these rows come without; score rows that \
                     `cross_validate`, a search or `train_test_split` held out",
                    $name
                ))
            }
        }

        impl<Y: Real> RelativeScorer<Y> for $metric {
            fn references(&self, data: &Dataset<Vec<()>, Y>, train: &[usize], test: &[usize]) -> Result<Vec<f64>> {
                let is_in_range = train.iter().chain(test).all(|&row| row < data.len());
                ensure!(is_in_range, InvalidSplit, "a row is out of range; the data has {} rows", data.len());
                scales(&$error, self.season, data, [train, test])
            }

            fn score_against(&self, rows: &Referenced<'_, Y>) -> Result<f64> {
                scaled(&$error, self.season, rows)
            }
        }
    };
}

scaled_error!(Mase, "MASE", Mae);
scaled_error!(Rmsse, "RMSSE", Rmse);
