//! How many rows a hold-out tests.

use crate::error::{Result, ensure};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum TestSize {
    Fraction(f64),
    Rows(usize),
}

impl TestSize {
    /// The number of test rows, which leaves at least one on each side.
    pub(super) fn of(self, n_rows: usize) -> Result<usize> {
        let tested = match self {
            Self::Rows(rows) => rows,
            Self::Fraction(fraction) => {
                ensure!(
                    fraction > 0.0 && fraction < 1.0,
                    InvalidSetting,
                    "the test fraction is {fraction:?}; it must lie between 0 and 1. For a count, use `HoldOut::rows`"
                );
                // 0.07 × 100 is a little over 7 in floating point, but 7 / 100 is the very float that 0.07 is.
                let below = (fraction * n_rows as f64) as usize;
                below + usize::from((below as f64 / n_rows as f64) < fraction)
            }
        };
        ensure!(tested > 0, InvalidSetting, "a hold-out of 0 rows tests nothing; hold out at least 1");
        ensure!(
            tested < n_rows,
            InvalidSetting,
            "holding out {tested} of {n_rows} rows leaves none to train on; hold out fewer"
        );
        Ok(tested)
    }
}
