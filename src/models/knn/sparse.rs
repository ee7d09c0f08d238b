//! Exact distances for rows that mostly agree, as one-hot columns do. Such rows tie by the
//! thousand, and reading each in full would cost far more than the search.

use super::distance::Gaps;
use super::training::Features;

/// On one-hot rows, this form saved nothing at 40 columns, a sixth at 400, and four fifths at 1,000.
const FEWEST_COLUMNS: usize = 64;

/// The sparse form is used if at most one value in this many is unusual: a vector's worth of full
/// columns for each entry. It is not tuned.
const RARITY: usize = 8;

/// A column, and a value that is not the usual one there.
pub(super) type Entry = (usize, f64);

/// Ends each row, so that merging two needs no other test.
const END: Entry = (usize::MAX, 0.0);

#[derive(Debug, Clone)]
pub(super) struct SparseRows {
    usual: Vec<f64>,
    starts: Vec<usize>,
    entries: Vec<Entry>,
}

impl SparseRows {
    /// These `rows` of `x`, or `None` if they are not sparse.
    pub(super) fn new(x: &Features<'_>, rows: &[usize]) -> Option<Self> {
        if x.width < FEWEST_COLUMNS {
            return None;
        }
        let mut sparse = Self { usual: x.sample(rows).median_row(), starts: vec![0], entries: Vec::new() };
        for &row in rows {
            append(&sparse.usual, x.row(row), &mut sparse.entries);
            sparse.starts.push(sparse.entries.len());
            // The head start forgives a few full rows, and dense data is still given up early. Its size is not tuned.
            if sparse.entries.len() > (sparse.starts.len() + 16).min(rows.len()) * x.width / RARITY {
                return None;
            }
        }
        Some(sparse)
    }

    /// The rows at these positions.
    pub(super) fn select(&self, positions: &[usize]) -> Self {
        let (mut starts, mut entries) = (vec![0], Vec::new());
        for &position in positions {
            entries.extend_from_slice(self.row(position));
            starts.push(entries.len());
        }
        Self { usual: self.usual.clone(), starts, entries }
    }

    pub(super) fn encode(&self, query: &[f64]) -> Vec<Entry> {
        let mut entries = Vec::new();
        append(&self.usual, query, &mut entries);
        entries
    }

    #[inline]
    pub(super) fn row(&self, position: usize) -> &[Entry] {
        &self.entries[self.starts[position]..self.starts[position + 1]]
    }

    /// From an encoded query to the row at this position.
    #[inline]
    pub(super) fn gaps<'a>(&'a self, query: &'a [Entry], position: usize, factors: &'a [f64]) -> impl Gaps {
        SparseGaps { a: query, b: self.row(position), usual: &self.usual, factors }
    }
}

fn append(usual: &[f64], row: &[f64], entries: &mut Vec<Entry>) {
    entries.extend(row.iter().copied().enumerate().filter(|&(column, value)| value != usual[column]));
    entries.push(END);
}

#[derive(Clone, Copy)]
struct SparseGaps<'a> {
    a: &'a [Entry],
    b: &'a [Entry],
    usual: &'a [f64],
    factors: &'a [f64],
}

impl Gaps for SparseGaps<'_> {
    #[inline(always)]
    fn reduce(self, term: impl Fn(f64) -> f64, join: impl Fn(f64, f64) -> f64) -> f64 {
        let (mut next_a, mut next_b, mut total) = (0, 0, 0.0);
        loop {
            let (a, b) = (self.a[next_a], self.b[next_b]);
            let column = a.0.min(b.0);
            let Some(&usual) = self.usual.get(column) else { return total };
            let value = |entry: Entry| std::hint::select_unpredictable(entry.0 == column, entry.1, usual);
            total = join(total, term((value(a) - value(b)) * self.factors[column]));
            next_a += usize::from(a.0 == column);
            next_b += usize::from(b.0 == column);
        }
    }
}
