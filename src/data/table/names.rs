//! Finding columns by name.

use std::collections::{BTreeMap, BTreeSet};

use crate::data::unknown_column;
use crate::error::Result;

/// Where each wanted name is among these distinct names.
pub(super) fn positions_of(wanted: impl IntoIterator<Item: AsRef<str>>, names: &[String]) -> Result<Vec<usize>> {
    let mut wanted = wanted.into_iter();
    positions_of_each(&mut || wanted.next().map(|name| name.as_ref().to_owned()), names)
}

fn positions_of_each(next: &mut dyn FnMut() -> Option<String>, names: &[String]) -> Result<Vec<usize>> {
    let positions: BTreeMap<&str, usize> = names.iter().map(String::as_str).zip(0..).collect();
    let position_of = |name: String| positions.get(&*name).copied().ok_or_else(|| unknown_column(&name, names));
    std::iter::from_fn(next).map(position_of).collect()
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
