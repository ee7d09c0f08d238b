//! Successive halving: cheap trials for all, and dearer ones for those that do best.

use std::collections::BTreeSet;

use super::Trials;
use crate::error::{Result, ensure};

const MAX_RUNGS: usize = 64;

/// A rung keeps at least this many, so that the last word is always had at full size.
const FEWEST_KEPT: usize = 2;

/// The rungs of successive halving, for [`GridSearch::halving_with`](crate::GridSearch::halving_with).
///
/// Each rung cross-validates the candidates that are left on a share of the training rows or of the
/// budget, and keeps the best. The last rung has all of it, and only its scores are ranked. A rung
/// is left out if it would have under 10 training rows with weight, a budget under 1, or no more than
/// the rung before.
///
/// Candidates tied for first place all go on. So does one that fails on a small rung, as k-NN does
/// when `k` exceeds the rows; one that goes on by merit and then fails is replaced by the next best.
///
/// ```
/// # use foldwise::prelude::*;
/// let search = GridSearch::new(1..=8, |&k| KnnClassifier::new(k), StratifiedKFold::new(5), Accuracy);
/// let tuned = search.halving_with(Halving::new().rungs(2).growth(2.0).keep(0.5)).fit(&foldwise::datasets::iris())?;
/// assert!(tuned.table().rows().iter().any(|row| row.dropped().is_some()));
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Halving {
    rungs: usize,
    growth: f64,
    keep: f64,
}

impl Default for Halving {
    fn default() -> Self {
        Self::new()
    }
}

impl Halving {
    /// Three rungs, on a ninth, a third and all of the resource, each keeping 30% of its candidates.
    /// That is 30% of a full search's work, if work is proportional to the resource.
    pub fn new() -> Self {
        Self { rungs: 3, growth: 3.0, keep: 0.3 }
    }

    /// The number of rungs, the last included, from 2 to 64. More start smaller, and cost less.
    pub fn rungs(self, rungs: usize) -> Self {
        Self { rungs, ..self }
    }

    /// The factor, above 1, by which the rows or the budget grow from one rung to the next.
    #[doc(alias = "factor")]
    pub fn growth(self, growth: f64) -> Self {
        Self { growth, ..self }
    }

    /// The share of a rung's candidates that go on, above 0 and below 1.
    pub fn keep(self, keep: f64) -> Self {
        Self { keep, ..self }
    }

    /// Each rung's share of the resource, smallest first, without the last rung.
    fn shares(&self) -> Result<Vec<f64>> {
        let Self { rungs, growth, keep } = *self;
        ensure!(
            (2..=MAX_RUNGS).contains(&rungs),
            InvalidSetting,
            "rungs = {rungs} is not between 2 and {MAX_RUNGS}; try 3"
        );
        ensure!(growth > 1.0 && growth.is_finite(), InvalidSetting, "growth = {growth} is not above 1; try 3");
        ensure!(keep > 0.0 && keep < 1.0, InvalidSetting, "keep = {keep} is not between 0 and 1; try 0.3");
        let mut shares: Vec<f64> =
            std::iter::successors(Some(1.0 / growth), |share| Some(share / growth)).take(rungs - 1).collect();
        shares.reverse();
        Ok(shares)
    }

    /// Takes the candidates that are `running` up the rungs, and has `finish` score those left at full size.
    #[expect(clippy::type_complexity, reason = "the callback reads better than a name for it")]
    pub(super) fn halve<P>(
        &self,
        trials: &mut dyn Trials<P>,
        mut running: Vec<usize>,
        finish: &dyn Fn(&mut dyn Trials<P>, &[usize]) -> Result<()>,
    ) -> Result<()> {
        // Those who earned their place on the latest rung that scored them; and those dropped, the strongest last.
        let (mut on_merit, mut reserves) = (BTreeSet::new(), Vec::new());
        for share in self.shares()? {
            if running.len() <= FEWEST_KEPT || !trials.use_share(share)? {
                continue;
            }
            trials.score(&running, trials.folds())?;
            let ranks = trials.ranks(&running);
            running.retain(|&id| trials.failure(id).is_some());
            let tied_for_first = ranks.partition_point(|&(_, rank)| rank == 1);
            let quota = (self.keep * ranks.len() as f64).round() as usize;
            let (kept, cut) = ranks.split_at(quota.max(tied_for_first).max(FEWEST_KEPT).min(ranks.len()));
            for &(id, _) in cut.iter().rev() {
                trials.dismiss(id);
                on_merit.remove(&id);
                reserves.push(id);
            }
            on_merit.extend(kept.iter().map(|&(id, _)| id));
            running.extend(kept.iter().map(|&(id, _)| id));
            running.sort_unstable();
        }
        trials.use_share(1.0)?;
        finish(trials, &running)?;

        // A reserve takes the place of each that earned one and then failed.
        while !on_merit.is_empty() {
            let places = on_merit.iter().filter(|&&id| trials.failure(id).is_some()).count();
            on_merit = reserves.drain(reserves.len().saturating_sub(places)..).collect();
            trials.score(&Vec::from_iter(on_merit.iter().copied()), trials.folds())?;
        }
        Ok(())
    }
}
