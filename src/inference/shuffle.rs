//! Whose target each row takes when the targets are permuted. It never looks at a target, so no
//! row's label can change the null.

use super::units::Units;
use crate::data::RowRoles;
use crate::error::{Result, error};
use crate::random::Random;

/// Fewer groups than this have too few orders for a small p-value, so their targets are rotated too.
const FEWEST_TO_KEEP_STILL: usize = 8;

pub(super) struct Shuffle {
    n_rows: usize,
    units: Units,
    within_groups: bool,
}

impl Shuffle {
    pub(super) fn new(n_rows: usize, roles: RowRoles<'_>, within_groups: bool) -> Result<Self> {
        let units = if within_groups {
            let no_groups = || error!(InvalidSetting, "the data has no groups; leave `.within_groups()` out");
            let groups = roles.groups.ok_or_else(no_groups)?;
            let key = |row: usize| (groups[row], roles.copies.map_or(row, |copies| copies[row]));
            Units::by_key(roles.counted_rows(n_rows), "row", key)
        } else {
            Units::independent(n_rows, roles, None)?
        };
        Ok(Self { n_rows, units, within_groups })
    }

    /// Each row's donor. A unit takes another's rows in their order, repeated or thinned evenly if
    /// the sizes differ. A row of weight 0 keeps its own.
    pub(super) fn donors(&self, random: &mut Random) -> Vec<usize> {
        let mut donors: Vec<usize> = (0..self.n_rows).collect();
        for (unit, other) in self.units.shuffled(random).into_iter().enumerate() {
            let (own, given) = (self.units.rows_of(unit), self.units.rows_of(other));
            let turn = if self.rotates() { random.below(given.len()) } else { 0 };
            // A random start gives each of the donor's rows the same chance.
            let start = if own.len() == given.len() { 0 } else { random.below(given.len()) as u64 };
            for (place, &row) in own.iter().enumerate() {
                let place = ((place as u64 * given.len() as u64 + start) / own.len() as u64) as usize;
                donors[row] = given[(place + turn) % given.len()];
            }
        }
        donors
    }

    /// What follows the word "permutations".
    pub(super) fn manner(&self) -> &'static str {
        match self.units.noun {
            _ if self.within_groups => " within groups",
            "group" if self.rotates() => " of whole groups, each rotated",
            "group" => " of whole groups",
            _ => "",
        }
    }

    fn rotates(&self) -> bool {
        self.units.noun == "group" && self.units.len() < FEWEST_TO_KEEP_STILL
    }
}
