//! Where in its season a time falls.

use crate::error::{Result, ensure, error};
use crate::split::Span;

/// The share of a step by which a row may miss its even place. Calendar months miss theirs by about a
/// tenth, and a missing row shifts a neighbour by a third or more.
const SLACK: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Calendar {
    /// A season of this many units of time.
    Units(i64),
    /// A season of so many rows, a step of time apart, counted from the last training row.
    Rows { season: i64, last: i64, step: f64 },
}

impl Calendar {
    /// `times` are those of one series' training rows, ascending.
    pub(super) fn new(season: Span, times: &[i64], has_times: bool) -> Result<Self> {
        let length = match season {
            Span::Time(length) => length,
            Span::Rows(rows) | Span::Bare(rows) => rows.try_into().unwrap_or(i64::MAX),
        };
        ensure!(length > 0, InvalidSetting, "the season is {season}; it must be at least 1");
        if matches!(season, Span::Time(_)) {
            ensure!(has_times, InvalidSetting, "the season is {season}, but the data has no times; count rows");
            return Ok(Self::Units(length));
        }
        if length == 1 || times.is_empty() {
            return Ok(Self::Units(1));
        }
        let &[first, .., last] = times else {
            return Err(error!(InvalidData, "a series has 1 training row; train on a season of {season}"));
        };
        let step = last.abs_diff(first) as f64 / (times.len() - 1) as f64;
        for (&time, rows) in times.iter().rev().zip(0_u32..) {
            ensure!(
                (last.abs_diff(time) as f64 / step - f64::from(rows)).abs() <= SLACK,
                InvalidData,
                "a season of {season} needs evenly spaced rows, and the {} from time {first} to {last} are not; give the \
                 data times, and the season in their units, as `Span::Time(7)` is a week of days",
                times.len()
            );
        }
        Ok(Self::Rows { season: length, last, step })
    }

    pub(super) fn phase(self, time: i64) -> Result<i64> {
        match self {
            Self::Units(season) => Ok(time.rem_euclid(season)),
            Self::Rows { season, last, step } => {
                let rows = (i128::from(time) - i128::from(last)) as f64 / step;
                ensure!(
                    (rows - rows.round()).abs() <= SLACK,
                    InvalidData,
                    "the time {time} is no whole number of steps of {step} from the last training time, {last}; give \
                     the season as a `Span::Time`"
                );
                Ok((rows.round() as i64).rem_euclid(season))
            }
        }
    }
}
