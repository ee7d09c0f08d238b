//! The border with another library: only finite features cross it, and no panic comes back.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ndarray::{Array1, Array2, Axis};

use crate::data::{ColumnNames, Dataset, Real, ensure_finite_matrix, ensure_width};
use crate::error::{Error, Result, ensure, error};

/// A library that has an adapter.
pub trait Library {
    /// The name that errors use.
    const NAME: &str;

    /// Its type for features.
    type Matrix;

    /// From features in row-major order.
    ///
    /// # Errors
    /// If the library cannot take them.
    fn matrix(x: Array2<f64>) -> Result<Self::Matrix>;
}

/// Fits the library's model `M` to features, targets and weights.
pub(super) type Fit<L, T, M> = Arc<dyn Fn(<L as Library>::Matrix, Vec<T>, Option<&[f64]>) -> Result<M> + Send + Sync>;

/// Runs the library's code on a checked copy of `x`.
///
/// The process's panic hook is not ours to replace, so it still prints a panic's message.
pub(super) fn call<L: Library, F: Real, T>(x: &Array2<F>, work: impl FnOnce(L::Matrix) -> Result<T>) -> Result<T> {
    ensure!(x.ncols() > 0, InvalidData, "x has no columns; {} needs at least one", L::NAME);
    ensure_finite_matrix(x.view())?;
    let matrix = L::matrix(x.as_standard_layout().mapv(F::widen))?;
    let result = catch_unwind(AssertUnwindSafe(|| work(matrix)));
    result.unwrap_or_else(|panic| Err(Error::from_panic(&*panic))).map_err(|error| error.at(L::NAME))
}

/// A library's model, and the columns that it was fitted to.
#[derive(Debug, Clone)]
pub(super) struct Trained<M> {
    pub(super) model: M,
    columns: usize,
    pub(super) input_names: Option<ColumnNames>,
}

impl<M> Trained<M> {
    pub(super) fn fit<L: Library, F: Real, Y>(
        train: &Dataset<Array2<F>, Y>,
        fit: impl FnOnce(L::Matrix) -> Result<M>,
    ) -> Result<Self> {
        let x = train.x();
        Ok(Self { model: call::<L, F, M>(x, fit)?, columns: x.ncols(), input_names: train.column_names().cloned() })
    }

    pub(super) fn call<L: Library, F: Real, T>(
        &self,
        x: &Array2<F>,
        work: impl FnOnce(&M, L::Matrix) -> Result<T>,
    ) -> Result<T> {
        ensure_width(x.ncols(), self.columns)?;
        call::<L, F, T>(x, |x| work(&self.model, x))
    }
}

/// Refuses output that is not one row of finite numbers for each of `rows` rows.
pub(super) fn checked_output<L: Library, F: Real>(output: Array2<f64>, rows: usize) -> Result<Array2<F>> {
    let (name, made) = (L::NAME, output.nrows());
    ensure!(made == rows, InvalidOutput, "{name} gave {made} rows for {rows}; one is needed for each");
    let output = output.mapv(F::narrow);
    match output.indexed_iter().find(|(_, value)| !value.is_finite()) {
        None => Ok(output),
        Some(((row, _), value)) => {
            Err(error!(InvalidOutput, "{name} gave {value}; scale the features, or change the settings").in_row(row))
        }
    }
}

/// The forms in which the libraries give numbers for each row.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a column of `f64`, or one column for each class",
    note = "return the library's own vector or matrix, a `Vec<f64>` or a `Vec<Vec<f64>>`"
)]
pub trait IntoColumns {
    /// One row a prediction.
    ///
    /// # Errors
    /// If the rows differ in length.
    fn into_columns(self) -> Result<Array2<f64>>;
}

impl IntoColumns for Array2<f64> {
    fn into_columns(self) -> Result<Array2<f64>> {
        Ok(self)
    }
}

impl IntoColumns for Array1<f64> {
    fn into_columns(self) -> Result<Array2<f64>> {
        Ok(self.insert_axis(Axis(1)))
    }
}

impl IntoColumns for Vec<f64> {
    fn into_columns(self) -> Result<Array2<f64>> {
        Array1::from(self).into_columns()
    }
}

impl IntoColumns for Vec<Vec<f64>> {
    fn into_columns(self) -> Result<Array2<f64>> {
        let width = self.first().map_or(0, Vec::len);
        ensure!(self.iter().all(|row| row.len() == width), InvalidOutput, "the rows differ in length; make them equal");
        Array2::from_shape_vec((self.len(), width), self.concat()).map_err(Error::custom)
    }
}

impl<T: IntoColumns, E: std::error::Error> IntoColumns for Result<T, E> {
    fn into_columns(self) -> Result<Array2<f64>> {
        self.map_err(|error| Error::custom(error.to_string()))?.into_columns()
    }
}
