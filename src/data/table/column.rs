//! One column of a table.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use jiff::Timestamp;
use jiff::civil::{DateTime, Time};
use jiff::tz::Offset;

use super::levels::Levels;
use super::number::{FIRST_INEXACT, number_text};
use crate::data::Number;
use crate::data::Rows;
use crate::error::{Result, error};
use crate::order::ordered_bits;
use crate::random::{digest_of, mix};

/// What a [`Column`] holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnKind {
    /// Quantities, as `f64`.
    Numbers,
    /// Texts, each stored once.
    Categories,
    /// Dates, with or without a time of day.
    Times,
}

impl fmt::Display for ColumnKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Numbers => "numbers",
            Self::Categories => "categories",
            Self::Times => "times",
        })
    }
}

/// The values of one column of a [`Table`](super::Table). Cloning is cheap.
///
/// ```
/// # use foldwise::prelude::*;
/// let counts = Column::numbers([Some(3), None]);
/// assert_eq!((counts.kind(), counts.n_gaps()), (ColumnKind::Numbers, 1));
/// assert_eq!(counts.text(0).unwrap(), "3");
/// ```
#[derive(Clone)]
pub struct Column(pub(super) Values);

#[derive(Clone)]
pub(super) enum Values {
    Numbers(Arc<Vec<f64>>),
    Categories(Levels),
    /// Each is in the range of a `Timestamp`.
    Times(Arc<Vec<Option<i64>>>),
}

impl Column {
    pub(super) fn swap(&mut self, row: usize, other: usize) {
        match &mut self.0 {
            Values::Numbers(values) => Arc::make_mut(values).swap(row, other),
            Values::Categories(levels) => Arc::make_mut(&mut levels.codes).swap(row, other),
            Values::Times(values) => Arc::make_mut(values).swap(row, other),
        }
    }

    /// Floats or integers. NaN and `None` are gaps.
    pub fn numbers(values: impl IntoIterator<Item: Number>) -> Self {
        Self(Values::Numbers(Arc::new(values.into_iter().map(|value| value.to_number()).collect())))
    }

    /// Texts, each taken as it is. For text that may hold numbers or dates, use [`parse`](Self::parse).
    pub fn categories(values: impl IntoIterator<Item: AsRef<str>>) -> Self {
        Self::categories_with_gaps(values.into_iter().map(Some))
    }

    /// Texts, of which `None` is a gap.
    pub fn categories_with_gaps(values: impl IntoIterator<Item = Option<impl AsRef<str>>>) -> Self {
        Levels::of_texts(values).into()
    }

    /// Times, in microseconds since the start of 1970, in no time zone. `None` is a gap.
    ///
    /// # Errors
    /// If one is outside the years -9999 to 9999.
    pub fn times(microseconds: impl IntoIterator<Item: Into<Option<i64>>>) -> Result<Self> {
        let times: Vec<Option<i64>> = microseconds.into_iter().map(Into::into).collect();
        match times.iter().position(|time| time.is_some_and(|time| Timestamp::from_microsecond(time).is_err())) {
            Some(row) => Err(error!(InvalidData, "the time is past the year ±9999; give microseconds").in_row(row)),
            None => Ok(Self(Values::Times(Arc::new(times)))),
        }
    }

    pub(super) fn of_gaps(kind: ColumnKind, rows: usize) -> Self {
        match kind {
            ColumnKind::Numbers => Self::numbers(vec![f64::NAN; rows]),
            ColumnKind::Categories => Self::categories_with_gaps(vec![None::<&str>; rows]),
            ColumnKind::Times => Self(Values::Times(Arc::new(vec![None; rows]))),
        }
    }

    /// What it holds.
    pub fn kind(&self) -> ColumnKind {
        match self.0 {
            Values::Numbers(_) => ColumnKind::Numbers,
            Values::Categories(_) => ColumnKind::Categories,
            Values::Times(_) => ColumnKind::Times,
        }
    }

    /// The number of rows without a value.
    pub fn n_gaps(&self) -> usize {
        (0..self.n_rows()).filter(|&row| self.is_gap(row)).count()
    }

    /// The values, with NaN for a gap, if they are numbers.
    pub fn as_numbers(&self) -> Option<&[f64]> {
        if let Values::Numbers(values) = &self.0 { Some(values) } else { None }
    }

    /// The values, as [`times`](Self::times) takes them, if they are times.
    pub fn as_times(&self) -> Option<&[Option<i64>]> {
        if let Values::Times(values) = &self.0 { Some(values) } else { None }
    }

    /// One value of any kind as text, or `None` for a gap or past the last row. Times follow ISO 8601.
    pub fn text(&self, row: usize) -> Option<Cow<'_, str>> {
        match &self.0 {
            Values::Numbers(values) => values.get(row).filter(|value| !value.is_nan()).map(|&v| number_text(v).into()),
            Values::Categories(levels) => levels.text(row).map(Cow::Borrowed),
            Values::Times(values) => values.get(row)?.map(|time| time_text(time).into()),
        }
    }

    /// Each value as [`text`](Self::text) gives it.
    pub fn texts(&self) -> impl ExactSizeIterator<Item = Option<Cow<'_, str>>> + Clone {
        (0..self.n_rows()).map(|row| self.text(row))
    }

    pub(crate) fn is_gap(&self, row: usize) -> bool {
        match &self.0 {
            Values::Numbers(values) => values[row].is_nan(),
            Values::Categories(levels) => levels.text(row).is_none(),
            Values::Times(values) => values[row].is_none(),
        }
    }

    /// The values as categories, which keep the order of numbers and times.
    pub(crate) fn to_levels(&self) -> Result<Levels> {
        let keys: Vec<Option<i64>> = match &self.0 {
            Values::Categories(levels) => return Ok(levels.clone()),
            Values::Times(values) => values.to_vec(),
            Values::Numbers(values) => {
                if let Some(row) = values.iter().position(|value| value.abs() >= FIRST_INEXACT) {
                    let problem = format!("{:e} is too long for a number to keep every digit", values[row]);
                    return Err(error!(InvalidData, "{problem}; give the column as categories").in_row(row));
                }
                values.iter().map(|&value| (!value.is_nan()).then(|| ordered_bits(value))).collect()
            }
        };
        Ok(Levels::of_keys(&keys, |row| self.text(row).unwrap_or_default().into_owned()))
    }

    pub(super) fn digest(&self) -> u64 {
        let word = |row: usize| match &self.0 {
            _ if self.is_gap(row) => u64::MAX,
            Values::Numbers(values) => values[row].to_bits(),
            Values::Categories(levels) => levels.text(row).map_or(0, digest_of),
            Values::Times(values) => values[row].map_or(0, i64::cast_unsigned),
        };
        (0..self.n_rows()).map(word).fold(digest_of(self.kind()), mix)
    }
}

/// The date and time of day of a value in a column of times.
pub(crate) fn civil_time(microseconds: i64) -> DateTime {
    Offset::UTC.to_datetime(Timestamp::from_microsecond(microseconds).expect("a column's times are in range"))
}

pub(super) fn time_text(microseconds: i64) -> String {
    let time = civil_time(microseconds);
    if time.time() == Time::midnight() { time.date().to_string() } else { time.to_string() }
}

impl From<Levels> for Column {
    fn from(levels: Levels) -> Self {
        Self(Values::Categories(levels))
    }
}

impl Rows for Column {
    fn n_rows(&self) -> usize {
        match &self.0 {
            Values::Numbers(values) => values.len(),
            Values::Categories(levels) => levels.codes.len(),
            Values::Times(values) => values.len(),
        }
    }

    fn select_rows(&self, rows: &[usize], spare: Option<Self>) -> Self {
        let spare = spare.map(|spare| spare.0);
        Self(match &self.0 {
            Values::Numbers(values) => {
                let spare = if let Some(Values::Numbers(spare)) = spare { Arc::into_inner(spare) } else { None };
                Values::Numbers(Arc::new(values.select_rows(rows, spare)))
            }
            Values::Categories(Levels { texts, codes }) => {
                let spare = if let Some(Values::Categories(old)) = spare { Arc::into_inner(old.codes) } else { None };
                Values::Categories(Levels { texts: texts.clone(), codes: Arc::new(codes.select_rows(rows, spare)) })
            }
            Values::Times(values) => Values::Times(Arc::new(values.select_rows(rows, None))),
        })
    }
}

/// Gaps are equal to each other.
impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        self.kind() == other.kind() && self.texts().eq(other.texts())
    }
}

impl fmt::Debug for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", self.kind())?;
        f.debug_list().entries(self.texts().map(|text| text.unwrap_or_default())).finish()
    }
}
