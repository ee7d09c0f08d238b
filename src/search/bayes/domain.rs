//! The values that one setting may take, each with a position between 0 and 1.

use std::fmt;

use crate::error::{Result, ensure};
use crate::search::candidates::Interval;

/// A position for each setting, in the order that they were first met. It is NaN, or past the end, for a
/// setting that the candidate does not draw.
pub(super) type Point = Vec<f64>;

pub(super) fn position_in(point: &[f64], setting: usize) -> Option<f64> {
    point.get(setting).copied().filter(|position| !position.is_nan())
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Domain {
    Real(Interval),
    Integer(Integers),
    /// How many items there are.
    Choice(usize),
}

/// Both ends are included. Each integer owns the positions of the numbers that round to it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Integers {
    pub(super) low: i128,
    pub(super) high: i128,
    pub(super) logarithmic: bool,
}

impl Integers {
    pub(super) fn indices(count: usize) -> Self {
        Self { low: 0, high: count as i128 - 1, logarithmic: false }
    }

    pub(super) fn at(self, position: f64) -> i128 {
        let last = self.high.abs_diff(self.low);
        let offset = match self.logarithmic {
            true => (position * self.log_offset(last as f64 + 1.0)).exp_m1() * (self.low as f64 - 0.5),
            false => position * (last as f64 + 1.0),
        };
        self.low.saturating_add_unsigned((offset as u128).min(last))
    }

    /// A position on a scale where the first integer is 0 and the last 1, so that two are as unlike as two items.
    pub(super) fn stretched(self, position: f64) -> f64 {
        let (low, high) = (self.position_of(self.low), self.position_of(self.high));
        if low < high { (position - low) / (high - low) } else { position }
    }

    pub(super) fn position_of(self, value: i128) -> f64 {
        let (offset, count) = (value.abs_diff(self.low) as f64 + 0.5, self.high.abs_diff(self.low) as f64 + 1.0);
        if self.logarithmic { self.log_offset(offset) / self.log_offset(count) } else { offset / count }
    }

    fn log_offset(self, offset: f64) -> f64 {
        (offset / (self.low as f64 - 0.5)).ln_1p()
    }
}

impl Domain {
    pub(super) fn check(self) -> Result<()> {
        match self {
            Self::Real(interval) => interval.check(true)?,
            Self::Integer(Integers { low, logarithmic, .. }) => ensure!(
                low > 0 || !logarithmic,
                InvalidSetting,
                "the range starts at {low}, but a log scale needs positive ends; start at 1, or use `integer`"
            ),
            Self::Choice(_) => {}
        }
        Ok(())
    }

    /// `None` for real numbers.
    pub(super) fn integers(self) -> Option<Integers> {
        match self {
            Self::Real(_) => None,
            Self::Integer(integers) => Some(integers),
            Self::Choice(count) => Some(Integers::indices(count)),
        }
    }

    /// The one position that stands for the value there.
    pub(super) fn snap(self, position: f64) -> f64 {
        match self {
            Self::Real(interval) if interval.low == interval.high => 0.5,
            _ => self.integers().map_or(position, |integers| integers.position_of(integers.at(position))),
        }
    }

    /// How many inputs the model has for it: items have no order, so each has its own.
    pub(super) fn width(self) -> usize {
        if let Self::Choice(count) = self { count } else { 1 }
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let log = |logarithmic| if logarithmic { "log_" } else { "" };
        match *self {
            Self::Real(Interval { low, high, logarithmic }) => {
                write!(f, "{}uniform({low:?}, {high:?})", log(logarithmic))
            }
            Self::Integer(Integers { low, high, logarithmic }) => {
                write!(f, "{}integer({low}..={high})", log(logarithmic))
            }
            Self::Choice(count) => write!(f, "a choice of {count}"),
        }
    }
}
