//! Dropping columns that hardly vary.

use ndarray::Array2;

use super::SelectedColumns;
use super::common::standardization_around_gaps;
use crate::data::{ColumnNames, Dataset, Real};
use crate::error::{Result, ensure};
use crate::estimator::Transformer;
use crate::text::number;

/// Keeps the columns whose weighted training variance, with `n` as the divisor, is above a threshold.
///
/// Gaps are passed on. Leaving no column is an error.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let train = Dataset::new(array![[7.0, 1.0], [7.0, 2.0]], [0, 1])?;
/// assert_eq!(VarianceThreshold::new(0.0).fit(&train)?.kept(), [1]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct VarianceThreshold {
    threshold: f64,
}

impl VarianceThreshold {
    /// A threshold of 0, the default, drops only the columns that are constant but for rounding.
    pub fn new(threshold: f64) -> Self {
        Self { threshold }
    }

    fn select(self, deviations: &[f64], names: Option<&ColumnNames>) -> Result<SelectedColumns> {
        let threshold = self.threshold;
        ensure!(
            (0.0..f64::INFINITY).contains(&threshold),
            InvalidSetting,
            "the variance threshold is {threshold}; it must be finite and not negative"
        );
        // Deviations cannot underflow as variances can. The margin drops a column that equals the
        // threshold, whichever way its sums were rounded.
        let cutoff = threshold.sqrt() * (1.0 + 1e-12);
        let kept: Vec<usize> = (0..deviations.len()).filter(|&column| deviations[column] > cutoff).collect();
        ensure!(
            !kept.is_empty(),
            InvalidSetting,
            "no column has a variance above {threshold} (the largest is {}); lower the threshold, or add a column \
             that varies",
            number(deviations.iter().copied().fold(0.0, f64::max).powi(2))
        );
        Ok(SelectedColumns { inputs: deviations.len(), kept, input_names: names.cloned() })
    }
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for VarianceThreshold {
    type Fitted = SelectedColumns;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<SelectedColumns> {
        self.select(&standardization_around_gaps(train.x(), &train.bare())?.0.deviations, train.column_names())
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}
