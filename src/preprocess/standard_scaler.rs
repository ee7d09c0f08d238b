//! Scaling columns to mean 0 and standard deviation 1.

use ndarray::Array2;

use super::common::{FAR_FROM_TRAINING, finite_but_for_gaps, standardization_around_gaps};
use super::deferred::{blocks_of, by_column};
use crate::data::{Block, ColumnNames, Dataset, Real, ensure_width};
use crate::error::Result;
use crate::estimator::{Scaling, Transform, Transformer};
use crate::stats::{Rescaled, Standardization};

/// Gives each column weighted mean 0 and standard deviation 1 over the training rows.
///
/// A column that is constant in training, or varies only by rounding, becomes 0 for every row. NaN stays NaN.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let train = Dataset::new(array![[10.0], [14.0]], [0, 1])?;
/// let scaler = StandardScaler::new().fit(&train)?;
/// assert_eq!(scaler.transform(&array![[18.0]])?, array![[3.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct StandardScaler;

impl StandardScaler {
    /// The scaler has no settings.
    pub fn new() -> Self {
        Self
    }
}

/// A fitted [`StandardScaler`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedStandardScaler {
    pub(super) scaling: Standardization,
    pub(super) input_names: Option<ColumnNames>,
}

impl FittedStandardScaler {
    /// Each column's training mean.
    pub fn means(&self) -> &[f64] {
        &self.scaling.means
    }

    /// Each column's training standard deviation, with `n` as the divisor; 0 for a constant column.
    pub fn standard_deviations(&self) -> &[f64] {
        &self.scaling.deviations
    }
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for StandardScaler {
    type Fitted = FittedStandardScaler;

    fn fit(&self, train: &Dataset<Array2<F>, Y>) -> Result<FittedStandardScaler> {
        let (scaling, _) = standardization_around_gaps(train.x(), &train.bare())?;
        Ok(FittedStandardScaler { scaling, input_names: train.column_names().cloned() })
    }

    /// The columns are written out only if something reads them, which a linear model does not.
    fn fit_transform(&self, train: &Dataset<Array2<F>, Y>) -> Result<(Self::Fitted, Dataset<Array2<F>, Y>)> {
        let (scaling, has_gaps) = standardization_around_gaps(train.x(), &train.bare())?;
        // Of `n` rows that weigh the same, none is over `√n` deviations from the mean.
        let is_in_range = |deviation: &f64| (deviation * train.len() as f64).is_finite();
        let is_surely_finite = !has_gaps && train.weights().is_none() && scaling.deviations.iter().all(is_in_range);
        let fitted = FittedStandardScaler { scaling, input_names: train.column_names().cloned() };
        let scaled =
            if is_surely_finite { Rescaled::data(train, &fitted.scaling) } else { fitted.transform_dataset(train)? };
        Ok((fitted, scaled))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, _other: &Self) -> bool {
        true
    }

    fn defer(&self, data: &Dataset<Array2<F>, Y>, pending: Scaling) -> Option<(Dataset<Array2<F>, Y>, Scaling)> {
        match pending {
            Scaling::None if size_of::<F>() == size_of::<f64>() => Some((data.clone(), Scaling::Standard)),
            Scaling::None => Some((data.clone(), Scaling::StandardRounded)),
            Scaling::ByColumn => by_column(data, blocks_of(data, pending)?.into_iter().map(Block::scaled).collect()),
            _ => None,
        }
    }
}

impl<F: Real> Transform<Array2<F>> for FittedStandardScaler {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        ensure_width(x.ncols(), self.scaling.means.len())?;
        let (scaled, is_finite) = self.scaling.apply(x.view());
        if is_finite { Ok(scaled) } else { finite_but_for_gaps(x, scaled, FAR_FROM_TRAINING) }
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        input.cloned()
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}
