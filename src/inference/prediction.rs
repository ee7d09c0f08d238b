//! Prediction intervals by CV+ and jackknife+ (Barber, Candès, Ramdas and Tibshirani).

use std::fmt;

use ndarray::Array1;

use super::fitting::widened;
use super::interval::{ensure_level, percent};
use super::p_value::ROUNDING;
use crate::data::{Dataset, Real, RowRoles, Rows, ensure_finite};
use crate::error::{Error, Result, ensure, error};
use crate::estimator::{Estimator, Model};
use crate::evaluate::{CrossValidation, HeldOut};
use crate::split::{LeaveOneOut, Splitter};
use crate::text::{TextTable, counted, number};

/// New rows are predicted this many at a time, so that memory does not grow with folds × new rows.
const ROWS_AT_ONCE: usize = 256;

/// Cross-validates a regressor, keeping each fold's model and residuals, for CV+ prediction intervals.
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
/// If the data has groups, times or weights, for which the guarantee does not hold; if the splits
/// are not folds that test every row once; or if a fit fails or a residual is not finite.
pub fn cv_plus<X: Rows, Y: Real, E: Estimator<X, Y, Model: Send>>(
    estimator: &E,
    data: &Dataset<X, Y>,
    splitter: impl Splitter<X, Y>,
) -> Result<CvPlus<Y, E::Model>> {
    CrossValidation::new(splitter).cv_plus(estimator, data)
}

/// [`cv_plus`] with one fold for each row. It keeps as many models as there are rows.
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
    cv_plus(estimator, data, LeaveOneOut)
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
        // Any reordered data may have copies, so they are left to the splits, which keep them on one side.
        if let Some(role) = (RowRoles { copies: None, ..data.row_roles() }).any() {
            return Err(error!(
                Unsupported,
                "the data has {role}, but CV+ holds only if a new row is just like any training row; if it is, pass \
                 the data without {role}"
            ));
        }
        ensure_finite(data.y(), "the target").map_err(|error| data.locate(error))?;
        let held_out = self.keep_models().run(estimator, data)?;
        let splits = held_out.splits();
        let mut tested = splits.test_rows(0..splits.len()).to_vec();
        tested.sort_unstable();
        ensure!(
            tested.into_iter().eq(0..data.len()) && splits.iter().all(|split| split.is_complement()),
            InvalidSplit,
            "CV+ needs each row tested once, by a model trained on all other folds; use `KFold` without repeats"
        );
        let residual = |(truth, predicted): (&Y, &Y)| (truth.widen() - predicted.widen()).abs();
        let residuals: Vec<f64> = held_out.truth().iter().zip(held_out.predictions()).map(residual).collect();
        let numbered = |error: Error| error.renumber(|position| held_out.rows().get(position).copied());
        ensure_finite(&residuals, "the held-out residual").map_err(numbered)?;
        Ok(CvPlus { folds: held_out.folds(), held_out, residuals })
    }
}

/// Each fold's model with its held-out residuals, from [`cv_plus`] or [`jackknife_plus`].
#[derive(Debug, Clone)]
pub struct CvPlus<Y, M> {
    held_out: HeldOut<Y, M>,
    folds: Vec<usize>,
    residuals: Vec<f64>,
}

impl<Y: Real, M> CvPlus<Y, M> {
    /// An interval for the target of each new row.
    ///
    /// Each of the n training rows offers its fold's prediction, plus and minus its residual. The
    /// bounds are the ⌈level · (n + 1)⌉-th smallest sum and the as-many-th largest difference. On
    /// average over rows they cover about `level`; the guarantee is near 2 · `level` − 1.
    ///
    /// # Errors
    /// If the level is not between 0 and 1 or is above n / (n + 1), or a prediction fails or is not finite.
    pub fn intervals<X: Rows>(&self, x: &X, level: f64) -> Result<PredictionIntervals>
    where
        M: Model<X, Y>,
    {
        ensure_level(level)?;
        let count = self.residuals.len();
        // The level is read as the decimal that was typed: 0.55 of 100 is 55, not 55.00000000000001.
        let rank = (level * (count + 1) as f64 * (1.0 - ROUNDING)).ceil() as usize;
        ensure!(
            rank <= count,
            InvalidSetting,
            "{count} training rows leave a {} interval unbounded; use more rows, or a level of at most {count}/{}",
            percent(level),
            count + 1
        );
        let (mut low, mut high, mut offers) = (Vec::new(), Vec::new(), vec![0.0; count]);
        for rows in (0..x.n_rows()).collect::<Vec<_>>().chunks(ROWS_AT_ONCE) {
            let some = x.select_rows(rows, None);
            let predict = |model: &M| widened(&model.predict(&some)?.into(), rows.len());
            let by_fold = self.held_out.models().iter().map(predict).collect::<Result<Vec<_>>>();
            let by_fold = by_fold.map_err(|error| error.renumber(|position| rows.get(position).copied()))?;
            for (bounds, sign) in [(&mut low, -1.0), (&mut high, 1.0)] {
                bounds.extend((0..rows.len()).map(|row| {
                    for ((offer, &fold), residual) in offers.iter_mut().zip(&self.folds).zip(&self.residuals) {
                        *offer = sign * by_fold[fold][row] + residual;
                    }
                    sign * *offers.select_nth_unstable_by(rank - 1, f64::total_cmp).1
                }));
            }
        }
        ensure_finite(&low, "the lower bound").and(ensure_finite(&high, "the upper bound"))?;
        Ok(PredictionIntervals { low: low.into(), high: high.into(), level, fits: self.held_out.models().len() })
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
        writeln!(f, "{level} intervals (CV+, {fits}); each covers its row's target, on average over rows")?;
        let mut table = TextTable::new(["row", "low", "high"], &[]);
        for (row, (&low, &high)) in self.low.iter().zip(&self.high).enumerate() {
            table.push([row.to_string(), number(low), number(high)]);
        }
        table.fmt(f)
    }
}
