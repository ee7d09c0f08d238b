//! The standard error of a mean over folds whose training rows overlap.

use super::serial::Memory;
use super::standard_error::StandardError;
use crate::stats::sample_std;

/// Repeats do make the spread surer, but get no more degrees of freedom than one pass of 10 folds
/// has. The correction falls short for unstable models, and only the t's margin makes up for it.
const MOST_DEGREES_BY_REPEATS: f64 = 9.0;

/// How some splits lie, as far as a standard error needs to know.
#[derive(Debug, Clone, Copy)]
pub(super) struct FoldShape {
    /// A split's test rows over its training rows.
    pub(super) test_to_train: f64,
    /// If the splits follow one another in time, the most that test any one row.
    pub(super) overlap_in_time: Option<usize>,
}

impl FoldShape {
    /// Nadeau and Bengio's corrected error of the mean of one value a split; `None` for a single one.
    ///
    /// Splits count only until they have tested each row once, since testing it again brings no
    /// new data. Forward splits get the long-run error if that is the wider.
    pub(super) fn standard_error(&self, values: &[f64]) -> Option<StandardError> {
        let (spread, count) = (sample_std(values)?, values.len() as f64);
        let (earned, degrees) = match self.overlap_in_time {
            Some(overlap) => (count / overlap as f64, (count / overlap as f64 - 1.0).max(1.0)),
            None => {
                let earned = count.min((1.0 + 1.0 / self.test_to_train).round());
                (earned, (earned - 1.0).max(MOST_DEGREES_BY_REPEATS.min(count - 1.0)))
            }
        };
        let corrected = StandardError::new(spread * (1.0 / earned + self.test_to_train).sqrt(), degrees);
        let long_run = self.overlap_in_time.map(|_| Memory::of(values, values.len()).widen(spread / count.sqrt()));
        Some(long_run.filter(|long_run| long_run.exceeds(&corrected)).unwrap_or(corrected))
    }
}
