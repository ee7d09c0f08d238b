//! Fits on many subsets of the columns, from the cross-products of all.

use super::frame::Frame;
use super::hooks::emit;
use super::moments::Moments;
use super::penalty::Penalty;
use super::problem::Problem;
use super::sample::Sample;
use super::training_moments::TrainingMoments;
use crate::data::Real;
use crate::estimator::{Folds, Scaling};
use crate::models::algebra::{Matrix, tabulate};

/// Each fold's cross-products then take 8 MB. Their cost grows with the square of this, and that of fitting each
/// subset on its own only in proportion.
const MOST_COLUMNS: usize = 1000;

#[inline(never)]
pub(super) fn across_columns<Y: Real>(
    penalty: Penalty,
    subsets: &[&[usize]],
    sample: &Sample<'_>,
    scaling: Scaling,
    folds: Folds<'_, Y>,
) {
    let (splits, width) = (folds.splits(), sample.x.columns());
    let is_valid =
        |subset: &&[usize]| subset.is_sorted_by(|a, b| a < b) && subset.last().is_some_and(|&last| last < width);
    // Leave-one-out is quicker from each subset's leverages.
    if width > MOST_COLUMNS || splits.iter().all(|split| split.test().len() == 1) || !subsets.iter().all(is_valid) {
        return;
    }
    let of_rows = |rows: &[usize]| Moments::of_any(sample, rows);
    let training = TrainingMoments::new(sample, (&of_rows, width + 1), splits, &|split| folds.any_pending(split));
    folds.for_each(|fold| {
        let Some(moments) = training.of(fold.index()) else { return };
        let (frame, split) = (Frame::new(sample, &moments, scaling), splits.at(fold.index()));
        let solve = |(candidate, subset): (usize, &&[usize])| {
            let columns = [subset, &[width][..]].concat();
            let problem = Problem::in_frame(sample, &moments.of_columns(&columns), frame.of_columns(&columns));
            problem.solve(&[penalty]).pop().map(|solution| (candidate, solution.coefficients))
        };
        let narrow = subsets.iter().enumerate().filter(|(_, subset)| subset.len() < split.train_len());
        let solutions: Vec<_> = narrow.filter_map(solve).collect();

        // With 0 for each column that a subset lacks, one product predicts for all.
        let mut coefficients = Matrix::zeros(width, solutions.len());
        for (index, (candidate, own)) in solutions.iter().enumerate() {
            subsets[*candidate].iter().zip(own).for_each(|(&column, &value)| coefficients[(column, index)] = value);
        }
        let predictions = frame.predict(sample.x, split.test(), coefficients.as_ref());
        solutions.iter().zip(predictions).for_each(|(solution, predictions)| emit(fold, solution.0, predictions));
    });
}

impl Moments {
    /// Those of some columns alone, which are ascending.
    fn of_columns(&self, columns: &[usize]) -> Self {
        let covariances = tabulate(columns.len(), columns.len(), |i, j| self.covariances[(columns[i], columns[j])]);
        Self { weight: self.weight, columns: columns.iter().map(|&column| self.columns[column]).collect(), covariances }
    }
}
