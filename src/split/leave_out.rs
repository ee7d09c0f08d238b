//! Leaving out each row or group, or each set of a few.

use super::combinations::{MOST_SPLITS, combinations, count_combinations, in_words};
use super::layout::Layout;
use super::units::Units;
use super::{Splits, Splitter};
use crate::data::Dataset;
use crate::error::{Result, ensure};
use crate::limits::ensure_fits;

/// Tests each row on its own, in order. If the data has groups and any has several rows, it tests each
/// group, in ascending order.
///
/// Metrics that are not themselves on one row, such as R² and F1, are pooled. Data with times is refused.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 4], 0..4)?;
/// assert_eq!(LeaveOneOut.split(&data)?.len(), 4);
/// let splits = LeaveOneOut.split(&data.with_groups(["bo", "ann", "bo", "ann"])?)?;
/// assert_eq!(splits.get(0).unwrap().test(), [1, 3]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[doc(alias = "LeaveOneGroupOut", alias = "LOOCV")]
pub struct LeaveOneOut;

impl LeaveOneOut {
    /// The same as the bare `LeaveOneOut`.
    pub fn new() -> Self {
        Self
    }

    /// Accepts data with times, and trains on rows of any time.
    pub fn ignoring_time(self) -> LeavePOut {
        LeavePOut::new(1).ignoring_time()
    }
}

impl<X, Y> Splitter<X, Y> for LeaveOneOut {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        LeavePOut::new(1).split(data)
    }
}

/// Tests every set of `p` rows, or of `p` groups if the data has groups.
///
/// The count of sets grows very fast: for `p` of 2 or more, over a million are refused. So is data with times.
///
/// ```
/// # use foldwise::prelude::*;
/// let splits = LeavePOut::new(2).split(&Dataset::new(vec!['a'; 5], 0..5)?)?;
/// assert_eq!(splits.len(), 10);
/// assert_eq!(splits.get(1).unwrap().test(), [0, 2]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias = "LeavePGroupsOut")]
pub struct LeavePOut {
    p: usize,
    ignores_time: bool,
}

impl LeavePOut {
    /// Leaves out `p` at a time.
    pub fn new(p: usize) -> Self {
        Self { p, ignores_time: false }
    }

    /// Accepts data with times, and trains on rows of any time.
    #[must_use]
    pub fn ignoring_time(mut self) -> Self {
        self.ignores_time = true;
        self
    }

    fn split_layout(self, layout: &Layout<'_>) -> Result<Splits> {
        let p = self.p;
        let mut splits = layout.timeless_splits(if p == 1 { "LeaveOneOut" } else { "LeavePOut" }, self.ignores_time)?;
        let units = Units::of(layout);
        ensure!(p > 0, InvalidSetting, "leaving out 0 rows tests nothing; leave out at least 1");
        ensure!(
            p < units.len(),
            InvalidSetting,
            "leaving out {p} of {units} leaves none to train on; at least {} are needed",
            p as u128 + 1
        );
        if p == 1 {
            push_each(&mut splits, &units);
            return Ok(splits);
        }
        let count = count_combinations(units.len(), p);
        ensure!(
            count <= MOST_SPLITS as f64,
            TooLarge,
            "leaving out {p} of {units} makes {} splits, past the limit of {MOST_SPLITS}; sample them with \
             `HoldOut` and `.repeats(n)`",
            in_words(count)
        );
        let mean_rows = (layout.n_rows as f64 * p as f64 / units.len() as f64).ceil();
        ensure_fits::<usize>(&[count as usize, mean_rows as usize], "the splits", "leave out fewer")?;

        let mut singles = Splits::new(layout.n_rows);
        push_each(&mut singles, &units);
        for chosen in combinations(units.len(), p) {
            splits.push_complement(chosen.iter().flat_map(|&unit| singles.at(unit).test()).copied());
        }
        Ok(splits)
    }
}

fn push_each(splits: &mut Splits, units: &Units) {
    match units.bundles() {
        Some(bundles) => splits.push_folds(&bundles.of_row, units.len()),
        None => splits.push_each_row(),
    }
}

impl<X, Y> Splitter<X, Y> for LeavePOut {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.split_layout(&Layout::of(data)?)
    }
}
