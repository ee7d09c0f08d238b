//! Named columns that are known only at run time.

mod column;
#[cfg(feature = "csv")]
mod csv;
mod levels;
mod names;
mod number;
mod parse;
mod print;
mod roles;

use std::collections::BTreeSet;

pub(crate) use column::civil_time;
pub use column::{Column, ColumnKind};
#[cfg(feature = "csv")]
pub use csv::CsvReader;
use names::positions_of;

use super::{ColumnNames, Fingerprint, Rows};
use crate::error::{Error, Result, ensure, error};
use crate::random::{digest_of, mix};

/// Named columns of numbers, categories and times, any of which may have gaps.
///
/// It is a container, not a data frame. Name its target to get a [`Dataset`](crate::Dataset). Cloning is cheap, and
/// printing gives a summary of the columns.
///
/// ```
/// # use foldwise::prelude::*;
/// let table = Table::new([
///     ("id", Column::numbers(1..=3)),
///     ("area", Column::numbers([Some(48.5), None, Some(62.0)])),
///     ("town", Column::categories(["Ely", "Bath", "Ely"])),
///     ("price", Column::numbers([160, 380, 230])),
/// ])?;
/// let data = table.without(["id"])?.regression("price")?;
/// assert_eq!(data.x().names(), ["area", "town"]);
/// assert_eq!(data.y(), [160.0, 380.0, 230.0]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Clone, PartialEq)]
#[doc(alias = "DataFrame")]
pub struct Table {
    names: ColumnNames,
    columns: Vec<Column>,
    /// Kept apart, since every column may leave to take a role.
    rows: usize,
}

impl Table {
    /// A table of these named columns.
    ///
    /// # Errors
    /// If a name is repeated, or the lengths differ.
    pub fn new(columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Result<Self> {
        let (names, columns) = columns.into_iter().map(|(name, column)| (name.into(), column)).unzip();
        Self::checked(names, columns)
    }

    /// The table of a result, whose columns are equally long. Some names may be the user's, so repeats are numbered.
    pub(crate) fn of_result(columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Self {
        let (names, columns) = columns.into_iter().map(|(name, column)| (name.into(), column)).unzip();
        Self::checked(names::numbering_repeats(names), columns).expect("a result's columns are equally long")
    }

    fn checked(names: Vec<String>, columns: Vec<Column>) -> Result<Self> {
        let rows = columns.first().map_or(0, Column::n_rows);
        let mut seen = BTreeSet::new();
        for (name, column) in names.iter().zip(&columns) {
            ensure!(seen.insert(name), InvalidData, "two columns are named {name:?}; give each a name of its own");
            ensure!(
                column.n_rows() == rows,
                InvalidData,
                "column {name:?} has {} values but {:?} has {rows}; give one value for each row",
                column.n_rows(),
                names[0]
            );
        }
        Ok(Self { names: names.into(), columns, rows })
    }

    /// The number of rows.
    pub fn n_rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    pub fn n_columns(&self) -> usize {
        self.columns.len()
    }

    /// The columns' names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Each column with its name, in order.
    pub fn columns(&self) -> impl ExactSizeIterator<Item = (&str, &Column)> + Clone {
        self.names.iter().map(String::as_str).zip(&self.columns)
    }

    /// The column of this name.
    ///
    /// # Errors
    /// If there is none. Here and wherever a name is taken, the message gives the nearest ones.
    pub fn column(&self, name: &str) -> Result<&Column> {
        Ok(&self.columns[self.position_of(name)?])
    }

    /// The table with one more column, or with this one in place of the column of that name.
    ///
    /// # Errors
    /// If its length differs.
    pub fn with(&self, name: impl Into<String>, column: Column) -> Result<Self> {
        let (name, mut names, mut columns) = (name.into(), self.names.to_vec(), self.columns.clone());
        if let Some(position) = names.iter().position(|known| *known == name) {
            columns[position] = column;
        } else {
            names.push(name);
            columns.push(column);
        }
        Self::checked(names, columns)
    }

    /// The table without these columns.
    ///
    /// # Errors
    /// If a name is unknown.
    #[doc(alias = "drop")]
    pub fn without(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let dropped: BTreeSet<usize> = positions_of(names, &self.names)?.into_iter().collect();
        Ok(self.at(&(0..self.n_columns()).filter(|position| !dropped.contains(position)).collect::<Vec<_>>()))
    }

    /// The table with these columns as categories, as suits numbers that are codes.
    ///
    /// # Errors
    /// If a name is unknown, or a number is too long to be told from its neighbours.
    pub fn with_categories(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let mut table = self.clone();
        for position in positions_of(names, &self.names)? {
            let levels = self.columns[position].to_levels().map_err(|error| self.in_column(error, position))?;
            table.columns[position] = levels.into();
        }
        Ok(table)
    }

    /// The rows that have a value in each of these columns, such as the target's.
    ///
    /// # Errors
    /// If a name is unknown.
    #[doc(alias = "dropna")]
    pub fn without_gaps_in(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let positions = positions_of(names, &self.names)?;
        let is_whole = |&row: &usize| positions.iter().all(|&position| !self.columns[position].is_gap(row));
        Ok(self.select_rows(&(0..self.rows).filter(is_whole).collect::<Vec<_>>(), None))
    }

    /// The columns at these positions, which are distinct and in range.
    pub(crate) fn at(&self, positions: &[usize]) -> Self {
        let names = positions.iter().map(|&position| self.names[position].clone()).collect();
        Self { names, columns: self.columns.select_rows(positions, None), rows: self.rows }
    }

    pub(crate) fn positions_of_kind(&self, kind: ColumnKind) -> Vec<usize> {
        (0..self.n_columns()).filter(|&position| self.columns[position].kind() == kind).collect()
    }

    /// The columns that a step was fitted on, each of the kind that it had then.
    pub(crate) fn as_in_training(&self, names: &[String], kinds: &[ColumnKind]) -> Result<Self> {
        let positions = positions_of(names, &self.names)
            .map_err(|error| error!(InvalidData, "x lacks a column that training had: {error}"))?;
        let mut table = self.at(&positions);
        for ((column, &kind), position) in table.columns.iter_mut().zip(kinds).zip(positions) {
            if column.kind() == kind {
                continue;
            }
            // Gaps alone do not show their kind.
            if let Some((row, value)) = column.texts().enumerate().find_map(|(row, text)| Some((row, text?))) {
                let problem = format!("it holds {} such as {value:?}, but held {kind} in training", column.kind());
                let remedy = "convert it, as with `with_categories` or the settings of `CsvReader`";
                return Err(self.in_column(error!(InvalidData, "{problem}; {remedy}").in_row(row), position));
            }
            *column = Column::of_gaps(kind, self.rows);
        }
        Ok(table)
    }

    fn position_of(&self, name: &str) -> Result<usize> {
        Ok(positions_of([name], &self.names)?[0])
    }

    fn in_column(&self, error: Error, position: usize) -> Error {
        error.in_column(position).name_column(Some(&self.names))
    }
}

impl Table {
    /// Exchanges two rows' values in one column.
    pub(crate) fn swap_in(&mut self, column: usize, row: usize, other: usize) {
        self.columns[column].swap(row, other);
    }
}

impl Rows for Table {
    fn n_rows(&self) -> usize {
        self.rows
    }

    fn approximate_bytes(&self) -> usize {
        self.rows * self.n_columns() * size_of::<Option<i64>>()
    }

    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self {
        let mut spares = spare.into_iter().flat_map(|spare| spare.columns);
        let columns = self.columns.iter().map(|column| column.select_rows(rows, spares.next())).collect();
        Self { names: self.names.clone(), columns, rows: rows.len() }
    }

    fn select_columns(&self, columns: &[usize]) -> Option<Self> {
        let mut seen = BTreeSet::new();
        columns.iter().all(|&column| column < self.n_columns() && seen.insert(column)).then(|| self.at(columns))
    }
}

impl Fingerprint for Table {
    fn fingerprint(&self) -> u64 {
        let digests = self.columns().flat_map(|(name, column)| [digest_of(name), column.digest()]);
        digests.fold(self.rows as u64, mix)
    }
}
