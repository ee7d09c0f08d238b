//! Finding columns by name.

use std::collections::{BTreeMap, BTreeSet};

use crate::data::unknown_column;
use crate::error::Result;

/// Where each wanted name is among these distinct names.
pub(super) fn positions_of(wanted: impl IntoIterator<Item: AsRef<str>>, names: &[String]) -> Result<Vec<usize>> {
    let positions: BTreeMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let position_of = |name: &str| positions.get(name).copied().ok_or_else(|| unknown_column(name, names));
    wanted.into_iter().map(|name| position_of(name.as_ref())).collect()
}

/// `a`, `a` become `a`, `a 2`.
pub(super) fn numbering_repeats(mut names: Vec<String>) -> Vec<String> {
    let mut taken: BTreeSet<String> = names.iter().cloned().collect();
    let mut counts: BTreeMap<String, usize> = BTreeMap::new();
    for name in &mut names {
        let count = counts.entry(name.clone()).or_default();
        *count += 1;
        if *count > 1 {
            while !taken.insert(format!("{name} {count}")) {
                *count += 1;
            }
            *name = format!("{name} {count}");
        }
    }
    names
}
