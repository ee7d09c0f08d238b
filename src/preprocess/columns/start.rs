//! Where every set of columns starts.

use std::fmt::Debug;

use super::{CategoricalFields, ColumnSubset, Fields, NumericFields};
use crate::data::Number;

/// Starts a set of columns: fields of your own structs, or some of a table's or a matrix's columns.
///
/// A set is all numeric or all categorical. It is the first step of a pipeline of its own, and
/// [`Join`](crate::preprocess::Join) puts the results side by side. Only the first closure needs a type.
///
/// ```
/// # use foldwise::prelude::*;
/// #[derive(Clone)]
/// struct Flat {
///     area: f64,
///     age: Option<f64>,
///     town: String,
/// }
///
/// let numbers = Columns::new().numeric("area", |flat: &Flat| flat.area).numeric("age", |flat| flat.age);
/// let labels = Columns::new().categorical("town", |flat: &Flat| &flat.town);
/// let prepare = Join::new(
///     Pipeline::new(numbers).then(Imputer::median()),
///     Pipeline::new(labels).then(OneHotEncoder::new()),
/// );
///
/// let flats = vec![
///     Flat { area: 50.0, age: Some(12.0), town: "Ely".into() },
///     Flat { area: 80.0, age: None, town: "Bath".into() },
/// ];
/// let (_, table) = prepare.fit_transform(&Dataset::new(flats, [200.0, 450.0])?)?;
/// assert_eq!(table.column_names().unwrap()[..], ["area", "age", "town=Bath", "town=Ely"]);
/// assert_eq!(table.x().row(1).to_vec(), [80.0, 12.0, 1.0, 0.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[doc(alias = "ColumnTransformer")]
pub struct Columns;

impl Columns {
    /// No fields yet.
    pub fn new() -> Self {
        Self
    }

    /// A numeric field: a float or an integer, or an `Option` of one, whose `None` becomes NaN for an
    /// [`Imputer`](crate::preprocess::Imputer) to fill.
    pub fn numeric<T, Value: Number>(
        self,
        name: impl Into<String>,
        field: impl Fn(&T) -> Value + Send + Sync + 'static,
    ) -> NumericFields<T> {
        Fields::empty().numeric(name, field)
    }

    /// A categorical field, borrowed: `|row| &row.town`. It may be a `String`, an integer, an enum
    /// or any other label, or an `Option` of one. Follow the set with an encoder.
    pub fn categorical<T, L: Ord + Debug + ?Sized>(
        self,
        name: impl Into<String>,
        field: impl Fn(&T) -> &L + Send + Sync + 'static,
    ) -> CategoricalFields<T> {
        Fields::empty().categorical(name, field)
    }

    /// A category that is computed from the row: `|row| row.year / 10`.
    pub fn categorical_with<T, L: Ord + Debug>(
        self,
        name: impl Into<String>,
        category: impl Fn(&T) -> L + Send + Sync + 'static,
    ) -> CategoricalFields<T> {
        Fields::empty().categorical_with(name, category)
    }

    /// The columns of a table or an `Array2` at these positions, in this order.
    pub fn at(positions: impl IntoIterator<Item = usize>) -> ColumnSubset {
        ColumnSubset::at(positions)
    }

    /// The columns of a table or an `Array2` that have these [names](crate::Dataset::with_column_names), in this order.
    ///
    /// Of a table it gives a table, which an encoder takes. For a matrix, add [`numbers`](ColumnSubset::numbers).
    pub fn named(names: impl IntoIterator<Item: Into<String>>) -> ColumnSubset {
        ColumnSubset::named(names)
    }

    /// All the columns of a table or an `Array2` but those of these names.
    pub fn except(names: impl IntoIterator<Item: Into<String>>) -> ColumnSubset {
        ColumnSubset::except(names)
    }
}
