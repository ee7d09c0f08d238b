//! What a splitter needs to know of a data set, whatever its features and target.

use super::Splits;
use crate::data::Dataset;
use crate::error::{Result, ensure};

#[derive(Clone, Copy)]
pub(super) struct Layout<'a> {
    /// It fits a `u32`, and so does the number of any row, group, class or fold.
    pub(super) n_rows: usize,
    pub(super) groups: Option<&'a [usize]>,
    pub(super) copies: Option<&'a [usize]>,
    pub(super) times: Option<&'a [i64]>,
    pub(super) label_ends: Option<&'a [i64]>,
}

impl<'a> Layout<'a> {
    pub(super) fn of<X, Y>(data: &'a Dataset<X, Y>) -> Result<Self> {
        let (n_rows, most) = (data.len(), u32::MAX as usize);
        ensure!(n_rows <= most, TooLarge, "{n_rows} rows are past the limit of {most} for splitting; take a sample");
        Ok(Self {
            n_rows,
            groups: data.groups(),
            copies: data.copies(),
            times: data.times(),
            label_ends: data.label_ends(),
        })
    }

    /// No splits yet, but for what their summary will say of groups.
    pub(super) fn no_splits(&self) -> Splits {
        Splits::new(self.n_rows).knowing_groups(self.groups)
    }

    /// Where a splitter that pays no heed to time starts. Data with times is refused, unless the user said so.
    pub(super) fn timeless_splits(&self, splitter: &str, ignores_time: bool) -> Result<Splits> {
        ensure!(
            self.label_ends.is_none(),
            Leak,
            "the data has label ends, and `{splitter}` cannot purge the labels that overlap; use `TimeSeriesSplit`, \
             `HoldOut::latest`, `PurgedKFold` or `CombinatorialPurgedKFold`"
        );
        if ignores_time {
            return Ok(self.no_splits().ignoring_time());
        }
        let remedy = match self.groups {
            None => "or say `.ignoring_time()` if time does not matter to your question",
            Some(_) => {
                "with `.across_groups()` to test the same groups later, or say `.ignoring_time()` to test new groups"
            }
        };
        ensure!(
            self.times.is_none(),
            Leak,
            "the data has times, and `{splitter}` would train on the future; use `TimeSeriesSplit`, \
             `HoldOut::latest` or `PurgedKFold`, {remedy}"
        );
        Ok(self.no_splits())
    }
}
