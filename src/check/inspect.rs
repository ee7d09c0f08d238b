//! Reading features and targets of any type as columns of numbers or texts.

use std::fmt::Debug;

use ndarray::Array2;
use num_traits::ToPrimitive;

#[cfg(feature = "tables")]
use crate::data::Table;
use crate::data::{Label, Real, Rows, Target};
use crate::preprocess::{ForClassification, ForRegression};

/// One value for each row, as [`Inspect`] gives them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum ColumnValues {
    /// Compared to a tolerance. NaN stands for a missing value.
    Numbers(Vec<f64>),
    /// Compared exactly.
    Texts(Vec<String>),
}

impl ColumnValues {
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Numbers(values) => values.len(),
            Self::Texts(values) => values.len(),
        }
    }
}

/// Features whose values can be read, as [`check_transformer`](crate::check::check_transformer) needs of
/// a step's output and [`audit_leaks`](crate::check::audit_leaks) of its data.
///
/// Tables and matrices of numbers have it, and a `Vec` of anything `Debug` reads as one column of texts.
///
/// ```
/// # use foldwise::prelude::*;
/// struct Heights(Vec<f64>);
/// # impl Rows for Heights {
/// #     fn n_rows(&self) -> usize { self.0.len() }
/// #     fn select_rows(&self, rows: &[usize], _: Option<Self>) -> Self { Heights(self.0.select_rows(rows, None)) }
/// # }
///
/// impl Inspect for Heights {
///     fn column_values(&self) -> impl Iterator<Item = ColumnValues> {
///         [ColumnValues::Numbers(self.0.clone())].into_iter()
///     }
/// }
///
/// assert_eq!(Heights(vec![1.6, 1.8]).column_values().count(), 1);
/// ```
#[diagnostic::on_unimplemented(
    message = "the values of `{Self}` cannot be read for a check",
    note = "derive `Debug` for the items of a `Vec`, or implement `Inspect` for your own type",
    note = "to check a step that gives `Categories`, put an encoder after it in a `Pipeline`"
)]
pub trait Inspect: Rows {
    /// Each column in turn.
    fn column_values(&self) -> impl Iterator<Item = ColumnValues>;

    /// The columns' names, if it holds them itself. By default, those of the data set are used.
    fn own_column_names(&self) -> Option<&[String]> {
        None
    }
}

impl<T: ToPrimitive + Clone + Send + Sync> Inspect for Array2<T> {
    fn column_values(&self) -> impl Iterator<Item = ColumnValues> {
        let number = |value: &T| value.to_f64().unwrap_or(f64::NAN);
        self.columns().into_iter().map(move |column| ColumnValues::Numbers(column.iter().map(number).collect()))
    }
}

impl<T: Debug + Clone + Send + Sync> Inspect for Vec<T> {
    fn column_values(&self) -> impl Iterator<Item = ColumnValues> {
        // The alternate form keeps ndarray from abridging an array inside an item.
        [ColumnValues::Texts(self.iter().map(|item| format!("{item:#?}")).collect())].into_iter()
    }
}

#[cfg(feature = "tables")]
impl Inspect for Table {
    fn own_column_names(&self) -> Option<&[String]> {
        Some(self.names())
    }

    fn column_values(&self) -> impl Iterator<Item = ColumnValues> {
        self.columns().map(|(_, column)| match column.as_numbers() {
            Some(numbers) => ColumnValues::Numbers(numbers.to_vec()),
            None => ColumnValues::Texts(column.texts().map(|text| text.unwrap_or_default().into()).collect()),
        })
    }
}

/// A target that the checks can read: a class label, a number, or an array of numbers. The
/// compiler infers `Kind`.
#[diagnostic::on_unimplemented(message = "`{Self}` is not a class label, `f32`, `f64` or an array of floats")]
pub trait InspectTarget<Kind>: Target + PartialEq + Debug {
    /// One column for each output.
    fn target_values(targets: &[Self]) -> Vec<ColumnValues>;
}

impl<Y: Label> InspectTarget<ForClassification> for Y {
    fn target_values(targets: &[Y]) -> Vec<ColumnValues> {
        vec![ColumnValues::Texts(targets.iter().map(|label| format!("{label:?}")).collect())]
    }
}

impl<Y: Real> InspectTarget<ForRegression> for Y {
    fn target_values(targets: &[Y]) -> Vec<ColumnValues> {
        vec![ColumnValues::Numbers(targets.iter().map(|target| target.widen()).collect())]
    }
}

impl<F: Real, const N: usize> InspectTarget<[ForRegression; N]> for [F; N] {
    fn target_values(targets: &[Self]) -> Vec<ColumnValues> {
        let output = |index: usize| ColumnValues::Numbers(targets.iter().map(|all| all[index].widen()).collect());
        (0..N).map(output).collect()
    }
}
