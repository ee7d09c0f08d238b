//! The settings that k-fold and hold-out splitters share.

use crate::error::{Result, ensure};
use crate::limits::ensure_fits;
use crate::random::{DEFAULT_SEED, Random};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Shuffling {
    /// `None` keeps the rows in order.
    pub(super) seed: Option<u64>,
    pub(super) repeats: usize,
    pub(super) ignores_time: bool,
}

impl Shuffling {
    pub(super) const DEFAULT: Self = Self { seed: Some(DEFAULT_SEED), repeats: 1, ignores_time: false };

    /// Each repeat's own random stream, so that asking for more repeats leaves the first ones as they were.
    pub(super) fn streams(self, tested_rows: usize, splits: usize) -> Result<impl Iterator<Item = Option<Random>>> {
        let Self { seed, repeats, .. } = self;
        ensure!(repeats > 0, InvalidSetting, "`repeats(0)` gives no splits; ask for at least 1");
        ensure!(
            repeats == 1 || seed.is_some(),
            InvalidSetting,
            "{repeats} repeats in order would all be the same; drop `.in_order()` or `.repeats({repeats})`"
        );
        // A split costs four words besides its test rows.
        ensure_fits::<usize>(&[repeats, tested_rows + 4 * splits], "the splits", "ask for fewer repeats")?;
        Ok((0..repeats as u64).map(move |repeat| seed.map(|seed| Random::new(seed, repeat))))
    }
}

/// The methods of a splitter that has a field `shuffling`.
macro_rules! shuffling_methods {
    () => {
        /// Splits this many times, each time shuffled anew. With groups, a repeat differs from those
        /// before it as long as other splits are found that keep the promises on balance.
        #[must_use]
        pub fn repeats(mut self, repeats: usize) -> Self {
            self.shuffling.repeats = repeats;
            self
        }

        /// Shuffles with this seed in place of the default, 0. A seed gives the same splits on every
        /// platform and in every release.
        #[must_use]
        pub fn seed(mut self, seed: u64) -> Self {
            self.shuffling.seed = Some(seed);
            self
        }

        /// Does not shuffle. Of this and [`seed`](Self::seed), the later call holds.
        #[must_use]
        pub fn in_order(mut self) -> Self {
            self.shuffling.seed = None;
            self
        }

        /// Accepts data with times, and trains on rows of any time. With groups, this asks how well
        /// the model does on new groups.
        #[must_use]
        pub fn ignoring_time(mut self) -> Self {
            self.shuffling.ignores_time = true;
            self
        }
    };
}

pub(super) use shuffling_methods;
