//! From a sparse matrix to an array.

use ndarray::Array2;
use sprs::CsMat;

use crate::data::{ColumnNames, Dataset, to_dense};
use crate::error::Result;
use crate::estimator::{Transform, Transformer};
use crate::preprocess::common::learns_nothing;

/// Fills in a sparse matrix's zeros, for a step or a model that takes only an `Array2`. It learns
/// nothing, so it is its own fitted form.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!["red wine", "white wine", "green tea"], ["wine", "wine", "tea"])?;
/// let model = Pipeline::new(TfIdf::new()).then(Densify::new()).then(KnnClassifier::new(1)).fit(&data)?;
/// assert_eq!(model.predict(&vec!["black tea"])?[0], "tea");
/// # Ok::<(), foldwise::Error>(())
/// ```
///
/// # Errors
/// With [`ErrorKind::TooLarge`](crate::ErrorKind::TooLarge), if the array would not fit in memory.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
#[doc(alias = "toarray", alias = "to_dense")]
pub struct Densify;

impl Densify {
    /// It has no settings.
    pub fn new() -> Self {
        Self
    }
}

impl<Y> Transformer<CsMat<f64>, Y> for Densify {
    type Fitted = Self;

    fn fit(&self, _train: &Dataset<CsMat<f64>, Y>) -> Result<Self> {
        Ok(Self)
    }

    learns_nothing!(CsMat<f64>);
}

impl Transform<CsMat<f64>> for Densify {
    type Output = Array2<f64>;

    fn transform(&self, x: &CsMat<f64>) -> Result<Array2<f64>> {
        to_dense(x)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        input.cloned()
    }
}
