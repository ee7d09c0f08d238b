//! Sparse matrices as features.

use std::borrow::Cow;

use ndarray::Array2;
use sprs::CsMat;

#[cfg(feature = "models")]
use super::real::not_finite;
use super::rows::emptied;
use super::{Dataset, Fingerprint, Rows};
use crate::error::Result;
use crate::limits::ensure_fits;
use crate::random::mix;

/// A matrix in compressed-row form, as it is being written.
pub(crate) struct SparseRows {
    starts: Vec<usize>,
    columns: Vec<usize>,
    values: Vec<f64>,
}

impl SparseRows {
    /// With room for this many rows and values.
    pub(crate) fn new(rows: usize, values: usize) -> Self {
        Self::reusing(None, rows, values)
    }

    fn reusing(spare: Option<CsMat<f64>>, rows: usize, room: usize) -> Self {
        let parts = spare.map(CsMat::into_raw_storage);
        let (starts, columns, values) = parts.map_or_else(Default::default, |(a, b, c)| (Some(a), Some(b), Some(c)));
        let mut starts = emptied(starts, rows + 1);
        starts.push(0);
        Self { starts, columns: emptied(columns, room), values: emptied(values, room) }
    }

    /// Columns must ascend within a row.
    #[inline]
    pub(crate) fn push(&mut self, column: usize, value: f64) {
        self.columns.push(column);
        self.values.push(value);
    }

    #[inline]
    pub(crate) fn end_row(&mut self) {
        self.starts.push(self.columns.len());
    }

    pub(crate) fn finish(self, width: usize) -> CsMat<f64> {
        CsMat::new((self.starts.len() - 1, width), self.starts, self.columns, self.values)
    }
}

/// The matrix in compressed-row form.
pub(crate) fn by_rows(x: &CsMat<f64>) -> Cow<'_, CsMat<f64>> {
    if x.is_csr() { Cow::Borrowed(x) } else { Cow::Owned(x.to_other_storage()) }
}

/// Refuses NaN and infinity, naming the row and the column.
#[cfg(feature = "models")]
pub(crate) fn ensure_finite_sparse(x: &CsMat<f64>) -> Result<()> {
    if super::all_finite(x.data()) {
        return Ok(());
    }
    let first = x.iter().filter(|(value, _)| !value.is_finite()).min_by_key(|&(_, cell)| cell);
    first.map_or(Ok(()), |(&value, (row, column))| Err(not_finite(value).in_row(row).in_column(column)))
}

pub(crate) fn to_dense(x: &CsMat<f64>) -> Result<Array2<f64>> {
    let (rows, columns) = x.shape();
    let remedy = "use a linear or logistic model, which takes it sparse, or make fewer columns";
    ensure_fits::<f64>(&[rows.max(1), columns], &format!("a dense matrix of {rows} × {columns}"), remedy)?;
    let mut dense = Array2::zeros((rows, columns));
    x.iter().for_each(|(&value, cell)| dense[cell] = value);
    Ok(dense)
}

/// In either storage order. A selection is in compressed-row form.
impl Rows for CsMat<f64> {
    fn n_rows(&self) -> usize {
        self.rows()
    }

    fn approximate_bytes(&self) -> usize {
        self.nnz() * size_of::<(usize, f64)>() + self.outer_dims() * size_of::<usize>()
    }

    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self {
        let all = by_rows(self);
        let starts = all.indptr();
        let ranges = || rows.iter().map(|&row| starts.outer_inds_sz(row));
        let mut selected = SparseRows::reusing(spare, rows.len(), ranges().map(|range| range.len()).sum());
        for range in ranges() {
            selected.columns.extend_from_slice(&all.indices()[range.clone()]);
            selected.values.extend_from_slice(&all.data()[range]);
            selected.end_row();
        }
        selected.finish(self.cols())
    }

    fn select_columns(&self, columns: &[usize]) -> Option<Self> {
        let is_in_range = columns.iter().all(|&column| column < self.cols());
        is_in_range.then(|| self.clone().transpose_into().select_rows(columns, None).transpose_into())
    }
}

/// Neither the storage order nor stored zeros make a difference.
impl Fingerprint for CsMat<f64> {
    fn fingerprint(&self) -> u64 {
        let x = by_rows(self);
        let entries = x.iter().filter(|&(&value, _)| value != 0.0);
        let words = entries.flat_map(|(value, (row, column))| [row as u64, column as u64, value.to_bits()]);
        [x.rows() as u64, x.cols() as u64].into_iter().chain(words).fold(0, mix)
    }
}

impl<Y> Dataset<CsMat<f64>, Y> {
    /// Names the columns of a sparse matrix.
    ///
    /// # Errors
    /// If there is not one name a column.
    pub fn with_column_names(self, names: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        let columns = self.x().cols();
        self.with_names_for(columns, names)
    }
}
