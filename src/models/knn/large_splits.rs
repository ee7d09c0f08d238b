//! K-fold, and other splits that hold out many rows. Each has an index of its own, but the rows are
//! checked and merged once, and are neither copied nor scaled: the scale goes into the metric.

use super::all_rows::{AllRows, are_complete};
use super::finder::Finder;
use super::index::BLOCK;
use super::points::Points;
use super::questions::MOST_ANSWERS;
use super::space::Scale;
use crate::estimator::Scaling;
use crate::split::Splits;
use crate::stats::Standardization;

/// Less data stays in the cache, where copies cost little. On 5,000 × 8, just above, the shortcut saved a fifth.
const FEWEST_VALUES: usize = 1 << 15;

/// Narrower rows are cheap to copy, and often so close together that their split would be declined.
/// It is not tuned.
const FEWEST_COLUMNS: usize = 8;

/// The queries between two looks at whether the split must be declined: blocks for eight threads.
const QUERIES_AT_ONCE: usize = 8 * BLOCK;

pub(super) struct LargeSplits<'a> {
    all: &'a AllRows<'a>,
    scaling: Scaling,
    points: Points,
}

impl<'a> LargeSplits<'a> {
    /// The splits for which the shortcut pays, on rows of this `width`.
    pub(super) fn among(splits: &Splits, width: usize) -> Option<Vec<usize>> {
        let chosen: Vec<usize> = (0..splits.len()).filter(|&index| splits.at(index).is_complement()).collect();
        (chosen.len() > 1 && width >= FEWEST_COLUMNS && splits.n_rows() * width >= FEWEST_VALUES).then_some(chosen)
    }

    /// `None` declines every split.
    pub(super) fn new(all: &'a AllRows<'a>, scaling: Scaling) -> Option<Self> {
        // Unscaled rows are subtracted, which could overflow where scaled ones would not.
        let can_subtract = scaling == Scaling::None || all.x.values().iter().all(|value| value.abs() <= f64::MAX / 2.0);
        can_subtract.then(|| Self { all, scaling, points: Points::new(all.training) })
    }

    /// The answers for the split that holds out these rows. `None` declines it.
    pub(super) fn answer(&self, test: &[usize]) -> Option<Vec<f64>> {
        let AllRows { x, training, questions, .. } = *self.all;
        let size = test.len().checked_mul(questions.values_a_query()).filter(|&size| size <= MOST_ANSWERS)?;
        let mut weights: Vec<f64> = (0..training.x.rows).map(|row| training.weight_of(row)).collect();
        self.all.held_out(test)?.into_iter().for_each(|row| weights[row] = 0.0);
        let space = if self.scaling == Scaling::Standard {
            let scaler = Standardization::fit(training.x.view(), Some(&weights)).ok()?;
            self.all.scaled_space(Scale { factors: scaler.factors(), means: scaler.means, distortion: 1.0 }, test)?
        } else {
            self.all.unscaled_space()
        };
        let points = self.points.of_rows(training, |row| weights[row] > 0.0);
        let finder = Finder::new(training, points, &space.metric, test.len());

        let mut table = Vec::with_capacity(size);
        for test in test.chunks(QUERIES_AT_ONCE) {
            let answers = finder.answer(training, test.len(), &|query| (x.row(test[query]), &space), questions);
            table.extend(are_complete(&answers).then_some(answers)?);
        }
        Some(table)
    }
}
