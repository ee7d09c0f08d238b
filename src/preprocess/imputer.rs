//! Filling in missing values.

use ndarray::Array2;

use super::Categories;
use super::common::{lightest_first, name_of, present_values, run_once, weighted_rows};
use super::deferred::by_column;
use super::encode::can_fill_gaps;
use crate::data::{Block, ColumnNames, Dataset, Fill, Real, ensure_no_infinity, ensure_width};
use crate::error::{Result, ensure};
use crate::estimator::{Scaling, Transform, Transformer};
use crate::stats::heaviest;

/// Replaces each NaN with a value learned from the column's other training rows, by their weights.
///
/// Scalers and [`Elementwise`](super::Elementwise) pass gaps on; put it before any other step that computes
/// with the columns. A column with no value in training stays, filled with 0, so that every fold has the same width.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let train = Dataset::new(array![[1.0], [f64::NAN], [5.0]], [0, 1, 2])?;
/// let (_, filled) = Imputer::mean().with_indicators().fit_transform(&train)?;
/// assert_eq!(filled.x(), array![[1.0, 0.0], [3.0, 1.0], [5.0, 0.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[doc(alias = "SimpleImputer")]
pub struct Imputer {
    fill: Fill,
    indicators: bool,
}

impl Imputer {
    /// Fills with the mean.
    pub fn mean() -> Self {
        Self { fill: Fill::Mean, indicators: false }
    }

    /// Fills with the median.
    pub fn median() -> Self {
        Self { fill: Fill::Median, indicators: false }
    }

    /// Fills with the most frequent value, or the smallest of several. This one also fills the
    /// `None`s of [categorical fields](crate::preprocess::Columns::categorical).
    pub fn most_frequent() -> Self {
        Self { fill: Fill::MostFrequent, indicators: false }
    }

    /// Fills with this finite value.
    pub fn constant(value: f64) -> Self {
        Self { fill: Fill::Constant(value), indicators: false }
    }

    /// Appends, for every column `a`, a column `a missing` that is 1 where it was filled. Columns
    /// without gaps in training get one too, so that every fold has the same width.
    #[must_use]
    pub fn with_indicators(self) -> Self {
        Self { indicators: true, ..self }
    }
}

/// An [`Imputer`] fitted on numbers.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedImputer {
    pub(super) fills: Vec<f64>,
    pub(super) indicators: bool,
    pub(super) input_names: Option<ColumnNames>,
}

impl FittedImputer {
    /// What fills each column's gaps.
    pub fn fills(&self) -> &[f64] {
        &self.fills
    }
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for Imputer {
    type Fitted = FittedImputer;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<FittedImputer> {
        if let Fill::Constant(value) = self.fill {
            let filled = F::narrow(value);
            ensure!(filled.is_finite(), InvalidSetting, "the gaps would be filled with {filled}; use a finite number");
        }
        let (x, rows) = (train.x(), weighted_rows(train)?);
        ensure_no_infinity(x.view())?;
        let fills = present_values(x, &rows).map(|pairs| self.fill.learn(pairs));
        Ok(FittedImputer {
            fills: fills.collect(),
            input_names: train.column_names().cloned(),
            indicators: self.indicators,
        })
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }

    fn defer(&self, data: &Dataset<Array2<F>, Y>, pending: Scaling) -> Option<(Dataset<Array2<F>, Y>, Scaling)> {
        let x = data.x();
        if matches!(self.fill, Fill::Constant(_)) {
            run_once(self, data, pending)
        } else if pending == Scaling::ByColumn || ensure_no_infinity(x.view()).is_err() {
            None
        } else if !self.indicators && !x.iter().any(|value| value.is_nan()) {
            Some((data.clone(), pending))
        } else if pending == Scaling::None {
            let indicators = self.indicators.then(|| Block::numbers(&x.mapv(|it| f64::from(it.is_nan())), None));
            by_column(data, [Block::numbers(x, Some(self.fill))].into_iter().chain(indicators).collect())
        } else {
            None
        }
    }
}

impl<F: Real> Transform<Array2<F>> for FittedImputer {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        let inputs = self.fills.len();
        ensure_width(x.ncols(), inputs)?;
        ensure_no_infinity(x.view())?;
        let width = if self.indicators { 2 * inputs } else { inputs };
        Ok(Array2::from_shape_fn((x.nrows(), width), |(row, column)| match self.fills.get(column) {
            Some(&fill) if x[[row, column]].is_nan() => F::narrow(fill),
            Some(_) => x[[row, column]],
            None => F::narrow(f64::from(x[[row, column - inputs]].is_nan())),
        }))
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        if !self.indicators {
            return input.cloned();
        }
        let names = || (0..self.fills.len()).map(|column| name_of(input, column));
        Some(names().chain(names().map(|name| name + " missing")).collect())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}

/// An [`Imputer`] fitted on categorical fields. A field with no value in training keeps its gaps.
#[derive(Debug, Clone, PartialEq)]
pub struct FittedCategoryImputer {
    pub(super) fills: Vec<Option<String>>,
    pub(super) input_names: Option<ColumnNames>,
}

impl<Y> Transformer<Categories, Y> for Imputer {
    type Fitted = FittedCategoryImputer;

    fn fit(&self, train: &Dataset<Categories, Y>) -> Result<FittedCategoryImputer> {
        ensure!(
            *self == Self::most_frequent(),
            Unsupported,
            "categories can be filled only by `Imputer::most_frequent()`, without indicators; use that, or leave \
             the imputer out, so that `None` is a category of its own"
        );
        let rows = lightest_first(train)?;
        let fills = train
            .x()
            .columns
            .iter()
            .map(|column| heaviest(column.tally(&rows).filter(|(text, _)| can_fill_gaps(text))).map(str::to_owned));
        Ok(FittedCategoryImputer { fills: fills.collect(), input_names: train.column_names().cloned() })
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

impl Transform<Categories> for FittedCategoryImputer {
    type Output = Categories;

    fn transform(&self, x: &Categories) -> Result<Categories> {
        ensure_width(x.columns.len(), self.fills.len())?;
        let mut filled = x.clone();
        for (column, fill) in filled.columns.iter_mut().zip(&self.fills) {
            fill.iter().for_each(|fill| column.replace("None", fill));
        }
        Ok(filled)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        input.cloned()
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}
