//! Splitting by squared error, with each node's targets centred and scaled afresh.

use super::choice::{Choice, Mixed, Side, Totals};
use super::grow::{Criterion, Weights};
use super::sorted::Entry;
use crate::stats::binary_unit;

pub(super) struct SquaredError<'a> {
    targets: &'a [f64],
    weights: &'a Weights,
    /// Each node's weighted mean.
    pub(super) means: Vec<f64>,
    root_unit: f64,
    /// For each row of the current node, its weight times its target's distance from the mean.
    pulls: Vec<f64>,
    right_merits: Vec<f64>,
}

impl<'a> SquaredError<'a> {
    pub(super) fn new(targets: &'a [f64], weights: &'a Weights) -> Self {
        let pulls = vec![0.0; targets.len()];
        Self { targets, weights, means: Vec::new(), root_unit: 1.0, pulls, right_merits: Vec::new() }
    }

    /// With equal weights the pulls on the two sides are `s` and `-s`, and the gain is
    /// `s² n / (left × right)`. One pass does, with no division.
    fn scan_unweighted(&self, rows: &[Entry], choice: &mut Choice) {
        let count = rows.len() as f64;
        let (mut sum, mut left, mut bar) = (0.0, 0.0, choice.bar / count);
        for (index, entry) in rows[..rows.len() - 1].iter().enumerate() {
            sum += self.pulls[entry.row()];
            left += 1.0;
            let sizes = left * (count - left);
            if sum * sum >= bar * sizes {
                choice.offer(rows, index + 1, left, sum * sum * count / sizes);
                bar = choice.bar / count;
            }
        }
    }
}

impl Criterion for SquaredError<'_> {
    fn enter(&mut self, rows: &[Entry], parent: Option<usize>) -> Option<Mixed> {
        let (targets, weights) = (self.targets, &self.weights.values[..]);
        let (mut lowest, mut highest, mut heaviest, mut pivot) = (f64::MAX, f64::MIN, 0.0, 0.0);
        for entry in rows {
            let (target, weight) = (targets[entry.row()], weights[entry.row()]);
            lowest = if target < lowest { target } else { lowest };
            highest = if target > highest { target } else { highest };
            if weight > heaviest {
                (heaviest, pivot) = (weight, target);
            }
        }
        if lowest == highest {
            self.means.push(lowest);
            return None;
        }

        // Distances from the heaviest row's target keep their digits under any offset.
        let unit = binary_unit(highest.max(-lowest));
        let per_unit = 1.0 / unit;
        let offset = |entry: &Entry| targets[entry.row()] * per_unit - pivot * per_unit;
        let (weight, moment) = rows.iter().fold((0.0, 0.0), |(total, moment), entry| {
            (total + weights[entry.row()], moment + weights[entry.row()] * offset(entry))
        });
        let shift = moment / weight;
        self.means.push(((pivot * per_unit + shift) * unit).clamp(lowest, highest));

        let mut squares = 0.0;
        for entry in rows {
            let distance = offset(entry) - shift;
            let pull = weights[entry.row()] * distance;
            self.pulls[entry.row()] = pull;
            squares += pull * distance;
        }
        if parent.is_none() {
            self.root_unit = unit;
        }
        Some(Mixed { weight, scale: squares, gain_unit: (unit / self.root_unit).powi(2) })
    }

    fn scan(&mut self, rows: &[Entry], choice: &mut Choice) {
        if self.weights.all_one {
            return self.scan_unweighted(rows, choice);
        }
        let mut side = Moments { pulls: &self.pulls, weights: &self.weights.values, pull: 0.0, weight: 0.0 };
        choice.scan(rows, &mut side, &mut self.right_merits);
    }
}

struct Moments<'a> {
    pulls: &'a [f64],
    weights: &'a [f64],
    pull: f64,
    weight: f64,
}

impl Side for Moments<'_> {
    fn clear(&mut self) {
        (self.pull, self.weight) = (0.0, 0.0);
    }

    #[inline]
    fn add(&mut self, row: usize) -> Totals {
        self.pull += self.pulls[row];
        self.weight += self.weights[row];
        Totals { weight: self.weight, merit: self.pull * (self.pull / self.weight) }
    }
}
