//! The data in `f64`, a block of rows at a time, so that the solvers need not be generic.

use std::ops::Range;
use std::sync::Arc;

use ndarray::{Array2, s};

use crate::data::{Dataset, Real, ensure_finite, ensure_finite_matrix};
use crate::error::Result;
use crate::models::algebra::Matrix;
use crate::models::prefetch::prefetch;
use crate::models::vectors::{LANES, vectorized};
use crate::stats::{Rescaled, is_rounding_noise};

/// Rows handled at a time: enough for a fast matrix product, and few enough to stay in the cache.
pub(super) const BLOCK_ROWS: usize = 512;

/// Rows that stay in the cache though they are wide.
pub(super) const FEW_ROWS: usize = 32;

/// How far ahead rows are asked for.
const ROWS_AHEAD: usize = 8;

/// A matrix of either float type, in any memory order.
pub(super) trait Features: Sync {
    fn rows(&self) -> usize;

    fn columns(&self) -> usize;

    /// Each of these rows as a *column*, padded with zeros, at least one, to a multiple of [`LANES`].
    fn block(&self, rows: &[usize]) -> Matrix {
        self.part(rows, 0..self.columns())
    }

    /// The same, of some columns alone.
    fn part(&self, rows: &[usize], columns: Range<usize>) -> Matrix;

    fn ensure_finite(&self) -> Result<()>;

    fn is_noise(&self, spread: f64, magnitude: f64) -> bool;
}

impl<F: Real> Features for Array2<F> {
    fn rows(&self) -> usize {
        self.nrows()
    }

    fn columns(&self) -> usize {
        self.ncols()
    }

    fn part(&self, rows: &[usize], columns: Range<usize>) -> Matrix {
        gather(self, rows, columns, |_| {})
    }

    fn ensure_finite(&self) -> Result<()> {
        ensure_finite_matrix(self.view())
    }

    fn is_noise(&self, spread: f64, magnitude: f64) -> bool {
        is_rounding_noise::<F>(spread, magnitude)
    }
}

impl<F: Real> Features for Rescaled<F> {
    fn rows(&self) -> usize {
        self.shape[0]
    }

    fn columns(&self) -> usize {
        self.shape[1]
    }

    /// To the bit, what the scaler would have written.
    fn part(&self, rows: &[usize], columns: Range<usize>) -> Matrix {
        let Some(input) = self.input() else { return self.written_out().part(rows, columns) };
        let [means, factors] = self.terms().map(|terms| &terms[columns.clone()]);
        gather(
            input.get(),
            rows,
            columns,
            #[inline(always)]
            |row| {
                for (value, (mean, factor)) in row.iter_mut().zip(means.iter().zip(factors)) {
                    *value = F::narrow((*value - mean) * factor).widen();
                }
            },
        )
    }

    fn ensure_finite(&self) -> Result<()> {
        Ok(())
    }

    fn is_noise(&self, spread: f64, magnitude: f64) -> bool {
        is_rounding_noise::<F>(spread, magnitude)
    }
}

/// [`Features::part`], with each row changed while the later ones are on their way from memory.
fn gather<F: Real>(x: &Array2<F>, rows: &[usize], columns: Range<usize>, change: impl Fn(&mut [f64])) -> Matrix {
    let mut block = Matrix::zeros((columns.len() + 1).next_multiple_of(LANES), rows.len());
    if let Some(all) = x.as_slice() {
        let values_of = |row: usize| &all[row * x.ncols()..][columns.clone()];
        vectorized(
            #[inline(always)]
            || {
                for (position, &row) in rows.iter().enumerate() {
                    if let Some(&later) = rows.get(position + ROWS_AHEAD) {
                        prefetch(values_of(later));
                    }
                    let slots = block.col_as_slice_mut(position);
                    slots.iter_mut().zip(values_of(row)).for_each(|(slot, x)| *slot = x.widen());
                    change(slots);
                }
            },
        );
    } else {
        for (position, &row) in rows.iter().enumerate() {
            let slots = block.col_as_slice_mut(position);
            slots.iter_mut().zip(x.slice(s![row, columns.clone()])).for_each(|(slot, x)| *slot = x.widen());
            change(slots);
        }
    }
    block
}

/// Features, targets and weights. The target counts as one more column, the last.
pub(super) struct Sample<'a> {
    pub(super) x: &'a dyn Features,
    y: Vec<f64>,
    weights: Option<&'a [f64]>,
    /// The data set, where `x` is its own features.
    store: Option<&'a dyn Store>,
}

/// Keeps a square matrix of this size, which follows from the features and the weights, for the rest of the run.
trait Store: Sync {
    fn square(&self, size: usize, keep: bool, make: &dyn Fn() -> Matrix) -> Arc<Matrix>;
}

impl<F: Real, Y: Real> Store for Dataset<Array2<F>, Y> {
    fn square(&self, size: usize, keep: bool, make: &dyn Fn() -> Matrix) -> Arc<Matrix> {
        self.shared_by_address(size * size * size_of::<f64>(), keep, make)
    }
}

impl<'a> Sample<'a> {
    /// Features that are not finite show in the moments, which saves a pass over them. Only where
    /// weights could hide one are they refused here.
    pub(super) fn new<F: Real, Y: Real>(data: &'a Dataset<Array2<F>, Y>) -> Result<Self> {
        let x: &dyn Features = if let Some(rescaled) = Rescaled::of(data) { rescaled } else { data.x() };
        Ok(Self { store: Some(data), ..Self::of(x, data)? })
    }

    /// With `x` in place of the data's own features.
    pub(super) fn of<X, Y: Real>(x: &'a dyn Features, data: &'a Dataset<X, Y>) -> Result<Self> {
        ensure_finite(data.y(), "the target")?;
        if data.weights().is_some_and(|weights| weights.contains(&0.0)) {
            x.ensure_finite()?;
        }
        Ok(Self { x, y: data.y().iter().map(|y| y.widen()).collect(), weights: data.weights(), store: None })
    }

    /// The products of all the counted rows with one another, which a search's shortcut keeps for its refit.
    pub(super) fn row_products(&self, rows: usize, keep: bool, make: &dyn Fn() -> Matrix) -> Arc<Matrix> {
        self.store.map_or_else(|| Arc::new(make()), |store| store.square(rows, keep, make))
    }

    pub(super) fn has_weights(&self) -> bool {
        self.weights.is_some()
    }

    pub(super) fn len(&self) -> usize {
        self.y.len()
    }

    pub(super) fn target(&self, row: usize) -> f64 {
        self.y[row]
    }

    pub(super) fn weight(&self, row: usize) -> f64 {
        self.weights.map_or(1.0, |weights| weights[row])
    }

    /// Whether this spread is only the rounding of a column, which may be the target.
    pub(super) fn is_noise(&self, column: usize, spread: f64, magnitude: f64) -> bool {
        if column < self.x.columns() {
            self.x.is_noise(spread, magnitude)
        } else {
            is_rounding_noise::<f64>(spread, magnitude)
        }
    }

    /// Those of the rows that have any weight.
    pub(super) fn counted(&self, rows: impl Iterator<Item = usize>) -> Vec<usize> {
        let mut rows: Vec<usize> = rows.collect();
        if let Some(weights) = self.weights {
            rows.retain(|&row| weights[row] > 0.0);
        }
        rows
    }

    /// Each of these rows as a column, with its target after the features.
    pub(super) fn block(&self, rows: &[usize]) -> Matrix {
        let (mut block, last) = (self.x.block(rows), self.x.columns());
        for (position, &row) in rows.iter().enumerate() {
            block[(last, position)] = self.y[row];
        }
        block
    }

    /// The most rows in a block whose result is a square matrix, which must not outweigh the block.
    pub(super) fn rows_a_square(&self) -> usize {
        BLOCK_ROWS.max(4 * (self.x.columns() + 1))
    }
}
