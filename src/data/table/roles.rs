//! Taking the target, groups, times and weights from a table's columns.

use super::number::FIRST_INEXACT;
use super::{Column, Table};
use crate::data::{Dataset, ensure_finite};
use crate::error::{Result, error};

const SECOND: i64 = 1_000_000;
const DAY: i64 = 86_400 * SECOND;

impl Table {
    /// A data set that predicts this column of numbers from all the others.
    ///
    /// # Errors
    /// If the column is unknown, has a gap, or holds anything but finite numbers.
    pub fn regression(&self, target: &str) -> Result<Dataset<Table, f64>> {
        let (features, y) = self.take(target, "target", |column| {
            let y = numbers_of(column, "use `classification` to predict categories")?;
            ensure_finite(&y, "the target").map(|()| y)
        })?;
        Dataset::new(features, y)
    }

    /// A data set that predicts this column's values, as text, from all the others. The number 1 is the class `"1"`.
    ///
    /// # Errors
    /// If the column is unknown, or has a gap.
    pub fn classification(&self, target: &str) -> Result<Dataset<Table, String>> {
        let labels = |column: &Column| {
            Ok(Column::from(column.to_levels()?).texts().flatten().map(String::from).collect::<Vec<_>>())
        };
        let (features, y) = self.take(target, "target", labels)?;
        Dataset::new(features, y)
    }

    /// The other columns, and what `read` makes of this one, which must have no gap.
    fn take<T>(&self, name: &str, role: &str, read: impl FnOnce(&Column) -> Result<T>) -> Result<(Self, T)> {
        let position = self.position_of(name)?;
        let column = &self.columns[position];
        let values = match (0..self.rows).find(|&row| column.is_gap(row)) {
            None => read(column),
            Some(row) => Err(error!(
                InvalidData,
                "the {role} is missing in {} of {} rows; drop them from the table with `without_gaps_in([{name:?}])`",
                column.n_gaps(),
                self.rows
            )
            .in_row(row)),
        };
        Ok((self.without([name])?, values.map_err(|error| self.in_column(error, position))?))
    }
}

impl<Y> Dataset<Table, Y> {
    /// Takes the [groups](Self::with_groups) from a column of any kind, which leaves the features.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let table = Table::new([
    ///     ("patient", Column::categories(["bo", "ann", "bo"])),
    ///     ("dose", Column::numbers([1.5, 2.0, 4.0])),
    ///     ("status", Column::categories(["ill", "well", "well"])),
    /// ])?;
    /// let data = table.classification("status")?.groups_from("patient")?;
    /// assert_eq!(data.groups(), Some(&[1, 0, 1][..]));
    /// assert_eq!(data.x().names(), ["dose"]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the column is unknown, or has a gap.
    pub fn groups_from(self, name: &str) -> Result<Self> {
        let (data, levels) = self.take(name, "group", Column::to_levels)?;
        data.with_groups(levels.codes.iter())
    }

    /// Takes the [times](Self::with_times) from a column, which leaves the features.
    ///
    /// Whole numbers are taken as they are. Dates count in days since 1970, or in seconds if any has a time of day.
    ///
    /// # Errors
    /// If the column is unknown, has a gap, or holds neither times nor whole numbers.
    pub fn times_from(self, name: &str) -> Result<Self> {
        let (data, times) = self.take(name, "time", times_of)?;
        data.with_times(times)
    }

    /// Takes the [weights](Self::with_weights) from a column of numbers, which leaves the features.
    ///
    /// # Errors
    /// If the column is unknown, has a gap, or does not hold weights.
    pub fn weights_from(self, name: &str) -> Result<Self> {
        let (data, weights) = self.take(name, "weight", |column| numbers_of(column, "weights are numbers"))?;
        data.with_weights(weights)
    }

    fn take<T>(&self, name: &str, role: &str, read: impl FnOnce(&Column) -> Result<T>) -> Result<(Self, T)> {
        let (features, values) = self.x().take(name, role, read).map_err(|error| self.locate(error))?;
        Ok((self.with_features(features)?, values))
    }
}

fn numbers_of(column: &Column, remedy: &str) -> Result<Vec<f64>> {
    column.as_numbers().map(<[f64]>::to_vec).ok_or_else(|| {
        let example = column.text(0).unwrap_or_default();
        error!(InvalidData, "it holds {} such as {example:?}, not numbers; {remedy}", column.kind())
    })
}

fn times_of(column: &Column) -> Result<Vec<i64>> {
    if let Some(times) = column.as_times() {
        let unit = if times.iter().flatten().all(|time| time % DAY == 0) { DAY } else { SECOND };
        return Ok(times.iter().flatten().map(|time| time.div_euclid(unit)).collect());
    }
    let numbers = numbers_of(column, "times are dates or whole numbers")?;
    match numbers.iter().position(|time| time.fract() != 0.0 || time.abs() >= FIRST_INEXACT) {
        None => Ok(numbers.into_iter().map(|time| time as i64).collect()),
        Some(row) => {
            let problem = format!("the time {:?} is not a whole number of at most 15 digits", numbers[row]);
            Err(error!(InvalidData, "{problem}; count in another unit, or use `with_times`").in_row(row))
        }
    }
}
