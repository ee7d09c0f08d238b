//! Some of a table's columns, by kind or by name.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use ndarray::Array2;

use super::{ColumnSubset, Columns};
use crate::data::{ColumnKind, ColumnNames, Dataset, Rows, Table};
use crate::error::{Result, error};
use crate::estimator::{Transform, Transformer};
use crate::preprocess::Categories;
use crate::preprocess::common::learns_nothing;

/// A step that keeps a [`Table`]'s columns of one kind. [`Columns::numbers`](crate::preprocess::Columns::numbers)
/// and [`Columns::categories`](crate::preprocess::Columns::categories) make one, and show an example.
#[derive(Debug, Clone)]
pub struct ColumnsOfKind<Output> {
    kind: ColumnKind,
    /// Without a list, it takes every column of its kind.
    listed: Option<ColumnSubset>,
    output: PhantomData<fn() -> Output>,
}

impl<Output> ColumnsOfKind<Output> {
    fn new(kind: ColumnKind, listed: Option<ColumnSubset>) -> Self {
        Self { kind, listed, output: PhantomData }
    }
}

impl<Output> PartialEq for ColumnsOfKind<Output> {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind && self.listed == other.listed
    }
}

/// The columns that a step took from a [`Table`] in training.
///
/// It finds them again by name, wherever they stand and whatever stands beside them. One that is missing, or of
/// another kind, is an error.
#[derive(Debug, Clone, PartialEq)]
pub struct PickedColumns<Output = Table> {
    pub(in crate::preprocess) names: ColumnNames,
    pub(in crate::preprocess) kinds: Vec<ColumnKind>,
    pub(in crate::preprocess) output: PhantomData<fn() -> Output>,
}

impl<Output> PickedColumns<Output> {
    pub(in crate::preprocess) fn at(table: &Table, positions: &[usize]) -> Self {
        let picked = table.at(positions);
        let kinds = picked.columns().map(|(_, column)| column.kind()).collect();
        Self { names: picked.names().into(), kinds, output: PhantomData }
    }

    /// Their names, in the order of the output.
    pub fn names(&self) -> &[String] {
        &self.names
    }
}

/// What a step may give a table's columns as: an `Array2<f64>`, [`Categories`] or a [`Table`].
pub trait FromTable: Rows {
    /// Whether it can hold a column of this kind.
    #[doc(hidden)]
    fn takes(kind: ColumnKind) -> bool;

    /// Converts columns that it can hold.
    #[doc(hidden)]
    fn from_table(table: Table) -> Result<Self>;
}

impl FromTable for Table {
    fn takes(_kind: ColumnKind) -> bool {
        true
    }

    fn from_table(table: Table) -> Result<Self> {
        Ok(table)
    }
}

impl FromTable for Array2<f64> {
    fn takes(kind: ColumnKind) -> bool {
        kind == ColumnKind::Numbers
    }

    fn from_table(table: Table) -> Result<Self> {
        let columns: Vec<&[f64]> = table.columns().filter_map(|(_, column)| column.as_numbers()).collect();
        Ok(Array2::from_shape_fn((table.n_rows(), columns.len()), |(row, column)| columns[column][row]))
    }
}

impl FromTable for Categories {
    fn takes(kind: ColumnKind) -> bool {
        kind == ColumnKind::Categories
    }

    fn from_table(table: Table) -> Result<Self> {
        Self::of_table(&table)
    }
}

impl<Output: FromTable> Transform<Table> for PickedColumns<Output> {
    type Output = Output;

    fn transform(&self, x: &Table) -> Result<Output> {
        Output::from_table(x.as_in_training(&self.names, &self.kinds)?)
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some(self.names.clone())
    }
}

impl<Output: FromTable, Y> Transformer<Table, Y> for ColumnsOfKind<Output> {
    type Fitted = PickedColumns<Output>;

    fn fit(&self, train: &Dataset<Table, Y>) -> Result<PickedColumns<Output>> {
        let table = train.x();
        let Some(listed) = &self.listed else {
            return Ok(PickedColumns::at(table, &table.positions_of_kind(self.kind)));
        };
        let picked = PickedColumns::at(table, &listed.positions_in(table)?);
        match picked.names.iter().zip(&picked.kinds).find(|&(_, &kind)| kind != self.kind) {
            Some((name, kind)) => {
                Err(error!(InvalidSetting, "column {name:?} holds {kind}, not {}; give it to an encoder", self.kind))
            }
            None => Ok(picked),
        }
    }

    fn name(&self) -> String {
        "Columns".to_owned()
    }

    learns_nothing!(Table);
}

impl<Y> Transformer<Table, Y> for ColumnSubset {
    type Fitted = PickedColumns;

    fn fit(&self, train: &Dataset<Table, Y>) -> Result<PickedColumns> {
        Ok(PickedColumns::at(train.x(), &self.positions_in(train.x())?))
    }

    fn name(&self) -> String {
        "Columns".to_owned()
    }

    learns_nothing!(Table);
}

impl Columns {
    /// Every column of numbers in a [`Table`], as a matrix with NaN for a gap.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let table = Table::new([("town", Column::categories(["Ely", "Bath"])), ("area", Column::numbers([50, 80]))])?;
    /// let prepare = Join::new(
    ///     Pipeline::new(Columns::numbers()).then(MinMaxScaler::new()),
    ///     Pipeline::new(Columns::categories()).then(OneHotEncoder::new()),
    /// );
    /// let (_, encoded) = prepare.fit_transform(&Dataset::new(table, [200.0, 450.0])?)?;
    /// assert_eq!(encoded.column_names().unwrap()[..], ["area", "town=Bath", "town=Ely"]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn numbers() -> ColumnsOfKind<Array2<f64>> {
        ColumnsOfKind::new(ColumnKind::Numbers, None)
    }

    /// Every column of categories in a [`Table`]. Follow it with an encoder.
    pub fn categories() -> ColumnsOfKind<Categories> {
        ColumnsOfKind::new(ColumnKind::Categories, None)
    }
}

impl ColumnSubset {
    fn positions_in(&self, table: &Table) -> Result<Vec<usize>> {
        let (kept, mut seen) = (self.resolve(table.n_columns(), Some(table.names()))?.kept, BTreeSet::new());
        match kept.iter().find(|&&position| !seen.insert(position)) {
            Some(&position) => {
                Err(error!(InvalidSetting, "column {:?} is listed twice; list it once", table.names()[position]))
            }
            None => Ok(kept),
        }
    }

    /// These columns of a table as a matrix, for a scaler or a model. One that does not hold numbers is an error.
    pub fn numbers(self) -> ColumnsOfKind<Array2<f64>> {
        ColumnsOfKind::new(ColumnKind::Numbers, Some(self))
    }
}
