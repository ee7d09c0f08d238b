//! How many of a checkpoint's fits are repeated on resuming.

use crate::metrics::Goal;
use crate::run::{Checkpoint, Stored};
use crate::stats;

/// Which fits are still to be repeated.
pub(super) struct Checks {
    /// The file's number for its best candidate, until that is checked.
    pub(super) leader: Option<usize>,
    /// The fits that may be repeated now. Each stored value that is reached earns a share of the rest.
    pub(super) allowed: f64,
    pub(super) earned_by_value: f64,
}

impl Checks {
    /// Half of the fits, but no more than 10, or 5% if that is more.
    pub(super) fn new<'a>(checkpoint: &'a Checkpoint, rivals: impl Iterator<Item = &'a [Stored]>, goal: Goal) -> Self {
        let all = checkpoint.all_stored().flat_map(|(_, stored)| stored);
        let fits = all.clone().filter(|stored| stored.record.column == 0).count();
        let budget = (fits / 2).min(10).max(fits / 20).max(2);
        let standing = |stored: &[Stored]| {
            let scores = stored.iter().filter(|stored| stored.record.column == 0);
            let values: Vec<f64> = scores.filter_map(|stored| stored.record.value.clone().ok()).collect();
            (!values.is_empty()).then(|| ((values.len(), goal.merit(stats::mean(&values))), stored[0].record.candidate))
        };
        let leader = rivals.filter_map(standing).reduce(|best, next| if next.0 > best.0 { next } else { best });
        // One fit is the leader's, and one is free for the first pass, before anything is written.
        let earned_by_value = (budget - 2) as f64 / all.count().max(1) as f64;
        Self { leader: leader.map(|(_, number)| number), allowed: if fits > 1 { 1.0 } else { 0.0 }, earned_by_value }
    }
}
