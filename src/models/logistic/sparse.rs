//! Logistic regression on sparse matrices.

use ndarray::Array1;
use sprs::CsMat;

use super::fit::{has_path_to_share, is_path};
use super::newton::Newton;
use super::{LogisticModel, LogisticRegression};
use crate::data::{
    Dataset, DecisionScores, Label, Predictions, Probabilities, Rows, Wants, by_rows, ensure_finite_sparse,
    ensure_width, to_dense,
};
use crate::error::Result;
use crate::estimator::{Estimator, Fold, Folds, Likeness, Model, Scaling};
use crate::models::proximal::{SomeRows, as_dense, is_as_good_as_dense, sparse_scores};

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
        if !has_path_to_share(all) {
            return;
        }
        if !is_as_good_as_dense(train.x()) {
            Self::follow_path_by_products(all, Newton::new(train), &*by_rows(test), fold);
        } else if let (Ok(train), Ok(test)) = (as_dense(train), to_dense(test)) {
            Self::across_candidates(all, &train, &test, fold);
        }
    }

    /// The solver makes its own copy of the training rows, so the fold needs none.
    fn across_folds(all: &[&Self], data: &Dataset<CsMat<f64>, Y>, _: Scaling, folds: Folds<'_, Y>) {
        if !is_path(all) {
            return;
        }
        let x = &*by_rows(data.x());
        folds.for_each(|fold| {
            let split = folds.splits().at(fold.index());
            let rows = &Vec::from_iter(split.train().filter(|&row| data.weight_of(row) > 0.0));
            let train = SomeRows { x, rows };
            if !train.is_as_good_as_dense() {
                let solver = Newton::of_rows(data, rows, &train);
                Self::follow_path_by_products(all, solver, &x.select_rows(split.test(), None), fold);
            }
        });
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
