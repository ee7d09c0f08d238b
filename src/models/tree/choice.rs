//! Choosing one node's split among those that the columns offer.

use super::TIE;
use super::sorted::Entry;

/// What is known of a node whose targets are not all the same.
pub(super) struct Mixed {
    pub(super) weight: f64,
    /// A bound on the gains, and so the scale of their rounding.
    pub(super) scale: f64,
    /// What turns this node's gains into the units of the root's.
    pub(super) gain_unit: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) column: usize,
    pub(super) left_rows: usize,
    /// How many of those are gaps.
    pub(super) left_gaps: usize,
    /// Whether the left side has at least half the weight.
    pub(super) is_left_heavier: bool,
    /// The fall in weighted impurity.
    pub(super) gain: f64,
    lighter_side: f64,
}

/// The best cut so far. Of tied cuts the most even wins, and then the first offered.
pub(super) struct Choice {
    pub(super) best: Option<Cut>,
    /// The column that is being scanned.
    pub(super) column: usize,
    /// How many gaps were put before its values.
    pub(super) left_gaps: usize,
    /// No lower gain is worth offering.
    pub(super) bar: f64,
    slack: f64,
    weight: f64,
    min_leaf_rows: usize,
}

impl Choice {
    pub(super) fn new(node: &Mixed, min_leaf_rows: usize) -> Self {
        let slack = TIE * node.scale;
        Self { best: None, column: 0, left_gaps: 0, bar: f64::MIN, slack, weight: node.weight, min_leaf_rows }
    }

    /// Offers the cut after the first `left_rows` of `rows`, with a gain that reaches the bar.
    #[inline]
    pub(super) fn offer(&mut self, rows: &[Entry], left_rows: usize, left_weight: f64, gain: f64) {
        if rows[left_rows - 1].rank == rows[left_rows].rank
            // Parting the gaps from the values was offered while they came last.
            || left_rows == self.left_gaps
            || left_rows.min(rows.len() - left_rows) < self.min_leaf_rows
        {
            return;
        }
        let lighter_side = left_weight.min(self.weight - left_weight);
        let beats = |best: Cut| gain > best.gain + self.slack || lighter_side > best.lighter_side + TIE * self.weight;
        if self.best.is_none_or(beats) {
            let (column, left_gaps, is_left_heavier) =
                (self.column, self.left_gaps, left_weight >= (0.5 - TIE) * self.weight);
            self.best = Some(Cut { column, left_rows, left_gaps, is_left_heavier, gain, lighter_side });
            self.bar = self.bar.max(gain - self.slack);
        }
    }

    /// Offers every cut of `rows`. The right sides are summed from their own end: taking the left
    /// from a total would lose light rows beside heavy ones.
    pub(super) fn scan(&mut self, rows: &[Entry], side: &mut impl Side, right_merits: &mut Vec<f64>) {
        right_merits.clear();
        side.clear();
        right_merits.extend(rows.iter().rev().map(|entry| side.add(entry.row()).merit));
        let Some(unsplit) = right_merits.pop() else { return };
        side.clear();
        for (index, (entry, right)) in rows.iter().zip(right_merits.iter().rev()).enumerate() {
            let left = side.add(entry.row());
            let gain = left.merit + right - unsplit;
            if gain >= self.bar {
                self.offer(rows, index + 1, left.weight, gain);
            }
        }
    }
}

/// Running sums over the rows on one side of a cut.
pub(super) trait Side {
    fn clear(&mut self);
    fn add(&mut self, row: usize) -> Totals;
}

pub(super) struct Totals {
    pub(super) weight: f64,
    /// Minus the weighted impurity, up to terms that add over rows and so cancel in a gain.
    pub(super) merit: f64,
}
