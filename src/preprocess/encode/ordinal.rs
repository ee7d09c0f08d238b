//! Each category as its rank.

use ndarray::Array2;

use super::categories::Categorical;
use super::vocabulary::Vocabulary;
use crate::data::{ColumnNames, Dataset, ensure_width};
use crate::error::Result;
use crate::estimator::{Transform, Transformer};
use crate::preprocess::common::weighted_rows;

/// Replaces each category with its rank among those in training, counted from 0. One that training
/// lacks becomes -1.
///
/// The order is the label type's own, so an enum's variants rank as they are declared. A missing
/// value is a category, and ranks first. It takes the same input as
/// [`OneHotEncoder`](crate::preprocess::OneHotEncoder).
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let encoder = OrdinalEncoder::new().fit(&Dataset::new(vec![100, 20, 3], 0..3)?)?;
/// assert_eq!(encoder.transform(&vec![100, 3, 50])?, array![[2.0], [0.0], [-1.0]]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct OrdinalEncoder;

impl OrdinalEncoder {
    /// The encoder has no settings.
    pub fn new() -> Self {
        Self
    }
}

/// A fitted [`OrdinalEncoder`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedOrdinalEncoder {
    pub(super) columns: Vec<Vocabulary>,
}

impl<X: Categorical, Y> Transformer<X, Y> for OrdinalEncoder {
    type Fitted = FittedOrdinalEncoder;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedOrdinalEncoder> {
        let (x, rows) = (train.x().categories()?, weighted_rows(train)?);
        Ok(FittedOrdinalEncoder { columns: x.columns.iter().map(|column| Vocabulary::ranked(column, &rows)).collect() })
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, _other: &Self) -> bool {
        true
    }
}

impl<X: Categorical> Transform<X> for FittedOrdinalEncoder {
    type Output = Array2<f64>;

    fn transform(&self, x: &X) -> Result<Array2<f64>> {
        let x = x.categories()?;
        ensure_width(x.columns.len(), self.columns.len())?;
        let mut output = Array2::zeros((x.rows, self.columns.len()));
        for (input, (known, column)) in self.columns.iter().zip(&x.columns).enumerate() {
            for (cell, rank) in output.column_mut(input).into_iter().zip(known.slots(column, input)?) {
                *cell = rank.map_or(-1.0, |rank| rank as f64);
            }
        }
        Ok(output)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        input.cloned()
    }
}
