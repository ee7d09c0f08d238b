//! Training on a draw with replacement, and testing on what it missed.

use std::iter::repeat_n;

use super::layout::Layout;
use super::units::Units;
use super::{Splits, Splitter};
use crate::data::Dataset;
use crate::error::{Result, ensure};
use crate::limits::ensure_fits;
use crate::random::{DEFAULT_SEED, Random};

/// Trains on as many rows as the data has, drawn with replacement, and tests the rows out of the bag.
///
/// If the data has groups, it draws whole groups. Each draw is a repeat of its own, and one that
/// misses nothing is drawn again. A draw holds about 63% of the distinct rows, so scores are
/// pessimistic. Data with times is refused.
///
/// This is a splitter, for scoring models. For the standard error or interval of a statistic, use
/// the function [`bootstrap`](crate::inference::bootstrap()).
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 20], 0..20)?;
/// for split in &Bootstrap::new(50).split(&data)? {
///     assert_eq!(split.train_len(), 20);
///     assert!(split.train().all(|row| !split.test().contains(&row)));
/// }
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias = "OutOfBag")]
pub struct Bootstrap {
    draws: usize,
    seed: u64,
    ignores_time: bool,
}

impl Bootstrap {
    /// This many draws.
    pub fn new(draws: usize) -> Self {
        Self { draws, seed: DEFAULT_SEED, ignores_time: false }
    }

    /// Draws with this seed in place of the default, 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Accepts data with times, and trains on rows of any time.
    #[must_use]
    pub fn ignoring_time(mut self) -> Self {
        self.ignores_time = true;
        self
    }

    fn split_layout(self, layout: &Layout<'_>) -> Result<Splits> {
        let mut splits = layout.timeless_splits("Bootstrap", self.ignores_time)?;
        let units = Units::of(layout);
        ensure!(self.draws > 0, InvalidSetting, "0 draws give no splits; ask for at least 1");
        ensure!(units.len() >= 2, InvalidSetting, "a draw from {units} leaves nothing to test; at least 2 are needed");
        ensure_fits::<[usize; 2]>(&[self.draws, layout.n_rows + 2], "the splits", "ask for fewer draws")?;
        for draw in 0..self.draws {
            let counts = counts_with_a_miss(units.len(), &mut Random::new(self.seed, draw as u64));
            let (rows, count) = (0..layout.n_rows, |row| counts[units.of_row(row)] as usize);
            splits.start_repeat();
            splits.push(rows.clone().flat_map(|row| repeat_n(row, count(row))), rows.filter(|&row| count(row) == 0));
        }
        Ok(splits.knowing_seed(Some(self.seed)))
    }
}

/// How often each unit is drawn. Of two or more units, at least half of all draws miss one.
fn counts_with_a_miss(units: usize, random: &mut Random) -> Vec<u32> {
    loop {
        let mut counts = vec![0; units];
        (0..units).for_each(|_| counts[random.below(units)] += 1);
        if counts.contains(&0) {
            return counts;
        }
    }
}

impl<X, Y> Splitter<X, Y> for Bootstrap {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.split_layout(&Layout::of(data)?)
    }
}
