//! Rows as series in time: one for each group.

use super::Dataset;
use crate::error::{Result, ensure};

/// Where some rows stand in their data set, as a forecaster needs to know of the rows that it predicts.
///
/// [`Model::predict_rows`](crate::Model::predict_rows) is handed this. Each method gives `None` for a
/// position that is out of range.
#[derive(Debug, Clone, Copy)]
pub struct RowKeys<'a> {
    groups: Option<&'a [usize]>,
    /// How many groups were first given, which their ranks depend on.
    pub(crate) group_count: usize,
    times: Option<&'a [i64]>,
    numbers: Option<&'a [usize]>,
    n_rows: usize,
    /// `None` for all the rows.
    chosen: Option<&'a [usize]>,
}

impl<'a> RowKeys<'a> {
    /// Those of features that came alone. Every position is out of range.
    pub(crate) const UNKNOWN: Self =
        Self { groups: None, group_count: 0, times: None, numbers: None, n_rows: 0, chosen: None };

    pub(crate) fn are_known(&self) -> bool {
        self.n_rows > 0
    }

    /// The group of the row at this position, as in [`Dataset::groups`].
    pub fn group(&self, position: usize) -> Option<usize> {
        Some(self.groups?[self.row(position)?])
    }

    /// The time of the row at this position.
    pub fn time(&self, position: usize) -> Option<i64> {
        Some(self.times?[self.row(position)?])
    }

    /// The number that the row at this position had in the data set that you built.
    pub fn number(&self, position: usize) -> Option<usize> {
        self.row(position).map(|row| self.numbers.map_or(row, |numbers| numbers[row]))
    }

    /// Those of some of a data set's rows, unless some were chosen before.
    pub(crate) fn of(self, rows: &'a [usize]) -> Self {
        Self { chosen: self.chosen.or(Some(rows)), ..self }
    }

    fn row(&self, position: usize) -> Option<usize> {
        self.chosen.map_or(Some(position), |rows| rows.get(position).copied()).filter(|&row| row < self.n_rows)
    }
}

impl<X, Y> Dataset<X, Y> {
    /// These rows' groups, times and numbers, for [`Model::predict_rows`](crate::Model::predict_rows).
    pub fn row_keys(&self) -> RowKeys<'_> {
        RowKeys {
            groups: self.groups(),
            group_count: self.roles.group_count,
            times: self.times(),
            numbers: self.roles.numbers.as_deref().map(Vec::as_slice),
            n_rows: self.len(),
            chosen: None,
        }
    }

    /// Each group's rows in order of time, or else as they stand, less those of weight 0 and later copies.
    pub(crate) fn series(&self) -> Result<Vec<Vec<usize>>> {
        let mut rows: Vec<usize> = (0..self.len()).filter(|&row| self.weight_of(row) > 0.0).collect();
        if let Some(numbers) = self.copies() {
            let mut seen = vec![false; super::code_count(numbers)];
            rows.retain(|&row| !std::mem::replace(&mut seen[numbers[row]], true));
        }
        let mut series = vec![Vec::new(); self.groups().map_or(1, super::code_count)];
        rows.into_iter().for_each(|row| series[self.series_of(row)].push(row));
        let Some(times) = self.times() else { return Ok(series) };
        for rows in &mut series {
            rows.sort_by_key(|&row| times[row]);
            for pair in rows.windows(2) {
                ensure!(
                    times[pair[0]] != times[pair[1]],
                    InvalidData,
                    "rows {} and {} are of one series and both have the time {}; tell the series apart with \
                     `with_groups`, and split with `.across_groups()`",
                    self.number_of(pair[0]),
                    self.number_of(pair[1]),
                    times[pair[0]]
                );
            }
        }
        Ok(series)
    }

    /// The index of a row's series.
    pub(crate) fn series_of(&self, row: usize) -> usize {
        self.groups().map_or(0, |groups| groups[row])
    }
}
