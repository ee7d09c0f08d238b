//! Reading a matrix as a usual value for each column, and the entries that differ from it.

use ndarray::{Array2, ArrayView1, Zip};

use crate::data::{Real, ensure_finite_matrix};
use crate::error::Result;

/// A smaller array stays in the cache, where the dense solver is quick whatever it holds. It is 8 MiB of
/// `f64`: a choice, not tuned.
const CACHED_CELLS: usize = 1 << 20;

/// What an entry and a row cost, in cells of the dense solver. On 40 to 200 one-hot columns and 2 to 20
/// classes, the two solvers took equally long at 4 cells an entry; the rest is a margin.
const CELLS_AN_ENTRY: usize = 6;
const ENTRIES_A_ROW: usize = 3;

/// The rows that vote on a column's usual value. A wrong vote only costs time. It is a choice, not tuned.
const VOTERS: usize = 15;

/// A matrix that can list its entries.
pub(in crate::models) trait Entries {
    /// The type whose rounding they have.
    type Value: Real;

    fn width(&self) -> usize;

    fn ensure_finite(&self) -> Result<()>;

    /// Each column's value in the rows that have no entry.
    fn usual_values(&self) -> Vec<f64>;

    /// Gives the row and column of each entry, and its value less the usual one. Within a column, rows ascend.
    fn for_each_entry(&self, visit: impl FnMut(usize, usize, f64));
}

impl<F: Real> Entries for Array2<F> {
    type Value = F;

    fn width(&self) -> usize {
        self.ncols()
    }

    fn ensure_finite(&self) -> Result<()> {
        ensure_finite_matrix(self.view())
    }

    /// That of a one-hot column is not 0 once it has been scaled.
    fn usual_values(&self) -> Vec<f64> {
        self.columns().into_iter().map(|column| majority(column).unwrap_or(0.0)).collect()
    }

    fn for_each_entry(&self, mut visit: impl FnMut(usize, usize, f64)) {
        let (usual, mut places) = (self.usual_values(), vec![0; self.ncols()]);
        for (row, values) in self.rows().into_iter().enumerate() {
            // With no branch, since the processor cannot foresee where the entries are.
            let count = values.iter().enumerate().fold(0, |count, (column, value)| {
                places[count] = column;
                count + usize::from(value.widen() != usual[column])
            });
            places[..count].iter().for_each(|&column| visit(row, column, values[column].widen() - usual[column]));
        }
    }
}

/// The value of most of the voters, unless subtracting it could overflow.
fn majority<F: Real>(column: ArrayView1<'_, F>) -> Option<f64> {
    let last = column.len().checked_sub(1)?;
    let mut votes: [f64; VOTERS] = std::array::from_fn(|voter| column[voter * last / (VOTERS - 1)].widen());
    let median = *votes.select_nth_unstable_by(VOTERS / 2, f64::total_cmp).1;
    let has_won = votes.iter().filter(|&&vote| vote == median).count() > VOTERS / 2;
    (has_won && (median * median).is_finite()).then_some(median)
}

/// Whether products with its entries alone would beat the dense solver, as on many one-hot columns.
#[inline(never)]
pub(in crate::models) fn is_nearly_sparse<F: Real>(x: &Array2<F>) -> bool {
    let most = (x.len() / CELLS_AN_ENTRY).checked_sub(ENTRIES_A_ROW * x.nrows());
    most.filter(|_| x.len() > CACHED_CELLS).is_some_and(|most| {
        let usual = x.usual_values();
        let entries = |row: ArrayView1<'_, F>| {
            Zip::from(row).and(&usual[..]).fold(0, |count, value, &usual| count + usize::from(value.widen() != usual))
        };
        x.rows().into_iter().try_fold(most, |left, row| left.checked_sub(entries(row))).is_some()
    })
}
