//! Logistic regression on sparse matrices.

use ndarray::Array1;
use sprs::CsMat;

use super::{LogisticModel, LogisticRegression};
use crate::data::{
    Dataset, DecisionScores, Label, Predictions, Probabilities, Wants, by_rows, ensure_finite_sparse, ensure_width,
    to_dense,
};
use crate::error::Result;
use crate::estimator::{Estimator, Fold, Likeness, Model};
use crate::models::proximal::{as_dense, is_as_good_as_dense, sparse_scores};

impl<Y: Label> Estimator<CsMat<f64>, Y> for LogisticRegression {
    type Model = LogisticModel<Y>;

    fn fit(&self, train: &Dataset<CsMat<f64>, Y>) -> Result<LogisticModel<Y>> {
        if is_as_good_as_dense(train.x()) { self.fit(&as_dense(train)?) } else { self.fit_by_products(train) }
    }

    fn likeness(&self, other: &Self) -> Likeness {
        Likeness::of_equal(self, other)
    }

    fn uses_weights(&self) -> bool {
        true
    }

    fn shares_work_with(&self, other: &Self) -> bool {
        self.shares_path_with(other)
    }

    fn across_candidates(all: &[&Self], train: &Dataset<CsMat<f64>, Y>, test: &CsMat<f64>, fold: Fold<'_, Y>) {
        if !is_as_good_as_dense(train.x()) {
            Self::follow_path_by_products(all, train, &*by_rows(test), fold);
        } else if all.len() > 1
            && let (Ok(train), Ok(test)) = (as_dense(train), to_dense(test))
        {
            Self::across_candidates(all, &train, &test, fold);
        }
    }
}

impl<Y> LogisticModel<Y> {
    fn sparse_scores(&self, x: &CsMat<f64>) -> Result<Vec<f64>> {
        ensure_width(x.cols(), self.means.len())?;
        ensure_finite_sparse(x)?;
        let x = by_rows(x);
        self.checked_scores(x.rows(), |parameters| {
            let outputs = parameters.chunks_exact(x.cols() + 1);
            outputs.flat_map(|output| sparse_scores(&x, &self.means, &output[..x.cols()], output[x.cols()])).collect()
        })
    }
}

impl<Y: Label> Model<CsMat<f64>, Y> for LogisticModel<Y> {
    fn predict(&self, x: &CsMat<f64>) -> Result<Array1<Y>> {
        Ok(self.labels(&self.sparse_scores(x)?))
    }

    fn predict_proba(&self, x: &CsMat<f64>) -> Result<Probabilities<Y>> {
        Ok(self.probabilities(self.sparse_scores(x)?))
    }

    fn decision_scores(&self, x: &CsMat<f64>) -> Result<DecisionScores<Y>> {
        self.log_odds(&self.sparse_scores(x)?)
    }

    fn predict_all(&self, x: &CsMat<f64>, wants: Wants) -> Result<Predictions<Y>> {
        self.predictions(&self.sparse_scores(x)?, wants)
    }

    fn input_names(&self) -> Option<&[String]> {
        self.column_names()
    }
}
