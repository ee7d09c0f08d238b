//! Suggesting names for one that no column has.

use std::collections::BTreeSet;

use crate::error::{Error, error};
use crate::order::{inserted, order_of};

pub(crate) fn unknown_column(wanted: &str, names: &[String]) -> Error {
    const SHOWN: usize = 3;
    let pairs = letter_pairs(wanted);
    // Jaccard's distance, in thousandths.
    let distance =
        |others: BTreeSet<_>| 1000 * pairs.symmetric_difference(&others).count() / pairs.union(&others).count();
    let distances: Vec<usize> = names.iter().map(|name| distance(letter_pairs(name))).collect();
    let order = order_of(names.len(), &|a, b| distances[a].cmp(&distances[b]));
    let nearest: Vec<&String> = order.iter().take(SHOWN).map(|&position| &names[position]).collect();
    error!(InvalidSetting, "no column is named {wanted:?}; the nearest names are {nearest:?}")
}

fn letter_pairs(name: &str) -> BTreeSet<(char, char)> {
    let padded = format!(" {} ", name.to_lowercase());
    inserted(padded.chars().zip(padded.chars().skip(1)))
}
