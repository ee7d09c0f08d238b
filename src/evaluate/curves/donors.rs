//! The rows that lend a feature's values to the rows that are tested.

use crate::data::Dataset;
use crate::error::{Result, ensure};
use crate::random::Random;

/// The rows that have weight, each with the weight of all up to it.
pub(super) struct Donors(Vec<(usize, f64)>);

impl Donors {
    pub(super) fn new<X, Y>(data: &Dataset<X, Y>) -> Result<Self> {
        let mut total = 0.0;
        let with_total = |row| {
            total += data.weight_of(row);
            (row, total)
        };
        let rows: Vec<_> = (0..data.len()).filter(|&row| data.weight_of(row) > 0.0).map(with_total).collect();
        let count = rows.len();
        ensure!(count >= 2, InvalidSetting, "shuffling needs at least 2 held-out rows, not {count}; give more");
        Ok(Self(rows))
    }

    /// Each of `count` places gets a row with a chance in proportion to its weight. One row is drawn from each
    /// equal slice of the weight, so that drawing as many as there are rows of equal weight is a shuffle.
    pub(super) fn draw(&self, count: usize, random: &mut Random) -> Vec<usize> {
        const STEPS: usize = 1 << 30;
        let (last, total) = (self.0.len() - 1, self.0[self.0.len() - 1].1);
        let donor = |slice: usize| {
            let share = (slice as f64 + (random.below(STEPS) as f64 + 0.5) / STEPS as f64) / count as f64;
            self.0[self.0[..last].partition_point(|&(_, reached)| reached <= share * total)].0
        };
        let mut donors: Vec<usize> = (0..count).map(donor).collect();
        random.shuffle(&mut donors);
        donors
    }
}
