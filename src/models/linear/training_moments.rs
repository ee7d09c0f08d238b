//! Each split's training moments, from one pass over the rows where the splits allow it.

use std::ops::Range;

use rayon::prelude::*;

use super::moments::{Extent, Moments};
use super::sample::Sample;
use crate::split::{Split, Splits};

/// With more folds than this, adding up all the others for each is slower than subtracting.
const MOST_FOLDS_ADDED: usize = 32;

/// The numbers that may be stored for the folds, unless the features themselves are more.
const MOST_STORED: usize = 1 << 21;

pub(super) struct TrainingMoments<'a> {
    sample: &'a Sample<'a>,
    splits: &'a Splits,
    source: Source,
}

enum Source {
    /// Adds the other folds of the repeat, so that no held-out row touches even the rounding.
    /// A fold without weight has no moments.
    Folds { repeats: Vec<Range<usize>>, folds: Vec<Option<Moments>> },
    /// Subtracts the test rows from all the rows.
    Total(Moments),
    /// Reads the training rows.
    Rows,
}

impl<'a> TrainingMoments<'a> {
    pub(super) fn new(sample: &'a Sample<'a>, splits: &'a Splits, is_pending: &(dyn Fn(usize) -> bool + Sync)) -> Self {
        let width = sample.x.columns() + 1;
        let repeats: Vec<_> = splits.repeats().collect();
        let has_room = splits.len().saturating_mul(width * width) <= MOST_STORED.max(sample.len() * width);
        let source = if has_room && repeats.iter().all(|repeat| is_small_partition(splits, repeat.clone())) {
            let folds = repeats.par_iter().flat_map(|repeat| {
                let is_needed = repeat.clone().any(is_pending);
                let moments =
                    move |split| is_needed.then(|| moments_of(sample, splits.at(split).test().iter().copied()));
                repeat.clone().into_par_iter().map(move |split| moments(split).flatten())
            });
            Source::Folds { folds: folds.collect(), repeats }
        } else if splits.iter().filter(is_worth_subtracting).nth(1).is_some() {
            moments_of(sample, 0..sample.len()).map_or(Source::Rows, Source::Total)
        } else {
            Source::Rows
        };
        Self { sample, splits, source }
    }

    /// `None` if the training rows have no weight, or a value that is not finite.
    pub(super) fn of(&self, index: usize) -> Option<Moments> {
        let split = self.splits.at(index);
        let from_rows = || moments_of(self.sample, split.train());
        let moments = match &self.source {
            Source::Folds { repeats, folds } => {
                let repeat = repeats[repeats.partition_point(|repeat| repeat.end <= index)].clone();
                let mut others = repeat.filter(|&other| other != index).filter_map(|other| folds[other].as_ref());
                others.next().map(|first| others.fold(first.clone(), Moments::with))
            }
            Source::Total(total) if !total.is_finite() => None,
            Source::Total(total) if is_worth_subtracting(&split) => {
                match moments_of(self.sample, split.test().iter().copied()) {
                    Some(test) => total.without(&test, self.sample).or_else(from_rows),
                    None => Some(total.clone()),
                }
            }
            Source::Total(_) | Source::Rows => from_rows(),
        };
        moments.filter(Moments::is_finite)
    }
}

fn moments_of(sample: &Sample<'_>, rows: impl Iterator<Item = usize>) -> Option<Moments> {
    Moments::of(sample, &sample.counted(rows), Extent::Covariances)
}

fn is_worth_subtracting(split: &Split<'_>) -> bool {
    split.is_complement() && split.test().len() < split.train_len()
}

/// Whether these few splits test every row once, each training on the rest.
fn is_small_partition(splits: &Splits, repeat: Range<usize>) -> bool {
    let tested = splits.test_rows(repeat.clone());
    if repeat.len() > MOST_FOLDS_ADDED || tested.len() != splits.n_rows() {
        return false;
    }
    let mut is_seen = vec![false; tested.len()];
    repeat.into_iter().all(|split| splits.at(split).is_complement())
        && tested.iter().all(|&row| !std::mem::replace(&mut is_seen[row], true))
}
