//! Arrays and tables, as the matrix of numbers that LightGBM reads.

use std::collections::BTreeSet;

use foldwise::Result;
use foldwise::data::{Column, ColumnKind, ColumnNames, Real, Rows, Table};
use foldwise::ndarray::Array2;

use crate::{ensure, error};

/// What a fit saw of the columns.
#[derive(Debug, Clone, PartialEq)]
pub struct Schema {
    pub(crate) names: Option<ColumnNames>,
    pub(crate) fields: Vec<Field>,
}

#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "lowercase"))]
pub(crate) enum Field {
    Numbers,
    Times,
    /// Those of the training rows, ascending. A category's code is its position.
    Categories(Vec<String>),
}

/// Features that LightGBM takes: an `Array2` of floats, with NaN for a gap, or a [`Table`].
///
/// A table's columns are matched by name. Its categories need no encoding, and one that training did not
/// see counts as a gap. Its times count as numbers.
#[diagnostic::on_unimplemented(
    message = "LightGBM cannot take `{Self}`",
    note = "pass an `Array2` of floats or a `Table`"
)]
pub trait Features: Rows {
    #[doc(hidden)]
    fn schema(&self, names: Option<&ColumnNames>) -> Schema;

    #[doc(hidden)]
    fn matrix(&self, schema: &Schema) -> Result<Array2<f64>>;
}

impl<F: Real> Features for Array2<F> {
    fn schema(&self, names: Option<&ColumnNames>) -> Schema {
        Schema { names: names.cloned(), fields: vec![Field::Numbers; self.ncols()] }
    }

    fn matrix(&self, schema: &Schema) -> Result<Array2<f64>> {
        let (columns, fitted) = (self.ncols(), schema.fields.len());
        ensure!(
            columns == fitted,
            InvalidData,
            "x has {columns} columns but the fit saw {fitted}; pass the same columns as in training"
        );
        ensure!(
            schema.fields.iter().all(|field| *field == Field::Numbers),
            InvalidData,
            "the fit saw categories or times, which an array cannot hold; pass a `Table`"
        );
        without_infinity(self.as_standard_layout().mapv(F::widen))
    }
}

impl Features for Table {
    fn schema(&self, _names: Option<&ColumnNames>) -> Schema {
        let field = |(_, column): (&str, &Column)| match column.kind() {
            ColumnKind::Numbers => Field::Numbers,
            ColumnKind::Times => Field::Times,
            _ => Field::Categories(BTreeSet::from_iter(column.texts().flatten()).into_iter().map(Into::into).collect()),
        };
        Schema { names: Some(self.names().into()), fields: self.columns().map(field).collect() }
    }

    fn matrix(&self, schema: &Schema) -> Result<Array2<f64>> {
        let unnamed = || error!(InvalidData, "the fit saw an array without names; pass an array");
        let mut matrix = Array2::from_elem((self.n_rows(), schema.fields.len()), f64::NAN);
        for (index, (name, field)) in schema.names.as_ref().ok_or_else(unnamed)?.iter().zip(&schema.fields).enumerate()
        {
            let column = self.column(name)?;
            let values: Vec<Option<f64>> = match (field, column.as_numbers(), column.as_times()) {
                (Field::Numbers, Some(numbers), _) => numbers.iter().copied().map(Some).collect(),
                (Field::Times, _, Some(times)) => times.iter().map(|time| time.map(|time| time as f64)).collect(),
                (Field::Categories(known), None, None) => {
                    let code = |text: &str| known.binary_search_by(|it| it.as_str().cmp(text)).ok();
                    column.texts().map(|text| code(&text?).map(|code| code as f64)).collect()
                }
                // Gaps alone do not show their kind.
                _ if column.n_gaps() == self.n_rows() => continue,
                _ => {
                    let (kind, remedy) = (column.kind(), "convert it, as with `with_categories`");
                    return Err(error!(InvalidData, "column {name:?} holds {kind}, but did not in training; {remedy}"));
                }
            };
            matrix.column_mut(index).iter_mut().zip(values).for_each(|(cell, value)| *cell = value.unwrap_or(f64::NAN));
        }
        without_infinity(matrix)
    }
}

fn without_infinity(matrix: Array2<f64>) -> Result<Array2<f64>> {
    let Some(((row, column), value)) = matrix.indexed_iter().find(|(_, value)| value.is_infinite()) else {
        return Ok(matrix);
    };
    Err(error!(InvalidData, "the value is {value}; replace it, with NaN if it is missing")
        .in_row(row)
        .in_column(column))
}

impl Schema {
    /// The positions of the categorical columns, as LightGBM lists them.
    pub(crate) fn categorical(&self) -> Option<String> {
        let columns = (0..self.fields.len()).filter(|&column| matches!(self.fields[column], Field::Categories(_)));
        columns.map(|column| column.to_string()).reduce(|list, next| list + "," + &next)
    }
}
