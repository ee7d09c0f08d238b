//! A few numbers that stand for a fit's predictions, by which a checkpoint sees that the code has changed.
//!
//! They are numbered as the values of further scorers, after the real ones. A digest would not do,
//! since predictions may move by rounding.

use std::fmt::Debug;

use crate::data::{Cells, Predictions};
use crate::random::{digest_of, mix};

/// One number each for the labels, the probabilities and the decision scores.
pub(crate) type Sketch<Y> = fn(&Predictions<Y>) -> [f64; 3];

pub(super) fn sketch<Y: Debug>(predicted: &Predictions<Y>) -> [f64; 3] {
    // A quantity counts as itself, and a class as a number drawn from its name.
    let number = |word: &str| match word.parse::<f64>() {
        Ok(number) if number.is_finite() && word.contains(['.', 'e']) => number,
        _ => unit(digest_of(word)),
    };
    let labels = format!("{:?}", predicted.labels().unwrap_or_default());
    let words = labels.split([' ', ',', '[', ']', '(', ')']).filter(|word| !word.is_empty());
    [
        project(words.map(number).enumerate()),
        predicted.probabilities().map_or(0.0, |table| project(numbered(table.cells()))),
        predicted.decision_scores().map_or(0.0, |table| project(numbered(table.cells()))),
    ]
}

/// The values with their places in the whole table, without spreading out a sparse one.
fn numbered(cells: &Cells) -> impl Iterator<Item = (usize, f64)> {
    let (rows, width) = cells.dim();
    (0..rows).flat_map(move |row| cells.row(row).map(move |(column, value)| (row * width + column, value)))
}

fn unit(bits: u64) -> f64 {
    (bits >> 11) as f64 / (1u64 << 53) as f64
}

/// A random projection, plus a multiple of the length that keeps it clear of 0. Its relative change is
/// then about that of the values.
fn project(values: impl Iterator<Item = (usize, f64)>) -> f64 {
    let (projection, length) = values.fold((0.0, 0.0), |(projection, length), (index, value)| {
        (projection + (unit(mix(0, index as u64)) - 0.5) * value, f64::hypot(length, value))
    });
    Some(projection + 2.0 * length).filter(|sum| sum.is_finite()).unwrap_or(f64::MAX)
}
