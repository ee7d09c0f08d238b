//! The loop's own cost, with a custom estimator that does next to nothing.

use foldwise::ndarray::{Array1, Array2};
use foldwise::prelude::*;

use crate::{Workload, ten_folds};

pub const WORKLOADS: &[Workload] =
    &[("fold-loop", |input| Ok(cross_val_score(&PredictMean, &input.numbers, ten_folds(), Mse)?.mean()))];

struct PredictMean;
struct Mean(f64);

impl Estimator<Array2<f64>, f64> for PredictMean {
    type Model = Mean;

    fn fit(&self, train: &Dataset<Array2<f64>, f64>) -> Result<Mean> {
        Ok(Mean(train.y().iter().sum::<f64>() / train.len() as f64))
    }
}

impl Model<Array2<f64>, f64> for Mean {
    fn predict(&self, x: &Array2<f64>) -> Result<Array1<f64>> {
        Ok(Array1::from_elem(x.nrows(), self.0))
    }
}
