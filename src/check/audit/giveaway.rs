//! Whether one column alone all but fixes the target.
//!
//! Each measure is 0 in expectation for an unrelated column, however many values it has, and 1 for
//! one that fixes the target.

use super::column::Ranked;
use crate::stats::{binary_unit, largest_magnitude, mean};

/// The best of iris's columns, a strong honest feature, reaches 0.9.
const FOR_CLASSES: f64 = 0.95;
const FOR_NUMBERS: f64 = 0.998;
/// A pattern is believed only if chance would have broken it this many times.
const LEAST_EVIDENCE: f64 = 8.0;

/// The share of the target's variation that the column accounts for, if it is suspiciously high.
pub(super) fn explained(column: &Ranked, target: &Ranked, groups: Option<&[usize]>) -> Option<f64> {
    if SortedCodes::of_all(target).changes() < LEAST_EVIDENCE {
        return None;
    }
    let (least, in_order) = match (&column.numbers, &target.numbers) {
        (None, None) => (FOR_CLASSES, None),
        (None, Some(_)) => (FOR_NUMBERS, None),
        // Data is often sorted by its target before it is numbered.
        (Some(_), None) if column.is_counter() => return None,
        (Some(x), Some(y)) if column.is_counter() => (FOR_NUMBERS, squared_correlation(x, y)),
        (Some(_), None) => (FOR_CLASSES, in_intervals(column, target)),
        (Some(x), Some(y)) => {
            let present: Vec<usize> = (0..x.len()).filter(|&row| !x[row].is_nan() && !y[row].is_nan()).collect();
            let places = |of: &Ranked| present.iter().map(|&row| of.places[row]).collect::<Vec<_>>();
            let monotone =
                squared_correlation(&places(column), &places(target)).filter(|_| 2 * present.len() >= x.len());
            // Two bands may just be a flag with a large effect.
            let banded = (column.distinct() > 2).then(|| in_intervals(target, column)).flatten();
            (FOR_NUMBERS, [monotone, banded, in_intervals(column, target)].into_iter().flatten().reduce(f64::max))
        }
    };
    in_order.into_iter().chain(as_codes(column, target, groups)).reduce(f64::max).filter(|&share| share >= least)
}

fn squared_correlation(x: &[f64], y: &[f64]) -> Option<f64> {
    let centred = |values: &[f64]| {
        let unit = binary_unit(largest_magnitude(values.iter()));
        let centre = mean(values) / unit;
        values.iter().map(|value| value / unit - centre).collect::<Vec<_>>()
    };
    let (x, y) = (centred(x), centred(y));
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    Some(dot(&x, &y).powi(2) / (dot(&x, &x) * dot(&y, &y)))
        .filter(|share| share.is_finite())
        .map(|share| share.min(1.0))
}

/// The codes of some rows, ascending.
struct SortedCodes(Vec<usize>);

impl SortedCodes {
    fn of(rows: &[usize], codes: &[usize]) -> Self {
        let mut codes: Vec<usize> = rows.iter().map(|&row| codes[row]).collect();
        codes.sort_unstable();
        Self(codes)
    }

    fn of_all(column: &Ranked) -> Self {
        Self(column.blocks().flatten().map(|&row| column.codes[row]).collect())
    }

    /// The pairs, of one row from each, that have the same code.
    fn matches(&self, other: &Self) -> f64 {
        let count = |code| other.0.partition_point(|&c| c <= code) - other.0.partition_point(|&c| c < code);
        self.0.chunk_by(usize::eq).map(|same| same.len() as f64 * count(same[0]) as f64).sum()
    }

    /// How often the code changes along these rows in a random order, in expectation.
    fn changes(&self) -> f64 {
        let rows = self.0.len() as f64;
        rows - self.matches(self) / rows.max(1.0)
    }

    /// The chance that a row of these and a row of those differ.
    fn change_to(&self, next: &Self) -> f64 {
        1.0 - self.matches(next) / (self.0.len() as f64 * next.0.len() as f64)
    }
}

/// How nearly each class has one interval of the axis to itself, by how seldom the class changes along it.
fn in_intervals(axis: &Ranked, classes: &Ranked) -> Option<f64> {
    let unavoidable = classes.distinct() as f64 - 1.0;
    let by_chance = SortedCodes::of_all(classes).changes() - unavoidable;
    if by_chance < LEAST_EVIDENCE {
        return None;
    }
    let (mut changes, mut last) = (0.0, None::<SortedCodes>);
    for block in axis.blocks() {
        let tally = SortedCodes::of(block, &classes.codes);
        changes += tally.changes() + last.map_or(0.0, |last| last.change_to(&tally));
        last = Some(tally);
    }
    Some((1.0 - (changes - unavoidable) / by_chance).min(1.0))
}

/// How alike the targets of rows with one value are. A value counts only if it recurs, in another
/// group where groups stay whole, so an identifier scores nothing.
fn as_codes(column: &Ranked, target: &Ranked, groups: Option<&[usize]>) -> Option<f64> {
    let recurs = |block: &&[usize]| match groups {
        Some(groups) => block.iter().any(|&row| groups[row] != groups[block[0]]),
        None => block.len() > 1,
    };
    let blocks: Vec<&[usize]> = column.blocks().filter(recurs).collect();
    let covered = blocks.concat();
    if covered.is_empty() || 2 * covered.len() < column.codes.len() {
        return None;
    }
    let changes = |rows: &[usize]| SortedCodes::of(rows, &target.codes).changes();
    let squares = |rows: &[usize]| {
        let centre = rows.iter().map(|&row| target.places[row]).sum::<f64>() / rows.len() as f64;
        rows.iter().map(|&row| (target.places[row] - centre).powi(2)).sum::<f64>()
    };
    let variation = |rows: &[usize]| if target.numbers.is_some() { squares(rows) } else { changes(rows) };
    // The share of the variation that blocks of these sizes hold if they are drawn at random.
    let by_chance = (covered.len() - blocks.len()) as f64 / (covered.len() - 1) as f64;
    let within: f64 = blocks.iter().map(|block| variation(block)).sum();
    (changes(&covered) * by_chance >= LEAST_EVIDENCE).then(|| 1.0 - within / (variation(&covered) * by_chance))
}
