//! What is kept of a table of very many classes: how the true class stands in each row.

use super::cells::Cells;
use super::per_class::PerClass;
use super::{Rows, Target};

/// From this many classes on, a table is far larger than the labels and the features beside it.
pub(super) const MANY_CLASSES: usize = 256;
/// A table of this many cells takes 128 MiB.
const MANY_CELLS: usize = 1 << 24;

/// Whether tables of this size are too large to keep in full on the chance that someone asks.
pub(crate) fn is_too_large_to_keep(rows: usize, classes: usize) -> bool {
    classes >= MANY_CLASSES && rows.saturating_mul(classes) > MANY_CELLS
}

/// All that log loss, the Brier score and top-k accuracy need of a row.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Standing {
    /// The true class's value, or 0 if training never saw it.
    pub(crate) value: f64,
    pub(crate) squared_error: f64,
    /// The classes that score higher, and those that score the same, itself included. `None` if training never saw it.
    pub(crate) above_and_tied: Option<(usize, usize)>,
}

impl Standing {
    /// `column` is the true class's, if the table has it.
    fn new(cells: &Cells, row: usize, column: Option<usize>) -> Self {
        let value = column.map_or(0.0, |column| cells.at(row, column));
        let (mut above, mut tied, mut zeros) = (0, 0, cells.dim().1);
        cells.row(row).for_each(|(_, other)| {
            (above, tied, zeros) = (above + usize::from(other > value), tied + usize::from(other == value), zeros - 1);
        });
        // The cells that a row leaves out are probabilities of 0, which are above none.
        let above_and_tied = column.map(|_| (above, if value == 0.0 { tied + zeros } else { tied }));
        Self { value, squared_error: cells.squared_error(row, column), above_and_tied }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Abridged<Y> {
    /// The standings hold for this truth alone.
    pub(crate) truth: Vec<Y>,
    pub(crate) standings: Vec<Standing>,
    /// Otherwise they are of decision scores.
    pub(crate) of_probabilities: bool,
}

impl<Y: Target> Abridged<Y> {
    /// `truth` has one class for each row of the table.
    pub(super) fn new(table: &PerClass<Y>, truth: &[Y], of_probabilities: bool) -> Self {
        let standing = |(row, class)| Standing::new(&table.cells, row, table.column_of(class));
        Self { truth: truth.to_vec(), standings: truth.iter().enumerate().map(standing).collect(), of_probabilities }
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        Self { truth: self.truth.select_rows(rows, None), standings: self.standings.select_rows(rows, None), ..*self }
    }

    /// `None` if any part is missing.
    pub(super) fn stack<'a>(parts: impl Iterator<Item = Option<&'a Self>>) -> Option<Self>
    where
        Y: 'a,
    {
        let mut all = Self { truth: Vec::new(), standings: Vec::new(), of_probabilities: true };
        for part in parts {
            all.truth.extend_from_slice(&part?.truth);
            all.standings.extend_from_slice(&part?.standings);
            all.of_probabilities &= part?.of_probabilities;
        }
        Some(all)
    }
}
