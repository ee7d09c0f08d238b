//! One function, applied to every value.

use ndarray::Array2;

use super::closure::Function;
use super::common::{finite_but_for_gaps, learns_nothing};
use crate::data::{ColumnNames, Dataset, Real, ensure_no_infinity};
use crate::error::Result;
use crate::estimator::{Transform, Transformer};

/// Applies a function to every value. It learns nothing, so it is its own fitted form.
///
/// NaN stays NaN. Any other value or result that is not finite is an error that names the row and the column.
///
/// ```
/// # use foldwise::prelude::*;
/// use foldwise::ndarray::array;
///
/// assert_eq!(Elementwise::new(f64::sqrt).transform(&array![[4.0, 9.0]])?, array![[2.0, 3.0]]);
/// assert!(Elementwise::log().transform(&array![[0.0]]).is_err());
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Elementwise(pub(super) Function);

impl Elementwise {
    /// Any function of one number.
    pub fn new(function: impl Fn(f64) -> f64 + Send + Sync + 'static) -> Self {
        Self(Function::custom(function))
    }

    /// The natural logarithm. A column named `a` becomes `log(a)`.
    pub fn log() -> Self {
        Self(Function::Log)
    }
}

impl<F: Real, Y> Transformer<Array2<F>, Y> for Elementwise {
    type Fitted = Self;

    fn fit(&self, _train: &Dataset<Array2<F>, Y>) -> Result<Self> {
        Ok(self.clone())
    }

    learns_nothing!(Array2<F>);
}

impl<F: Real> Transform<Array2<F>> for Elementwise {
    type Output = Array2<F>;

    fn transform(&self, x: &Array2<F>) -> Result<Array2<F>> {
        self.0.ensure_present()?;
        ensure_no_infinity(x.view())?;
        let output = x.mapv(|value| if value.is_nan() { value } else { F::narrow(self.0.of(value.widen())) });
        finite_but_for_gaps(x, output, self.0.complaint())
    }

    fn column_names(&self, input: Option<&ColumnNames>) -> Option<ColumnNames> {
        match self.0 {
            Function::Log => Some(input?.iter().map(|name| format!("log({name})")).collect()),
            _ => input.cloned(),
        }
    }
}
