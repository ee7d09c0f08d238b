//! Classes and settings, known only by how `Debug` prints them, as places on an axis.

use std::collections::{BTreeMap, BTreeSet};

use super::canvas::compact;
use crate::text::unquoted;

/// The distinct values of a setting: ascending if they are all numbers, and otherwise as first met.
pub(super) struct Levels {
    pub(super) names: Vec<String>,
    /// Each value's index among the names.
    pub(super) codes: Vec<usize>,
}

impl Levels {
    pub(super) fn new(printed: &[String]) -> Self {
        let numbers = as_numbers(printed);
        let mut seen = BTreeSet::new();
        let mut firsts: Vec<usize> = (0..printed.len()).filter(|&index| seen.insert(&printed[index])).collect();
        if let Some(numbers) = &numbers {
            firsts.sort_by(|&one, &other| numbers[one].total_cmp(&numbers[other]));
        }
        let distinct: Vec<&str> = firsts.iter().map(|&index| printed[index].as_str()).collect();
        let code_of: BTreeMap<&str, usize> = distinct.iter().copied().zip(0..).collect();
        let named = |digits: usize| -> Vec<String> { distinct.iter().map(|text| name(text, digits)).collect() };
        let all_differ = |names: &Vec<String>| names.iter().collect::<BTreeSet<_>>().len() == names.len();
        Self {
            names: [3, 6, 9].into_iter().map(named).find(all_differ).unwrap_or_else(|| named(17)),
            codes: printed.iter().map(|text| code_of[text.as_str()]).collect(),
        }
    }
}

/// The values, if every one is a finite number.
pub(super) fn as_numbers(printed: &[String]) -> Option<Vec<f64>> {
    printed.iter().map(|text| text.parse().ok().filter(|value: &f64| value.is_finite())).collect()
}

/// A fraction is rounded to this many significant digits.
fn name(printed: &str, digits: usize) -> String {
    let fraction = printed.parse::<f64>().ok().filter(|_| printed.contains('.'));
    let rounded = fraction.and_then(|value| match value.fract() {
        0.0 => Some(value),
        _ => format!("{value:.*e}", digits - 1).parse().ok(),
    });
    rounded.map_or_else(|| unquoted(printed), compact)
}
