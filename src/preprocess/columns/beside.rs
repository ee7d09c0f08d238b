//! Matrices side by side.

use ndarray::{Array2, s};

use crate::data::{Real, Rows};

/// What a branch of a [`Join`](crate::preprocess::Join) may give: an `Array2` of floats, or a sparse matrix.
#[diagnostic::on_unimplemented(
    message = "a branch gives `{Self}`, which is not a matrix of numbers",
    note = "end a branch of categories with an encoder, such as `OneHotEncoder::new()`"
)]
pub trait BranchOutput: Rows + 'static {
    #[doc(hidden)]
    fn width(&self) -> usize;

    #[doc(hidden)]
    fn without_columns(rows: usize) -> Self;
}

/// The outputs of two branches, and what a [`Join`](crate::preprocess::Join) makes of them.
#[diagnostic::on_unimplemented(
    message = "`{Self}` and `{Right}` cannot be joined, since they are not both matrices of numbers",
    note = "end a branch of categories with an encoder, such as `OneHotEncoder::new()`"
)]
pub trait Beside<Right>: BranchOutput {
    /// An `Array2<f64>`, or a sparse matrix if either side is one.
    type Joined: BranchOutput;

    /// The two have the same number of rows.
    #[doc(hidden)]
    fn beside(&self, right: &Right) -> Self::Joined;
}

impl<F: Real> BranchOutput for Array2<F> {
    fn width(&self) -> usize {
        self.ncols()
    }

    fn without_columns(rows: usize) -> Self {
        Self::zeros((rows, 0))
    }
}

impl<F: Real, G: Real> Beside<Array2<G>> for Array2<F> {
    type Joined = Array2<f64>;

    fn beside(&self, right: &Array2<G>) -> Array2<f64> {
        let mut joined = Array2::zeros((self.nrows(), self.ncols() + right.ncols()));
        joined.slice_mut(s![.., ..self.ncols()]).zip_mut_with(self, |cell, value| *cell = value.widen());
        joined.slice_mut(s![.., self.ncols()..]).zip_mut_with(right, |cell, value| *cell = value.widen());
        joined
    }
}
