//! The classes among some targets, and how many independent units hold each.

use std::any::type_name;

use crate::data::{RowRoles, code_count};
use crate::evaluate::class_codes;

/// Each row's class, numbered from 0.
pub(super) struct Classes(pub(super) Vec<usize>);

impl Classes {
    /// `None` for floats, even with few values: sharing out the rare large counts would hide their variance.
    pub(super) fn of<Y: PartialEq>(y: &[Y]) -> Option<Self> {
        if matches!(type_name::<Y>(), "f32" | "f64") { None } else { class_codes(y).map(Self) }
    }

    /// For each class, how many groups among these rows hold it, or else how many distinct rows.
    pub(super) fn holders(&self, rows: impl Iterator<Item = usize>, roles: RowRoles<'_>) -> Vec<usize> {
        let unit = |row: usize| roles.groups.or(roles.copies).map_or(row, |units| units[row]);
        let mut pairs: Vec<(usize, usize)> = rows.map(|row| (unit(row), self.0[row])).collect();
        pairs.sort_unstable();
        pairs.dedup();
        let mut counts = vec![0; code_count(&self.0)];
        pairs.iter().for_each(|&(_, class)| counts[class] += 1);
        counts
    }

    /// The fewest holders that any class has.
    pub(super) fn rarest(&self, roles: RowRoles<'_>) -> usize {
        self.holders(0..self.0.len(), roles).into_iter().filter(|&count| count > 0).min().unwrap_or(1)
    }
}
