//! Lengths of time.

use std::fmt;

use crate::error::{Result, ensure};
use crate::split::layout::Layout;
use crate::text::counted;

/// The length of a window, gap, horizon, step or embargo.
///
/// A bare number counts rows. Where timestamps repeat, 20 rows are less than 20 steps of time, so as
/// a gap, a step, a label's span or an embargo it is refused there: name the unit.
///
/// ```
/// # use foldwise::prelude::*;
/// const DAY: i64 = 86_400;
/// let splitter = TimeSeriesSplit::new(5).window(1000).gap(Span::Time(2 * DAY));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Span {
    /// This many rows, in order of time.
    Rows(usize),
    /// This many of the units of [`Dataset::with_times`](crate::Dataset::with_times).
    Time(i64),
    /// A number given without a unit, which counts rows.
    Bare(usize),
}

impl Span {
    /// Refuses a length below `least`, and units of time where there are none. `name` is the setting's.
    pub(super) fn ensure_valid(self, name: &str, least: u8, layout: &Layout<'_>) -> Result<()> {
        let is_long_enough = match self {
            Self::Rows(rows) | Self::Bare(rows) => rows >= least.into(),
            Self::Time(length) => length >= i64::from(least),
        };
        ensure!(is_long_enough, InvalidSetting, "the {name} is {self}; it must be at least {least}");
        ensure!(
            layout.times.is_some() || !matches!(self, Self::Time(_)),
            InvalidSetting,
            "the {name} is {self}, but the data has no times; add them with `with_times`, or count rows"
        );
        Ok(())
    }
}

impl From<usize> for Span {
    fn from(rows: usize) -> Self {
        Self::Bare(rows)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Rows(rows) | Self::Bare(rows) => f.write_str(&counted(rows, "row")),
            Self::Time(1) => f.write_str("1 time unit"),
            Self::Time(length) => write!(f, "{length} time units"),
        }
    }
}
