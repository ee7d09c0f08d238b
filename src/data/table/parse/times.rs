//! Dates and times as people write them.

use std::sync::Arc;

use jiff::civil::{DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;

use super::{Cells, Doubt};
use crate::data::table::Column;
use crate::data::table::column::Values;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(in crate::data::table) enum DateOrder {
    DayFirst,
    MonthFirst,
}

const ISO: &str = "%Y-%m-%d";
/// Only a column that has nothing else is read so, since `2011-12` may also be a season.
const MONTHS: &str = "%Y-%m";
const PLAIN: [&str; 9] =
    [ISO, "%Y/%m/%d", "%Y.%m.%d", "%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d%b%Y", "%b %d, %Y", "%B %d, %Y"];
const DAY_FIRST: [&str; 3] = ["%d/%m/%Y", "%d-%m-%Y", "%d.%m.%Y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m.%d.%Y"];
const CLOCKS: [&str; 7] =
    ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f %z", "%H:%M:%S%.f %:z", "%H:%M:%S%.f UTC"];

#[derive(Clone, Copy, PartialEq)]
struct Written {
    time: DateTime,
    offset: Option<Offset>,
}

impl Written {
    /// A date in this format, which any usual time of day may follow.
    fn read(cell: &str, format: &str) -> Option<Self> {
        if format == ISO
            && cell.as_bytes().get(4) == Some(&b'-')
            && let Ok(pieces) = Pieces::parse(cell)
        {
            let time = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
            return Some(Self { time, offset: pieces.to_numeric_offset() });
        }
        let (date, length) = BrokenDownTime::parse_prefix(format, cell).ok()?;
        let (date, rest) = (date.to_date().ok()?, cell.get(length..)?);
        // `1.2.10` is a version.
        if date.year() < 1000 && format.contains('.') && length < 8 {
            return None;
        }
        if rest.is_empty() {
            return Some(Self { time: date.into(), offset: None });
        }
        let rest = rest.strip_prefix([' ', 'T', ','])?.trim_start();
        let clock = CLOCKS.iter().find_map(|format| BrokenDownTime::parse(format, rest).ok())?;
        Some(Self { time: date.to_datetime(clock.to_time().ok()?), offset: clock.offset() })
    }

    /// A time in exactly this format. Without a day, it is the first of its month.
    fn read_exactly(cell: &str, format: &str) -> Option<Self> {
        let mut parts = BrokenDownTime::parse(format, cell).ok()?;
        if let Some(instant) = parts.timestamp() {
            return Some(Self { time: Offset::UTC.to_datetime(instant), offset: None });
        }
        if parts.month().is_some() && parts.day().is_none() {
            parts.set_day(Some(1)).ok()?;
        }
        Some(Self { time: parts.to_datetime().ok()?, offset: parts.offset() })
    }
}

/// `None` unless most cells are times.
pub(super) fn inferred(cells: &Cells, order: Option<DateOrder>) -> Option<Result<Column, Doubt>> {
    let is_month = |cell: &str| cell.len() == 7 && cell.as_bytes()[4] == b'-';
    if let Ok(months) = cells.read(|cell| Written::read_exactly(cell, MONTHS).filter(|_| is_month(cell))) {
        return Some(column_of(&months));
    }
    let is_time = |cell: &str| {
        cell.contains(|letter: char| letter.is_ascii_digit())
            && PLAIN.iter().chain(&DAY_FIRST).chain(&MONTH_FIRST).any(|format| Written::read(cell, format).is_some())
    };
    cells.are_mostly(is_time).then(|| in_one_format(cells, order))
}

fn in_one_format(cells: &Cells, order: Option<DateOrder>) -> Result<Column, Doubt> {
    let ordered = match order {
        Some(DateOrder::DayFirst) => DAY_FIRST.to_vec(),
        Some(DateOrder::MonthFirst) => MONTH_FIRST.to_vec(),
        // Those who write dates with points put the day first.
        None => [&DAY_FIRST[..], &MONTH_FIRST[..2]].concat(),
    };
    let (mut found, mut furthest): (Option<Vec<Option<Written>>>, usize) = (None, 0);
    for format in PLAIN.iter().chain(&ordered) {
        let reading = cells.read(|cell| Written::read(cell, format));
        let Ok(times) = reading.inspect_err(|&row| furthest = furthest.max(row)) else { continue };
        if let Some(row) = times.iter().position(|time| time.is_some_and(|written| written.time.year() < 100)) {
            return Err(Doubt::new(row, "has no year of four digits", "`time_format`, `gaps` or `categories`"));
        }
        if let Some(row) = times.iter().zip(found.iter().flatten()).position(|(one, other)| one != other) {
            return Err(Doubt::new(row, "may have the day or the month first", "`day_first` or `month_first`"));
        }
        found = Some(times);
    }
    let problem = "is not a date in the form of the others in its column";
    column_of(&found.ok_or_else(|| Doubt::new(furthest, problem, "`gaps`, `time_format` or `categories`"))?)
}

pub(super) fn declared(cells: &Cells, format: &str) -> Result<Column, Doubt> {
    let doubt = |row| Doubt::new(row, format!("is not a date in the form {format:?}"), "`gaps` or `time_format`");
    column_of(&cells.read(|cell| Written::read_exactly(cell, format)).map_err(doubt)?)
}

/// Times with an offset are moved to UTC.
fn column_of(times: &[Option<Written>]) -> Result<Column, Doubt> {
    let zoned = times.iter().flatten().next().is_some_and(|first| first.offset.is_some());
    let microseconds = |row: usize, Written { time, offset }: Written| {
        if offset.is_some() != zoned {
            return Err(Doubt::new(row, "is in a column where only some times have a zone", "`categories`"));
        }
        let instant = offset.unwrap_or(Offset::UTC).to_timestamp(time);
        let doubt = |_| Doubt::new(row, "is too late to be a real time", "`gaps` or `categories`");
        instant.map(|instant| instant.as_microsecond()).map_err(doubt)
    };
    let times = times.iter().enumerate().map(|(row, time)| time.map(|time| microseconds(row, time)).transpose());
    Ok(Column(Values::Times(Arc::new(times.collect::<Result<_, _>>()?))))
}
