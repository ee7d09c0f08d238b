//! Growing a tree from the root down, with a list of open nodes in place of recursion.

use std::ops::Range;

use super::TIE;
use super::choice::{Choice, Mixed};
use super::columns::ColumnDraw;
use super::nodes::{Branch, Tree};
use super::sorted::{Entry, Features, SortedColumns, SplitRoom, gap_count};
use crate::error::{Result, ensure};
use crate::random::mix;
use crate::stats::binary_unit;

/// Which splits may be made.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Limits {
    pub(super) max_depth: usize,
    pub(super) min_leaf_rows: usize,
    pub(super) columns_per_split: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_depth: usize::MAX, min_leaf_rows: 1, columns_per_split: usize::MAX }
    }
}

impl Limits {
    pub(super) fn check(self) -> Result<()> {
        ensure!(self.min_leaf_rows > 0, InvalidSetting, "`min_leaf_rows` is 0; a leaf needs at least 1 row");
        ensure!(self.columns_per_split > 0, InvalidSetting, "`columns_per_split` is 0; a split needs at least 1");
        Ok(())
    }

    fn allow_split(self, rows: usize, depth: usize) -> bool {
        depth < self.max_depth && rows / 2 >= self.min_leaf_rows
    }
}

/// Each row's weight, scaled so that sums of their squares stay in range.
pub(super) struct Weights {
    pub(super) values: Vec<f64>,
    pub(super) all_one: bool,
}

impl Weights {
    /// The scale comes from `training` alone.
    pub(super) fn new(given: Option<&[f64]>, rows: usize, training: &[Entry]) -> Self {
        let Some(given) = given else { return Self { values: vec![1.0; rows], all_one: true } };
        let unit = binary_unit(training.iter().fold(0.0, |heaviest, entry| given[entry.row()].max(heaviest)));
        Self { values: given.iter().map(|weight| (weight / unit).max(f64::MIN_POSITIVE)).collect(), all_one: false }
    }
}

/// The training rows, all of positive weight.
pub(super) struct Sample<'a> {
    pub(super) x: Features<'a>,
    pub(super) columns: usize,
    pub(super) sorted: SortedColumns,
    pub(super) weights: &'a Weights,
    pub(super) seed: u64,
}

/// What is to be made pure, and what the nodes predict.
pub(super) trait Criterion {
    /// Records the next node's prediction. `None` if its targets are all the same.
    fn enter(&mut self, rows: &[Entry], parent: Option<usize>) -> Option<Mixed>;

    /// Offers the cuts of the node last entered, whose rows are given in one column's order.
    fn scan(&mut self, rows: &[Entry], choice: &mut Choice);
}

struct Open {
    rows: Range<usize>,
    /// The column that the parent was split on. It lists the rows even if the others were not split.
    listed_in: usize,
    depth: usize,
    parent: Option<usize>,
    seed: u64,
}

pub(super) fn grow(sample: Sample<'_>, limits: Limits, criterion: &mut dyn Criterion) -> Tree {
    let Sample { x, columns, mut sorted, weights, seed } = sample;
    let (mut draw, mut gaps_first) = (ColumnDraw::new(columns, limits.columns_per_split), Vec::new());
    let mut room = SplitRoom::new(&sorted, weights.values.len());
    let mut tree = Tree::new(columns);
    let mut open = vec![Open { rows: 0..sorted.rows(), listed_in: 0, depth: 0, parent: None, seed }];
    while let Some(Open { rows, listed_in, depth, parent, seed }) = open.pop() {
        let node = tree.push_leaf(parent, depth);
        let mixed = criterion.enter(&sorted.column(listed_in)[rows.clone()], parent);
        let Some(mixed) = mixed.filter(|_| limits.allow_split(rows.len(), depth)) else { continue };

        let mut choice = Choice::new(&mixed, limits.min_leaf_rows);
        let mut scanned = 0;
        for column in draw.of_node(seed) {
            if scanned == limits.columns_per_split {
                break;
            } else if !sorted.arrange(column, rows.clone()) {
                continue;
            }
            scanned += 1;
            let entries = &sorted.column(column)[rows.clone()];
            (choice.column, choice.left_gaps) = (column, 0);
            criterion.scan(entries, &mut choice);
            if let gaps @ 1.. = gap_count(entries) {
                entries.clone_into(&mut gaps_first);
                gaps_first.rotate_right(gaps);
                choice.left_gaps = gaps;
                criterion.scan(&gaps_first, &mut choice);
            }
        }
        let Some(cut) = choice.best else { continue };

        let (column, middle) = (cut.column, rows.start + cut.left_rows);
        if column != choice.column {
            sorted.arrange(column, rows.clone());
        }
        let first_above = middle - cut.left_gaps;
        let [below, above] = [first_above - 1, first_above].map(|at| x(sorted.column(column)[at].row(), column));
        let has_gaps = gap_count(&sorted.column(column)[rows.clone()]) > 0;
        let gaps_go_left = if has_gaps { cut.left_gaps > 0 } else { cut.is_left_heavier };
        sorted.move_gaps(column, first_above..rows.end, cut.left_gaps);
        let gain = if cut.gain > TIE * mixed.scale { cut.gain * mixed.gain_unit } else { 0.0 };
        tree.split_last(Branch { column, threshold: threshold(below, above), gaps_go_left }, gain);

        let sides = [middle..rows.end, rows.start..middle];
        if sides.iter().any(|side| limits.allow_split(side.len(), depth + 1)) {
            sorted.split(rows, column, middle, &mut room);
        }
        for (rows, side) in sides.into_iter().zip([!0, !1]) {
            open.push(Open { rows, listed_in: column, depth: depth + 1, parent: Some(node), seed: mix(seed, side) });
        }
    }
    tree
}

/// A value from `below` up to, but not including, `above`. If that is a gap, every value is to go left.
fn threshold(below: f64, above: f64) -> f64 {
    if above.is_nan() {
        return f64::MAX;
    }
    // Just past halfway, so that a value that lies halfway goes left in any units.
    let past_halfway = below.midpoint(above) + (above * TIE - below * TIE);
    if past_halfway < above { past_halfway } else { below }
}
