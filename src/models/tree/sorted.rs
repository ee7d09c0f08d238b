//! Each column's rows in ascending order, with gaps last, kept so as nodes are split, or else sorted when a node asks.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use crate::error::{Result, ensure};
use crate::order::ordered_bits;

/// Reads the features at a row and a column.
pub(super) type Features<'a> = &'a (dyn Fn(usize, usize) -> f64 + Sync);

/// The fewest values that are worth handing to another thread to sort.
const VALUES_A_JOB: usize = 8192;

/// Sorting a node's rows by one column takes about as long as keeping this many columns in order.
const KEPT_FOR_A_SORT: usize = 16;

/// The rank of NaN.
const GAP: u32 = u32::MAX;

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Entry {
    row: u32,
    /// Equal for equal values of the column.
    pub(super) rank: u32,
}

impl Entry {
    #[inline(always)]
    pub(super) fn row(self) -> usize {
        self.row as usize
    }
}

/// How many of one column's entries are gaps.
pub(super) fn gap_count(entries: &[Entry]) -> usize {
    entries.iter().rev().take_while(|entry| entry.rank == GAP).count()
}

/// A node's rows lie at the same range of every column.
pub(super) struct SortedColumns {
    entries: Vec<Entry>,
    rows: usize,
    /// Where nodes look at few of the columns, each column's ranks by row. `entries` is then one column, which
    /// stands for whichever a node was last [arranged](Self::arrange) by.
    ranks: Option<Arc<[Vec<u32>]>>,
}

impl SortedColumns {
    /// There must be a row, and no infinite value.
    pub(super) fn new(x: Features<'_>, (rows, columns): (usize, usize), columns_per_split: usize) -> Result<Self> {
        ensure!(u32::try_from(rows).is_ok(), TooLarge, "a tree takes at most {} rows, not {rows}", u32::MAX);
        // Features with no columns get a constant one, which lists the rows and is never split.
        let value = |row: u32, column| if columns == 0 { 0.0 } else { x(row as usize, column) };
        let mut entries = vec![Entry::default(); rows * columns.max(1)];
        let jobs = entries.par_chunks_mut(rows).with_min_len(VALUES_A_JOB.div_ceil(rows));
        jobs.enumerate().for_each(|(column, entries)| {
            let mut keys: Vec<_> = (0..rows as u32).map(|row| (key_of(value(row, column)), row)).collect();
            keys.sort_by_key(|&(key, _)| key);
            let (mut rank, mut last) = (0, keys[0].0);
            for (entry, (key, row)) in entries.iter_mut().zip(keys) {
                rank += u32::from(key != last);
                (*entry, last) = (Entry { row, rank: if key == i64::MAX { GAP } else { rank } }, key);
            }
        });
        let by_row = |entries: &[Entry]| {
            let mut ranks = vec![0; rows];
            entries.iter().for_each(|entry| ranks[entry.row()] = entry.rank);
            ranks
        };
        let ranks =
            (columns / KEPT_FOR_A_SORT >= columns_per_split).then(|| entries.chunks(rows).map(by_row).collect());
        Ok(Self { entries: if ranks.is_some() { entries[..rows].to_vec() } else { entries }, rows, ranks })
    }

    /// The same order, with each row as many times as `copies` says.
    pub(super) fn resampled(&self, copies: &[u32]) -> Self {
        let rows = copies.iter().map(|&count| count as usize).sum();
        let length = rows * self.columns();
        // One write always happens, so that only a repeated row takes a branch.
        let (mut entries, mut filled) = (vec![Entry::default(); length + 1], 0);
        for &entry in &self.entries {
            let count = copies[entry.row()] as usize;
            entries[filled] = entry;
            if count > 1 {
                entries[filled..filled + count].fill(entry);
            }
            filled += count;
        }
        entries.truncate(length);
        Self { entries, rows, ranks: self.ranks.clone() }
    }

    pub(super) fn rows(&self) -> usize {
        self.rows
    }

    fn columns(&self) -> usize {
        self.entries.len() / self.rows
    }

    pub(super) fn column(&self, column: usize) -> &[Entry] {
        &self.entries[self.start_of(column)..][..self.rows]
    }

    fn start_of(&self, column: usize) -> usize {
        if self.ranks.is_some() { 0 } else { column * self.rows }
    }

    /// Puts a node's rows in a column's order, if they are not. False, with nothing moved, if it is constant there.
    pub(super) fn arrange(&mut self, column: usize, node: Range<usize>) -> bool {
        let Some(ranks) = self.ranks.as_ref().map(|ranks| &ranks[column]) else {
            let entries = self.column(column);
            return entries[node.start].rank != entries[node.end - 1].rank;
        };
        let entries = &mut self.entries[node];
        if entries.iter().all(|entry| ranks[entry.row()] == ranks[entries[0].row()]) {
            return false;
        }
        entries.iter_mut().for_each(|entry| entry.rank = ranks[entry.row()]);
        entries.sort_unstable_by_key(|entry| entry.rank);
        true
    }

    /// Moves the last `gaps` entries of this stretch of a column to its front.
    pub(super) fn move_gaps(&mut self, column: usize, stretch: Range<usize>, gaps: usize) {
        let start = self.start_of(column);
        self.entries[start..][stretch].rotate_right(gaps);
    }

    /// In every column, moves the rows that come before `middle` in column `by` to the front of
    /// `node`. Each side stays sorted.
    pub(super) fn split(&mut self, node: Range<usize>, by: usize, middle: usize, room: &mut SplitRoom) {
        if self.columns() == 1 {
            return;
        }
        for position in node.clone() {
            room.goes_left[self.column(by)[position].row()] = position < middle;
        }
        for (column, entries) in self.entries.chunks_exact_mut(self.rows).enumerate() {
            if column != by {
                partition(&mut entries[node.clone()], &room.goes_left, &mut room.right);
            }
        }
    }
}

/// Working memory for [`SortedColumns::split`].
pub(super) struct SplitRoom {
    goes_left: Vec<bool>,
    right: Vec<Entry>,
}

impl SplitRoom {
    /// For entries whose rows are numbered below `row_numbers`.
    pub(super) fn new(sorted: &SortedColumns, row_numbers: usize) -> Self {
        Self { goes_left: vec![false; row_numbers], right: vec![Entry::default(); sorted.rows] }
    }
}

/// Each entry is written to both sides and kept on one, since a branch would be a coin toss.
fn partition(entries: &mut [Entry], goes_left: &[bool], right: &mut [Entry]) {
    let mut left = 0;
    for position in 0..entries.len() {
        let entry = entries[position];
        entries[left] = entry;
        right[position - left] = entry;
        left += usize::from(goes_left[entry.row()]);
    }
    let moved = entries.len() - left;
    entries[left..].copy_from_slice(&right[..moved]);
}

/// An integer that sorts as the value does, with NaN last.
fn key_of(value: f64) -> i64 {
    if value.is_nan() { i64::MAX } else { ordered_bits(value) }
}
