//! Whether the true class is among a row's best few.

use super::inputs::{ANY_SCORES, ScoreTable, compute_on_probabilities, mean_of_standings};
use crate::data::{Label, Predictions, Wants};
use crate::error::{Result, ensure};
use crate::metrics::scorer::range_and_needs;
use crate::metrics::{Goal, Scorer};

/// The share of rows whose true class is among the `k` with the highest probability, or decision
/// score if the model gives no probabilities.
///
/// Classes that tie for the last places share them, so the labels' names have no say. A class that
/// training never saw is a miss. It compares scores within a row only, so folds can be pooled.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// let probabilities = Probabilities::new(['a', 'b', 'c'], array![[0.5, 0.3, 0.2], [0.5, 0.3, 0.2]])?;
/// assert_eq!(TopKAccuracy::new(2).compute(&['b', 'c'], &probabilities)?, 0.5);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TopKAccuracy {
    k: usize,
}

impl TopKAccuracy {
    /// Counts the `k` best classes of each row; `k` is at least 1.
    pub fn new(k: usize) -> Self {
        Self { k }
    }

    compute_on_probabilities!();

    fn on_table<Y: Label>(&self, table: &ScoreTable<'_, Y>) -> Result<f64> {
        self.ensure_valid()?;
        Ok(table.mean(|row, true_column| {
            let Some(column) = true_column else { return 0.0 };
            let (own, keys) = (table.key(row, column), (0..table.classes.len()).map(|at| table.key(row, at)));
            let above = keys.clone().filter(|&key| key > own).count();
            let tied = keys.filter(|&key| key == own).count();
            self.credit((above, tied))
        }))
    }

    fn ensure_valid(&self) -> Result<()> {
        ensure!(self.k > 0, InvalidSetting, "k is 0, so no class would count; give 1 or more");
        Ok(())
    }

    /// For a class that has this many above it, and is one of this many that tie.
    fn credit(&self, (above, tied): (usize, usize)) -> f64 {
        self.k.saturating_sub(above).min(tied) as f64 / tied as f64
    }
}

impl<Y: Label> Scorer<Y> for TopKAccuracy {
    fn name(&self) -> String {
        format!("top-{} accuracy", self.k)
    }

    fn goal(&self) -> Goal {
        Goal::Maximize
    }

    fn wants(&self) -> Wants {
        ANY_SCORES
    }

    range_and_needs!(0.0..=1.0, |_, sides| sides.suit_a_mean());

    fn score(&self, truth: &[Y], predicted: &Predictions<Y>, weights: Option<&[f64]>) -> Result<f64> {
        let Some(standings) = predicted.standings(truth, false) else {
            return self.on_table(&ScoreTable::of_any(truth, predicted, weights)?);
        };
        self.ensure_valid()?;
        mean_of_standings(standings, weights, |row| row.above_and_tied.map_or(0.0, |counts| self.credit(counts)))
    }
}
