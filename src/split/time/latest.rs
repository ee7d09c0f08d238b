//! A hold-out of the latest rows.

use super::series::training_end;
use super::{Span, Timeline};
use crate::data::Dataset;
use crate::error::Result;
use crate::split::layout::Layout;
use crate::split::units::ensure_two_sides;
use crate::split::{HoldOut, Splits, Splitter};

/// Marks a [`HoldOut`] of the latest rows.
///
/// ```
/// # use foldwise::prelude::*;
/// let splitter: HoldOut<Latest> = HoldOut::latest(0.2).gap(7);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Latest {
    gap: Span,
    across_groups: bool,
}

const LATEST: Latest = Latest { gap: Span::Rows(0), across_groups: false };

impl HoldOut<Latest> {
    /// Tests the latest rows: this fraction of all, rounded up to whole timestamps as long as one
    /// is left to train on. Times and groups are treated as in [`TimeSeriesSplit`](crate::split::TimeSeriesSplit).
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec!['a'; 5], 0..5)?.with_times([2005, 2001, 2005, 2003, 2002])?;
    /// let (train, test) = data.cut(HoldOut::latest(0.2))?;
    /// assert_eq!((train.y(), test.y()), (&[1, 3, 4][..], &[0, 2][..]));
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn latest(fraction: f64) -> Self {
        HoldOut::new(fraction).by(LATEST)
    }

    /// [`latest`](Self::latest), by a count of rows.
    pub fn latest_rows(rows: usize) -> Self {
        HoldOut::rows(rows).by(LATEST)
    }

    /// Leaves out at least this much just before the first test row.
    #[must_use]
    pub fn gap(mut self, gap: impl Into<Span>) -> Self {
        self.by.gap = gap.into();
        self
    }

    /// Allows a group on both sides, which asks how well the model does on the same groups later.
    #[must_use]
    pub fn across_groups(mut self) -> Self {
        self.by.across_groups = true;
        self
    }

    fn split_layout(&self, layout: Layout<'_>) -> Result<Splits> {
        let (n_rows, gap) = (layout.n_rows, self.by.gap);
        let timeline = Timeline::new(layout, self.by.across_groups)?;
        gap.ensure_separates("gap", &timeline)?;
        ensure_two_sides(timeline.blocks(), &timeline)?;
        let start = timeline.cut_before(n_rows - self.size.of(n_rows)?).max(timeline.cut_after(1));
        let train = 0..training_end(&timeline, start, gap)?;
        let mut splits = timeline.no_splits(train.len(), false)?;
        timeline.push(&mut splits, &timeline.purged(train, start)?, std::slice::from_ref(&(start..n_rows)));
        Ok(splits)
    }
}

impl<X, Y> Splitter<X, Y> for HoldOut<Latest> {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.split_layout(Layout::of(data)?)
    }
}
