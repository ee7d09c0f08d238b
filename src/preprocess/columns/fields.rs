//! Columns that closures pick from the user's own structs.

use std::fmt::{self, Debug};

use ndarray::Array2;

use crate::data::{ColumnNames, Dataset, Number};
use crate::error::Result;
use crate::estimator::{Transform, Transformer};
use crate::preprocess::closure::{Closure, missing_closures};
use crate::preprocess::common::learns_nothing;
use crate::preprocess::encode::{Categories, CategoryColumn};

/// A step that picks named fields from a `Vec<T>`. [`Columns`](crate::preprocess::Columns) starts one, and
/// shows an example.
///
/// It learns nothing, so it is its own fitted form. Candidates in a search share it if its closures
/// capture nothing, or if it is built once and cloned.
pub struct Fields<T, Value> {
    pub(super) names: Vec<String>,
    /// Each reads a whole column.
    pub(super) readers: Vec<Closure<[T], Value>>,
}

/// [`Fields`] that give an `Array2<f64>`.
pub type NumericFields<T> = Fields<T, Vec<f64>>;

/// [`Fields`] that give [`Categories`].
pub type CategoricalFields<T> = Fields<T, Result<CategoryColumn>>;

impl<T, Value> Fields<T, Value> {
    pub(super) fn empty() -> Self {
        Self { names: Vec::new(), readers: Vec::new() }
    }

    fn with(mut self, name: String, reader: impl Fn(&[T]) -> Value + Send + Sync + 'static) -> Self {
        self.names.push(name);
        self.readers.push(Closure::new(reader));
        self
    }

    /// A loaded step has its names alone.
    fn readers(&self) -> Result<&[Closure<[T], Value>]> {
        if self.readers.len() == self.names.len() { Ok(&self.readers) } else { Err(missing_closures()) }
    }
}

impl<T> NumericFields<T> {
    /// Adds a field, as [`Columns::numeric`](crate::preprocess::Columns::numeric) does.
    #[must_use]
    pub fn numeric<Value: Number>(
        self,
        name: impl Into<String>,
        field: impl Fn(&T) -> Value + Send + Sync + 'static,
    ) -> Self {
        self.with(name.into(), move |rows| rows.iter().map(|row| field(row).to_number()).collect())
    }
}

impl<T> CategoricalFields<T> {
    /// Adds a field, as [`Columns::categorical`](crate::preprocess::Columns::categorical) does.
    #[must_use]
    pub fn categorical<L: Ord + Debug + ?Sized>(
        self,
        name: impl Into<String>,
        field: impl Fn(&T) -> &L + Send + Sync + 'static,
    ) -> Self {
        self.with(name.into(), move |rows| CategoryColumn::of_labels(&rows.iter().map(&field).collect::<Vec<_>>()))
    }

    /// Adds a computed category, as [`Columns::categorical_with`](crate::preprocess::Columns::categorical_with) does.
    #[must_use]
    pub fn categorical_with<L: Ord + Debug>(
        self,
        name: impl Into<String>,
        category: impl Fn(&T) -> L + Send + Sync + 'static,
    ) -> Self {
        self.with(name.into(), move |rows| CategoryColumn::of_labels(&rows.iter().map(&category).collect::<Vec<_>>()))
    }
}

impl<T, Y, Value> Transformer<Vec<T>, Y> for Fields<T, Value>
where
    Self: Transform<Vec<T>>,
{
    type Fitted = Self;

    fn fit(&self, _train: &Dataset<Vec<T>, Y>) -> Result<Self> {
        Ok(self.clone())
    }

    fn name(&self) -> String {
        "Columns".to_owned()
    }

    learns_nothing!(Vec<T>);
}

impl<T> Transform<Vec<T>> for NumericFields<T> {
    type Output = Array2<f64>;

    fn transform(&self, x: &Vec<T>) -> Result<Array2<f64>> {
        let columns: Vec<Vec<f64>> = self.readers()?.iter().map(|reader| reader.call(x)).collect();
        Ok(Array2::from_shape_fn((x.len(), columns.len()), |(row, column)| columns[column][row]))
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some(self.names.as_slice().into())
    }

    fn transform_dataset<Y>(&self, data: &Dataset<Vec<T>, Y>) -> Result<Dataset<Self::Output, Y>> {
        crate::preprocess::row_wise::transform_with_doubts(self, data)
    }
}

impl<T> Transform<Vec<T>> for CategoricalFields<T> {
    type Output = Categories;

    fn transform(&self, x: &Vec<T>) -> Result<Categories> {
        let fields = self.names.iter().zip(self.readers()?);
        let columns = fields.map(|(name, reader)| reader.call(x).map_err(|error| error.at(format!("field `{name}`"))));
        Ok(Categories { rows: x.len(), columns: columns.collect::<Result<_>>()? })
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some(self.names.as_slice().into())
    }

    fn transform_dataset<Y>(&self, data: &Dataset<Vec<T>, Y>) -> Result<Dataset<Self::Output, Y>> {
        crate::preprocess::row_wise::transform_with_doubts(self, data)
    }
}

// Deriving these would ask the same of `T`.

impl<T, Value> Clone for Fields<T, Value> {
    fn clone(&self) -> Self {
        Self { names: self.names.clone(), readers: self.readers.clone() }
    }
}

impl<T, Value> PartialEq for Fields<T, Value> {
    fn eq(&self, other: &Self) -> bool {
        self.names == other.names && self.readers == other.readers
    }
}

impl<T, Value> Debug for Fields<T, Value> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fields").field(&self.names).finish()
    }
}
