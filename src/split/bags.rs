//! The draws that the members of a bagged model are fitted on.

use super::layout::Layout;
use super::units::Units;
use crate::data::Dataset;
use crate::error::Result;
use crate::random::Random;

/// Draws of as many units as the data has, with replacement. A unit is a group or a row, with its copies.
pub(crate) struct Bags {
    units: Units,
    rows: usize,
}

impl Bags {
    /// Groups count unless the enclosing splits cross them, which asks about the same groups and not new ones.
    pub(crate) fn of<X, Y>(data: &Dataset<X, Y>) -> Result<Self> {
        let layout = Layout::of(data)?;
        let groups = layout.groups.filter(|_| !data.context().exemptions.groups);
        Ok(Self { units: Units::of(&Layout { groups, ..layout }), rows: data.len() })
    }

    /// How often each row is in the bag of this seed.
    pub(crate) fn copies(&self, seed: u64) -> Vec<u32> {
        let (mut counts, mut random) = (vec![0; self.units.len()], Random::new(seed, 0));
        (0..counts.len()).for_each(|_| counts[random.below(self.units.len())] += 1);
        (0..self.rows).map(|row| counts[self.units.of_row(row)]).collect()
    }
}
