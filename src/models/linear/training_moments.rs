//! Each split's training moments, from one pass over the rows where the splits allow it.

use std::ops::Range;

use rayon::prelude::*;

use super::moments::Moments;
use super::sample::Sample;
use crate::models::totals::{OfRows, Totals};
use crate::split::{Split, Splits};

/// With more folds than this, adding up all the others for each is slower than subtracting.
const MOST_FOLDS_ADDED: usize = 32;

/// The numbers that may be stored for the folds, unless the features themselves are more.
const MOST_STORED: usize = 1 << 20;

pub(super) struct TrainingMoments<'a> {
    sample: &'a Sample<'a>,
    of_rows: OfRows<'a, Moments>,
    splits: &'a Splits,
    source: Source<'a>,
}

enum Source<'a> {
    /// Adds the other folds of the repeat, so that no held-out row touches even the rounding.
    /// A fold without weight has no moments.
    Folds { repeats: Vec<Range<usize>>, folds: Vec<Option<Moments>> },
    /// Subtracts the test rows from all the rows.
    Total(Moments),
    /// Adds stretches of rows, as windows of time are.
    Stretches(Totals<'a, Moments>),
    /// Reads the training rows.
    Rows,
}

impl<'a> TrainingMoments<'a> {
    /// `of_rows` gives moments of `width` columns, which start with the sample's.
    pub(super) fn new(
        sample: &'a Sample<'a>,
        (of_rows, width): (OfRows<'a, Moments>, usize),
        splits: &'a Splits,
        is_pending: &(dyn Fn(usize) -> bool + Sync),
    ) -> Self {
        let repeats: Vec<_> = splits.repeats().collect();
        let most_squares = MOST_STORED.max(sample.len() * (sample.x.columns() + 1)) / (width * width);
        let source = if splits.len() <= most_squares && repeats.iter().all(|it| is_small_partition(splits, it.clone()))
        {
            let folds = repeats.par_iter().flat_map(|repeat| {
                let is_needed = repeat.clone().any(is_pending);
                repeat.clone().into_par_iter().map(move |split| is_needed.then(|| of_rows(splits.at(split).test()))?)
            });
            Source::Folds { folds: folds.collect(), repeats }
        } else if splits.iter().filter(is_worth_subtracting).nth(1).is_some() {
            of_rows(&Vec::from_iter(0..sample.len())).map_or(Source::Rows, Source::Total)
        } else {
            // A tree has twice as many nodes as leaves. Joining two costs as much as reading about 16 rows.
            let leaf_rows = (2 * sample.len()).div_ceil(most_squares.max(1)).max(16);
            Totals::new(splits, leaf_rows, of_rows, Moments::with).map_or(Source::Rows, Source::Stretches)
        };
        Self { sample, of_rows, splits, source }
    }

    /// `None` if the training rows have no weight, or a value that is not finite.
    pub(super) fn of(&self, index: usize) -> Option<Moments> {
        let split = self.splits.at(index);
        let from_rows = || (self.of_rows)(&Vec::from_iter(split.train()));
        let moments = match &self.source {
            Source::Folds { repeats, folds } => {
                let repeat = repeats[repeats.partition_point(|repeat| repeat.end <= index)].clone();
                let mut others = repeat.filter(|&other| other != index).filter_map(|other| folds[other].as_ref());
                others.next().map(|first| others.fold(first.clone(), Moments::with))
            }
            Source::Total(total) if !total.is_finite() => None,
            Source::Total(total) if is_worth_subtracting(&split) => match (self.of_rows)(split.test()) {
                Some(test) => total.without(&test, self.sample).or_else(from_rows),
                None => Some(total.clone()),
            },
            Source::Stretches(totals) => totals.of(&split),
            Source::Total(_) | Source::Rows => from_rows(),
        };
        moments.filter(Moments::is_finite)
    }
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
