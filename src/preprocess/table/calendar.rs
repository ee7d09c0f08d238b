//! Times as the parts of a calendar.

use jiff::civil::{DateTime, Time};
use ndarray::{Array2, ArrayView1, s};

use crate::data::{ColumnKind, ColumnNames, Dataset, Table, civil_time};
use crate::error::Result;
use crate::estimator::{Transform, Transformer};
use crate::preprocess::PickedColumns;
use crate::preprocess::common::learns_nothing;

const PARTS: [&str; 5] = ["year", "month", "day", "weekday", "hour"];

fn parts_of(time: DateTime) -> [f64; 5] {
    let hour = time.time().duration_since(Time::midnight()).as_secs_f64() / 3600.0;
    let weekday = time.weekday().to_monday_one_offset();
    [time.year().into(), time.month().into(), time.day().into(), weekday.into(), hour]
}

/// Gives the year, month, day, weekday and hour of each of a [`Table`]'s times, and leaves its other columns out.
///
/// Monday is 1, half past nine is 9.5, and a gap is NaN in every part.
///
/// ```
/// # use foldwise::prelude::*;
/// let table = Table::new([("sold", Column::parse([Some("2024-02-29 09:30")])?)])?;
/// let (_, parts) = CalendarParts::new().fit_transform(&Dataset::new(table, [0])?)?;
/// assert_eq!(parts.x().row(0).to_vec(), [2024.0, 2.0, 29.0, 4.0, 9.5]);
/// assert_eq!(parts.column_names().unwrap()[1], "sold month");
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct CalendarParts;

impl CalendarParts {
    /// The step has no settings.
    pub fn new() -> Self {
        Self
    }
}

/// Fitted [`CalendarParts`].
#[derive(Debug, Clone, PartialEq)]
pub struct FittedCalendarParts(pub(super) PickedColumns);

impl<Y> Transformer<Table, Y> for CalendarParts {
    type Fitted = FittedCalendarParts;

    fn fit(&self, train: &Dataset<Table, Y>) -> Result<FittedCalendarParts> {
        Ok(FittedCalendarParts(PickedColumns::at(train.x(), &train.x().positions_of_kind(ColumnKind::Times))))
    }

    learns_nothing!(Table);
}

impl Transform<Table> for FittedCalendarParts {
    type Output = Array2<f64>;

    fn transform(&self, x: &Table) -> Result<Array2<f64>> {
        let x = self.0.transform(x)?;
        let mut output = Array2::from_elem((x.n_rows(), PARTS.len() * x.n_columns()), f64::NAN);
        for (input, times) in x.columns().filter_map(|(_, column)| column.as_times()).enumerate() {
            let mut block = output.slice_mut(s![.., input * PARTS.len()..(input + 1) * PARTS.len()]);
            for (mut cells, time) in block.rows_mut().into_iter().zip(times) {
                time.iter().for_each(|&time| cells.assign(&ArrayView1::from(&parts_of(civil_time(time)))));
            }
        }
        Ok(output)
    }

    fn column_names(&self, _input: Option<&ColumnNames>) -> Option<ColumnNames> {
        Some(self.0.names().iter().flat_map(|name| PARTS.map(|part| format!("{name} {part}"))).collect())
    }
}
