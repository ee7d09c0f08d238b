//! Prediction intervals by CV+ and jackknife+ (Barber, Candès, Ramdas and Tibshirani), and their
//! hierarchical form for groups (Lee, Barber and Willett).

use std::fmt;

use ndarray::Array1;

use super::fitting::widened;
use super::interval::{ensure_level, percent};
use super::offers::Offers;
use super::options::codes;
use super::units::Units;
use crate::data::{Dataset, Real, Rows, ensure_finite};
use crate::error::{Error, Result, ensure};
use crate::estimator::{Estimator, Model, fit_checked};
use crate::evaluate::{CrossValidation, HeldOut};
use crate::limits::ensure_fits;
use crate::split::{KFold, LeaveOneOut, Splitter};
use crate::text::{TextTable, counted, number};

/// New rows are predicted this many at a time, so that memory does not grow with folds × new rows.
const ROWS_AT_ONCE: usize = 256;

/// A model may keep its training rows, as k-NN does, so [`jackknife_plus`] takes no more folds than
/// train on this many rows between them: one a row up to 500 rows. It takes 10 at least.
const ROWS_TRAINED_ON: usize = 250_000;
const FEWEST_FOLDS: usize = 10;

/// Cross-validates a regressor, keeping each fold's model and residuals, for CV+ prediction intervals.
///
/// With groups, the intervals are for a row of a new group, and each group counts once, whatever its
/// size. With splits that go forward in time they are for what comes next, as far ahead as a test side
/// reaches: a model is fitted on the latest rows too, and the forward residuals are put around it.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let fitted = cv_plus(&LinearRegression::new(), &foldwise::datasets::ironslag(), KFold::new(10))?;
/// let intervals = fitted.intervals(&array![[20.0]], 0.9)?;
/// assert!(intervals.low()[0] < 15.0 && intervals.high()[0] > 25.0);
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// If the data has weights; if the splits neither go forward nor are folds that test every row once;
/// or if a fit fails or a residual is not finite.
pub fn cv_plus<X: Rows, Y: Real, E: Estimator<X, Y, Model: Send>>(
    estimator: &E,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<CvPlus<Y, E::Model>> {
    CrossValidation::new(splitter).cv_plus(estimator, data)
}

/// [`cv_plus`] with one fold for each row, or for each group.
///
/// Every fold's model is kept. So that memory grows only as the data does, past 500 rows there are
/// at most 250,000 / rows folds, and at least 10. The intervals print that count, and cover as often.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec![(); 4], [0.0, 3.0, 6.0, 9.0])?;
/// let intervals = jackknife_plus(&MeanBaseline, &data)?.intervals(&vec![()], 0.8)?;
/// assert_eq!((intervals.low()[0], intervals.high()[0]), (-3.0, 12.0));
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// As for [`cv_plus`].
pub fn jackknife_plus<X: Rows, Y: Real, E: Estimator<X, Y, Model: Send>>(
    estimator: &E,
    data: &Dataset<X, Y>,
) -> Result<CvPlus<Y, E::Model>> {
    let (units, most) = (Units::independent(data.len(), data.row_roles(), None)?, ROWS_TRAINED_ON / data.len());
    if units.are_the_rows() && data.groups().is_none() && units.len() <= most {
        return cv_plus(estimator, data, LeaveOneOut);
    }
    cv_plus(estimator, data, KFold::new(units.len().min(most.max(FEWEST_FOLDS))))
}

impl<S> CrossValidation<S> {
    /// As [`cv_plus`].
    ///
    /// # Errors
    /// The same.
    pub fn cv_plus<X: Rows, Y: Real, E: Estimator<X, Y, Model: Send>>(
        self,
        estimator: &E,
        data: &Dataset<X, Y>,
    ) -> Result<CvPlus<Y, E::Model>>
    where
        S: Splitter<X, Y>,
    {
        ensure!(
            data.weights().is_none(),
            Unsupported,
            "the data has weights, but CV+ holds only if a new row is just like any training row; if it is, pass \
             `data.without_weights()`"
        );
        ensure_finite(data.y(), "the target").map_err(|error| data.locate(error))?;
        let splits = data.checked_splits(&self.splitter)?;
        let is_forward = splits.go_forward(data);
        let mut tested = splits.test_rows(0..splits.len()).to_vec();
        tested.sort_unstable();
        ensure!(
            is_forward || (tested.into_iter().eq(0..data.len()) && splits.iter().all(|split| split.is_complement())),
            InvalidSplit,
            "CV+ needs each row tested once, by a model trained on all other folds; use `KFold` without repeats, or \
             `TimeSeriesSplit`"
        );
        let trained_on = splits.iter().map(|split| split.train_len()).fold(0, usize::saturating_add);
        ensure_fits::<[f64; 32]>(&[trained_on], "the models, if they keep their training rows,", "use fewer folds")?;

        let held_out = self.keep_models().run(estimator, data)?;
        let residual = |(truth, predicted): (&Y, &Y)| (truth.widen() - predicted.widen()).abs();
        let residuals: Vec<f64> = held_out.truth().iter().zip(held_out.predictions()).map(residual).collect();
        let numbered = |error: Error| error.renumber(&|position| held_out.rows().get(position).copied());
        ensure_finite(&residuals, "the held-out residual").map_err(numbered)?;

        let (splits, time) = (held_out.splits(), |row: usize| data.times().map_or(row as i64, |times| times[row]));
        let tested = splits.test_rows(0..splits.len()).iter();
        let (units, noun) = match data.groups().filter(|_| !splits.exemptions().groups) {
            _ if is_forward => (codes(tested.map(|&row| time(row))), "tested time"),
            Some(groups) => (codes(tested.map(|&row| groups[row])), "group"),
            None => ((0..residuals.len()).collect(), "training row"),
        };
        let refit = || {
            // A sliding window's model starts where the latest one did.
            let start = splits.iter().filter_map(|split| split.train().map(time).min()).max();
            let rows: Vec<usize> = (0..data.len()).filter(|&row| Some(time(row)) >= start).collect();
            fit_checked(estimator, &data.under(splits).select(&rows)?)
                .map_err(|error| error.at("fit on the latest rows"))
        };
        let latest = is_forward.then(refit).transpose()?;
        let models = if is_forward { vec![0; residuals.len()] } else { held_out.folds() };
        Ok(CvPlus { offers: Offers::new(models, residuals, &units, noun), held_out, latest })
    }
}

/// Each fold's model with its held-out residuals, from [`cv_plus`] or [`jackknife_plus`].
#[derive(Debug, Clone)]
pub struct CvPlus<Y, M> {
    held_out: HeldOut<Y, M>,
    /// For forward splits, the one model that predicts.
    latest: Option<M>,
    offers: Offers,
}

impl<Y: Real, M> CvPlus<Y, M> {
    /// An interval for the target of each new row.
    ///
    /// Each held-out row offers its fold's prediction, plus and minus its residual. Of n rows, the
    /// bounds are the ⌈level · (n + 1)⌉-th smallest sum and the as-many-th largest difference. On
    /// average over rows they cover about `level`; without times, the guarantee is near 2 · `level` − 1.
    /// With groups or forward splits, n counts groups or times, whose rows share one place.
    ///
    /// # Errors
    /// If the level is not between 0 and 1 or is above n / (n + 1), or a prediction fails or is not finite.
    pub fn intervals<X: Rows>(&self, x: &X, level: f64) -> Result<PredictionIntervals>
    where
        M: Model<X, Y>,
    {
        ensure_level(level)?;
        let rank = self.offers.rank(level)?;
        let models = self.latest.as_ref().map_or(self.held_out.models(), std::slice::from_ref);
        let (mut low, mut high) = (Vec::new(), Vec::new());
        for rows in (0..x.n_rows()).collect::<Vec<_>>().chunks(ROWS_AT_ONCE) {
            let some = x.select_rows(rows, None);
            let predict = |model: &M| widened(&model.predict(&some)?.into(), rows.len());
            let by_fold = models.iter().map(predict).collect::<Result<Vec<_>>>();
            let by_fold = by_fold.map_err(|error| error.renumber(&|position| rows.get(position).copied()))?;
            for (bounds, sign) in [(&mut low, -1.0), (&mut high, 1.0)] {
                bounds
                    .extend((0..rows.len()).map(|row| sign * self.offers.at(rank, |model| sign * by_fold[model][row])));
            }
        }
        ensure_finite(&low, "the lower bound").and(ensure_finite(&high, "the upper bound"))?;
        let method = if self.latest.is_some() { "forward residuals" } else { "CV+" };
        let fits = self.held_out.models().len() + usize::from(self.latest.is_some());
        Ok(PredictionIntervals { low: low.into(), high: high.into(), level, method, fits })
    }

    /// The cross-validation behind the intervals, with its scores and models.
    pub fn held_out(&self) -> &HeldOut<Y, M> {
        &self.held_out
    }
}

/// Bounds on the targets of some new rows, from [`CvPlus::intervals`]. It prints as a table.
#[derive(Debug, Clone, PartialEq)]
pub struct PredictionIntervals {
    low: Array1<f64>,
    high: Array1<f64>,
    level: f64,
    method: &'static str,
    fits: usize,
}

impl PredictionIntervals {
    /// Each row's lower bound.
    pub fn low(&self) -> &Array1<f64> {
        &self.low
    }

    /// Each row's upper bound.
    pub fn high(&self) -> &Array1<f64> {
        &self.high
    }
}

impl fmt::Display for PredictionIntervals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (level, fits) = (percent(self.level), counted(self.fits, "fit"));
        writeln!(f, "{level} intervals ({}, {fits}); each covers its row's target, on average over rows", self.method)?;
        let mut table = TextTable::new(["row", "low", "high"], &[]);
        for (row, (&low, &high)) in self.low.iter().zip(&self.high).enumerate() {
            table.push([row.to_string(), number(low), number(high)]);
        }
        table.fmt(f)
    }
}
