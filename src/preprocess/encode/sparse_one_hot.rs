//! One-hot columns as a sparse matrix.

use sprs::CsMat;

use super::categories::Categorical;
use super::{Categories, FittedOneHotEncoder, OneHotEncoder};
use crate::data::{ColumnNames, Dataset, SparseRows};
use crate::error::Result;
use crate::estimator::{Scaling, Transform, Transformer};
use crate::preprocess::row_wise::settled_categories;

/// A fitted [`OneHotEncoder::sparse`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedSparseOneHotEncoder(pub(in crate::preprocess) FittedOneHotEncoder);

impl FittedSparseOneHotEncoder {
    fn encode(&self, x: &Categories) -> Result<CsMat<f64>> {
        let mut inputs = self.0.ones(x)?;
        let mut output = SparseRows::new(x.rows, x.rows * inputs.len());
        for _ in 0..x.rows {
            let mut start = 0;
            for (count, ones) in &mut inputs {
                if let Some(column) = ones.next().flatten() {
                    output.push(start + column, 1.0);
                }
                start += *count;
            }
            output.end_row();
        }
        Ok(output.finish(self.0.width()))
    }
}

impl<X: Categorical, Y> Transformer<X, Y> for OneHotEncoder<true> {
    type Fitted = FittedSparseOneHotEncoder;

    fn fit(&self, train: &Dataset<X, Y>) -> Result<FittedSparseOneHotEncoder> {
        self.fit_to(&*settled_categories(train)?, train).map(FittedSparseOneHotEncoder)
    }

    /// Finding the categories is most of the work, so it is done once.
    fn fit_transform(&self, train: &Dataset<X, Y>) -> Result<(Self::Fitted, Dataset<CsMat<f64>, Y>)> {
        let x = settled_categories(train)?;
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

    fn defer(&self, data: &Dataset<X, Y>, pending: Scaling) -> Option<(Dataset<CsMat<f64>, Y>, Scaling)> {
        let blocks = self.levels_to_learn(data, pending)?;
        Some((data.with_features(CsMat::zero((data.len(), 0))).ok()?.expanding(blocks), Scaling::ByColumn))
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
