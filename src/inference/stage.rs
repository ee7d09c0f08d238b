//! One cross-validation within a longer run.

use crate::data::{Dataset, Rows, Target};
use crate::error::Result;
use crate::estimator::Estimator;
use crate::evaluate::{RunOptions, ScoreBoard, Scores};
use crate::metrics::Scorer;
use crate::split::Splitter;

/// As `cross_val_score`, under options whose clock and pool the run's other stages share.
pub(super) fn score_stage<X: Rows, Y: Target>(
    estimator: &impl Estimator<X, Y>,
    data: &Dataset<X, Y>,
    splitter: &impl Splitter<X, Y>,
    scorer: &dyn Scorer<Y>,
    options: &RunOptions,
) -> Result<Scores> {
    let mut board = ScoreBoard::new(data, data.checked_splits(splitter)?, &[scorer], 1)?;
    board.run(std::slice::from_ref(estimator), &[0], 0..board.splits().len(), options)?;
    board.scores(0, 0)
}
