//! Scaling columns by a range: the whole one, or that between the quartiles.

use ndarray::Array2;

use super::common::{FAR_FROM_TRAINING, finite_but_for_gaps, present_values, weighted_rows};
use crate::data::{ColumnNames, Dataset, Real, ensure_no_infinity, ensure_width};
use crate::error::{Result, error};
use crate::estimator::{Transform, Transformer};
use crate::stats::{is_rounding_noise, ordered_about};

/// Maps each column's training minimum to 0 and its maximum to 1. Later rows may fall outside.
///
/// A column that is constant in training, or varies only by rounding, becomes 0 for every row. NaN stays NaN.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let scaler = MinMaxScaler::new().fit(&Dataset::new(array![[10.0], [14.0]], [0, 1])?)?;
/// assert_eq!(scaler.transform(&array![[11.0], [18.0]])?, array![[0.25], [2.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct MinMaxScaler;

impl MinMaxScaler {
    /// The scaler has no settings.
    pub fn new() -> Self {
        Self
    }
}

/// Subtracts each column's weighted median and divides by its interquartile range, so that
/// outliers do not set the scale.
///
/// Where the quartiles coincide, as in a column of mostly zeros, it divides by the whole range.
/// A column that is constant in training, or varies only by rounding, becomes 0 for every row. NaN stays NaN.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let train = Dataset::new(array![[1.0], [2.0], [3.0], [4.0], [900.0]], 0..5)?;
/// assert_eq!(RobustScaler::new().fit(&train)?.transform(&array![[4.0]])?, array![[0.5]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct RobustScaler;

impl RobustScaler {
    /// The scaler has no settings.
    pub fn new() -> Self {
        Self
    }
}

/// A fitted [`MinMaxScaler`] or [`RobustScaler`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedRangeScaler {
    pub(super) origins: Vec<f64>,
    pub(super) ranges: Vec<f64>,
    pub(super) input_names: Option<ColumnNames>,
}

impl FittedRangeScaler {
    /// The value that becomes 0 in each column: its minimum, or its median.
    pub fn origins(&self) -> &[f64] {
        &self.origins
    }

    /// What each column is then divided by; 0 for a constant column.
    pub fn ranges(&self) -> &[f64] {
        &self.ranges
    }

    /// `measure` gives a column's origin and range, from its `(value, weight)` pairs, if it has any.
    fn learn<F: Real, Y>(
        train: &Dataset<Array2<F>, Y>,
        measure: impl Fn(Vec<(f64, f64)>) -> (f64, f64),
    ) -> Result<Self> {
        let (x, rows) = (train.x(), weighted_rows(train)?);
        ensure_no_infinity(x.view())?;
        let columns = present_values(x, &rows);
        let (origins, ranges): (_, Vec<f64>) =
            columns.map(|pairs| if pairs.is_empty() { (0.0, 0.0) } else { measure(pairs) }).unzip();
        if let Some(column) = ranges.iter().position(|range| !range.is_finite()) {
            return Err(error!(InvalidData, "the range overflows; use a larger unit").in_column(column));
        }
        Ok(Self { origins, ranges, input_names: train.column_names().cloned() })
    }
}

/// `None` if the two differ only by rounding.
fn range_between<F: Real>(low: f64, high: f64) -> Option<f64> {
    Some(high - low).filter(|&range| !is_rounding_noise::<F>(range, low.abs().max(high.abs())))
}

/// The least value, and the range.
fn whole_range<F: Real>(pairs: &[(f64, f64)]) -> (f64, f64) {
    let (low, high) =
        pairs.iter().fold((f64::MAX, f64::MIN), |(low, high), &(value, _)| (value.min(low), value.max(high)));
    (low, range_between::<F>(low, high).unwrap_or(0.0))
}

const QUARTILES: [f64; 3] = [0.25, 0.5, 0.75];

/// The quantile of `(value, weight)` pairs that are in order about it. For whole weights it is NumPy's default
/// quantile of the repeated values; weights below 1 count in units of the smallest.
fn quantile(sorted: &[(f64, f64)], share: f64) -> f64 {
    let (total, unit) =
        sorted.iter().fold((0.0, 1.0), |(total, unit), &(_, weight)| (total + weight, weight.min(unit)));
    // With the values laid end to end, each as long as its weight, interpolating is averaging over
    // a window one unit long. That covers at most two values.
    let start = share * (total - unit);
    let mut end = 0.0;
    for pair in sorted.windows(2) {
        end += pair[0].1;
        if end > start {
            let overhang = (1.0 - (end - start) / unit).max(0.0);
            return pair[0].0 + 2.0 * (overhang * (pair[1].0 / 2.0 - pair[0].0 / 2.0));
        }
    }
    sorted[sorted.len() - 1].0
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for MinMaxScaler {
    type Fitted = FittedRangeScaler;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<FittedRangeScaler> {
        FittedRangeScaler::learn(train, |pairs| whole_range::<F>(&pairs))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, _other: &Self) -> bool {
        true
    }
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for RobustScaler {
    type Fitted = FittedRangeScaler;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<FittedRangeScaler> {
        FittedRangeScaler::learn(train, |pairs| {
            let ordered = ordered_about(pairs, &QUARTILES);
            let [low, median, high] = QUARTILES.map(|share| quantile(&ordered, share));
            (median, range_between::<F>(low, high).unwrap_or_else(|| whole_range::<F>(&ordered).1))
        })
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, _other: &Self) -> bool {
        true
    }
}

impl<F: Real> Transform<Array2<F>> for FittedRangeScaler {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        ensure_width(x.ncols(), self.origins.len())?;
        let scaled = Array2::from_shape_fn(x.dim(), |(row, column)| {
            let divisor = if self.ranges[column] > 0.0 { self.ranges[column] } else { f64::INFINITY };
            F::narrow((x[[row, column]].widen() - self.origins[column]) / divisor)
        });
        finite_but_for_gaps(x, scaled, FAR_FROM_TRAINING)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        input.cloned()
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}
