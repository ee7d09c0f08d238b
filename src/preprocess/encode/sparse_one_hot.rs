//! One-hot columns as a sparse matrix.

use sprs::CsMat;

use super::categories::Categorical;
use super::{Categories, FittedOneHotEncoder, OneHotEncoder};
use crate::data::{ColumnNames, Dataset, SparseRows};
use crate::error::Result;
use crate::estimator::{Transform, Transformer};

/// A fitted [`OneHotEncoder::sparse`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedSparseOneHotEncoder(pub(in crate::preprocess) FittedOneHotEncoder);

impl FittedSparseOneHotEncoder {
    fn encode(&self, x: &Categories) -> Result<CsMat<f64>> {
        let mut inputs = self.0.ones(x).collect::<Result<Vec<_>>>()?;
        let mut output = SparseRows::new(x.rows, x.rows * inputs.len());
        for _ in 0..x.rows {
            for ones in &mut inputs {
                if let Some(column) = ones.next().flatten() {
                    output.push(column, 1.0);
                }
            }
            output.end_row();
        }
        Ok(output.finish(self.0.width()))
    }
}

impl<X: Categorical, Y> Transformer<X, Y> for OneHotEncoder<true> {
    type Fitted = FittedSparseOneHotEncoder;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedSparseOneHotEncoder> {
        self.fit_to(&*train.x().categories(None)?, train).map(FittedSparseOneHotEncoder)
    }

    /// Finding the categories is most of the work, so it is done once.
    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Dataset<CsMat<f64>, Y>)> {
        let x = train.x().categories(None)?;
        let fitted = FittedSparseOneHotEncoder(self.fit_to(&x, train)?);
        let output = train.with_features(fitted.encode(&x).map_err(|error| train.locate(error))?)?;
        let names = Transform::<X>::column_names(&fitted, train.column_names());
        Ok((fitted, output.named(names)))
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn same_as(&self, other: &Self) -> bool {
        self == other
    }
}

impl<X: Categorical> Transform<X> for FittedSparseOneHotEncoder {
    type Output = CsMat<f64>;

    fn transform(&self, x: &X) -> Result<CsMat<f64>> {
        self.encode(&*self.0.inputs.read(x, self.0.blocks.len())?)
    }

    fn input_names(&self) -> Option<&[String]> {
        Transform::<X>::input_names(&self.0)
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Transform::<X>::column_names(&self.0, input)
    }
}
