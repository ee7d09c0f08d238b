//! Keeping some of a matrix's columns.

use ndarray::Array2;

use super::common::name_of;
use crate::data::{ColumnNames, Real, ensure_width};
use crate::error::Result;
use crate::estimator::Transform;

/// The columns that a fitted [`VarianceThreshold`](crate::preprocess::VarianceThreshold) or
/// [`ColumnSubset`](crate::preprocess::ColumnSubset) keeps.
#[derive(Debug, Clone, PartialEq)]
pub struct SelectedColumns {
    pub(super) inputs: usize,
    pub(super) kept: Vec<usize>,
    pub(super) input_names: Option<ColumnNames>,
}

impl SelectedColumns {
    /// The position in the input of each output column.
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }
}

impl<F: Real> Transform<Array2<F>> for SelectedColumns {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        ensure_width(x.ncols(), self.inputs)?;
        Ok(Array2::from_shape_fn((x.nrows(), self.kept.len()), |(row, column)| x[[row, self.kept[column]]]))
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some(self.kept.iter().map(|&column| name_of(input, column)).collect())
    }

    fn input_names(&self) -> Option<&[String]> {
        self.input_names.as_deref()
    }
}
