//! Anything that has rows to select.

use ndarray::{Array, ArrayView, Axis, Ix2, RemoveAxis};

use crate::pages::in_huge_pages;

/// A guess at the memory behind a row or an item whose size cannot be seen.
const UNSEEN_BYTES: usize = 4096;

fn bytes_of<T>(items: usize) -> usize {
    items.saturating_mul(size_of::<T>() + if std::mem::needs_drop::<T>() { UNSEEN_BYTES } else { 0 })
}

/// Features, held row by row: an `Array2`, a `Vec` of structs or texts, or a type of your own.
///
/// ```
/// # use foldwise::prelude::*;
/// struct Sentences(Vec<String>);
///
/// impl Rows for Sentences {
///     fn n_rows(&self) -> usize {
///         self.0.len()
///     }
///     fn select_rows(&self, rows: &[usize], _spare: Option<Self>) -> Self {
///         Sentences(rows.iter().map(|&row| self.0[row].clone()).collect())
///     }
/// }
///
/// let data = Dataset::new(Sentences(vec!["yes".into(), "no".into()]), [true, false])?;
/// assert_eq!(data.select(&[1])?.x().0, ["no"]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as features",
    note = "pass an `Array2`, a `Vec` with one item a row, or implement `Rows`",
    note = "if this is an ndarray array, it is from another version: use `foldwise::ndarray`"
)]
pub trait Rows: Sized + Send + Sync {
    /// The number of rows.
    fn n_rows(&self) -> usize;

    /// Copies these rows, in this order. The caller keeps them in range; they may repeat.
    ///
    /// `spare` is an earlier selection that is no longer needed. Reusing its memory is optional,
    /// and saves the page faults that dominate a fold loop over large data.
    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self;

    /// Copies these columns, in this order, if the type has columns. It lets named ones be matched
    /// with those that a model was fitted on.
    fn select_columns(&self, _columns: &[usize]) -> Option<Self> {
        None
    }

    /// About how much memory it holds, which bounds how many transformed folds a search keeps. By
    /// default, 4 KiB a row.
    fn approximate_bytes(&self) -> usize {
        self.n_rows().saturating_mul(UNSEEN_BYTES)
    }

    /// The groups, times and weights of a `Dataset`, for resampling.
    #[doc(hidden)]
    fn row_roles(&self) -> super::RowRoles<'_> {
        super::RowRoles::default()
    }
}

/// Features that a [`Dataset`](crate::Dataset) can take: any [`Rows`], or a borrowed array or
/// slice, which is copied.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be used as features",
    note = "pass an `Array2`, a view of one, a `Vec` with one item a row, or implement `Rows`",
    note = "if this is an ndarray array, it is from another version: use `foldwise::ndarray`"
)]
pub trait IntoRows {
    /// The owned form.
    type Rows: Rows;

    /// Gives the owned form, copying only what is borrowed.
    fn into_rows(self) -> Self::Rows;
}

#[diagnostic::do_not_recommend]
impl<X: Rows> IntoRows for X {
    type Rows = X;

    fn into_rows(self) -> X {
        self
    }
}

impl<T: Clone + Send + Sync, D: RemoveAxis> IntoRows for ArrayView<'_, T, D> {
    type Rows = Array<T, D>;

    fn into_rows(self) -> Array<T, D> {
        self.as_standard_layout().into_owned()
    }
}

impl<T: Clone + Send + Sync, D: RemoveAxis> IntoRows for &Array<T, D> {
    type Rows = Array<T, D>;

    fn into_rows(self) -> Array<T, D> {
        self.view().into_rows()
    }
}

impl<T: Clone + Send + Sync> IntoRows for &[T] {
    type Rows = Vec<T>;

    fn into_rows(self) -> Vec<T> {
        self.to_vec()
    }
}

impl<T: Clone + Send + Sync> Rows for Vec<T> {
    fn n_rows(&self) -> usize {
        self.len()
    }

    fn approximate_bytes(&self) -> usize {
        bytes_of::<T>(self.len())
    }

    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self {
        let mut selected = emptied(spare, rows.len());
        selected.extend(rows.iter().map(|&row| self[row].clone()));
        selected
    }
}

impl<T: Clone + Send + Sync, D: RemoveAxis> Rows for Array<T, D> {
    fn n_rows(&self) -> usize {
        self.shape().first().copied().unwrap_or(0)
    }

    fn approximate_bytes(&self) -> usize {
        bytes_of::<T>(self.len())
    }

    #[inline(never)]
    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self {
        let width: usize = self.shape()[1..].iter().product();
        let mut values = emptied(spare.map(|spare| spare.into_raw_vec_and_offset().0), rows.len() * width);
        if let Some(all) = self.as_slice().filter(|_| width == 1) {
            values.extend(rows.iter().map(|&row| all[row].clone()));
        } else if let Some(all) = self.as_slice() {
            for run in rows.chunk_by(|row, next| row + 1 == *next) {
                values.extend_from_slice(&all[run[0] * width..][..run.len() * width]);
            }
        } else {
            for &row in rows {
                self.index_axis(Axis(0), row).iter().for_each(|value| values.push(value.clone()));
            }
        }
        let mut shape = self.raw_dim();
        shape[0] = rows.len();
        Array::from_shape_vec(shape, values).expect("every row has the same width")
    }

    #[inline(never)]
    fn select_columns(&self, columns: &[usize]) -> Option<Self> {
        let is_in_range = self.ndim() == 2 && columns.iter().all(|&column| column < self.shape()[1]);
        let all = self.view().into_dimensionality::<Ix2>().ok().filter(|_| is_in_range)?;
        let mut values = Vec::with_capacity(all.nrows() * columns.len());
        for row in 0..all.nrows() {
            columns.iter().for_each(|&column| values.push(all[[row, column]].clone()));
        }
        let mut shape = self.raw_dim();
        shape[1] = columns.len();
        Array::from_shape_vec(shape, values).ok()
    }
}

/// An empty vector with this much room, in the spare's memory if that is large enough.
pub(super) fn emptied<T>(spare: Option<Vec<T>>, room: usize) -> Vec<T> {
    // Growing the spare would copy its stale contents. The slack fits the next fold too, which may
    // be a little larger.
    let fresh = || in_huge_pages(Vec::with_capacity(room + room / 64));
    let mut vector = spare.filter(|spare| spare.capacity() >= room).unwrap_or_else(fresh);
    vector.clear();
    vector
}
