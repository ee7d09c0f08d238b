//! K-fold over time, for labels that span an interval.

use std::ops::Range;
use std::sync::Arc;

use super::timeline::extend;
use super::{Span, Timeline};
use crate::data::{Dataset, listed};
use crate::error::{Result, ensure, error};
use crate::limits::ensure_fits;
use crate::split::combinations::{MOST_SPLITS, combinations, count_combinations, in_words};
use crate::split::layout::Layout;
use crate::split::splits::fold_place;
use crate::split::units::ensure_folds;
use crate::split::{Splits, Splitter};

/// Tests consecutive stretches of time, and trains on both sides of each, less the rows whose
/// labels overlap a test label.
///
/// A label such as the next five days' return covers the time from its row to its end, both
/// included. Rows whose labels share a moment with a test row's are purged, and an
/// [`embargo`](Self::embargo) drops more after them. It trains on later rows by design, and its
/// splits declare that. Times and groups are otherwise treated as in
/// [`TimeSeriesSplit`](crate::split::TimeSeriesSplit). The scheme is López de Prado's.
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 12], 0..12)?.with_times(0..12)?;
/// let splits = PurgedKFold::new(3, Span::Time(2)).embargo(1).split(&data)?;
/// let middle = splits.get(1).unwrap();
/// assert_eq!(middle.test(), [4, 5, 6, 7]);
/// assert_eq!(middle.train().collect::<Vec<_>>(), [0, 1, 11]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PurgedKFold {
    folds: usize,
    labels: Labels,
    embargo: Span,
    across_groups: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
enum Labels {
    Lasting(Span),
    /// By row number.
    Ending(Arc<[i64]>),
}

/// Gives the caller's number of the row at a position.
type Numbering<'a> = &'a dyn Fn(usize) -> usize;

/// One fold's stretch of time.
struct Block {
    places: Range<usize>,
    /// Every label before this place ends before the block starts.
    settled: usize,
    /// Where training may resume after it.
    resumption: usize,
}

impl PurgedKFold {
    /// This many folds, for labels that each end this long after their row, or at the data's
    /// [label ends](Dataset::with_label_ends) if those are later. With those, a span of 0 will do.
    pub fn new(folds: usize, label_span: impl Into<Span>) -> Self {
        Self { folds, labels: Labels::Lasting(label_span.into()), embargo: Span::Rows(0), across_groups: false }
    }

    /// This many folds, for labels that end at these times: one for each row of the data set that
    /// you built. They follow the rows into any part of it, such as an inner search's.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let data = Dataset::new(vec!['a'; 4], 0..4)?.with_times([10, 20, 30, 40])?;
    /// let splits = PurgedKFold::with_label_ends(2, [35, 25, 30, 45]).split(&data)?;
    /// assert_eq!(splits.get(1).unwrap().train().collect::<Vec<_>>(), [1]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    pub fn with_label_ends(folds: usize, ends: impl IntoIterator<Item = i64>) -> Self {
        // An endless list is refused as an empty one is.
        Self { labels: Labels::Ending(listed(ends.into_iter()).unwrap_or_default().into()), ..Self::new(folds, 0) }
    }

    /// Also leaves out this much after the last test label ends, since features there still echo the test rows.
    #[must_use]
    pub fn embargo(mut self, embargo: impl Into<Span>) -> Self {
        self.embargo = embargo.into();
        self
    }

    /// Allows a group on both sides, which asks how well the model does on the same groups at other times.
    #[must_use]
    pub fn across_groups(mut self) -> Self {
        self.across_groups = true;
        self
    }

    pub(super) fn split_layout(&self, layout: Layout<'_>, tested: usize, number: Numbering<'_>) -> Result<Splits> {
        self.split_timeline(&Timeline::new(layout, self.across_groups)?, tested, number)
    }

    /// Tests every choice of so many folds at a time.
    pub(in crate::split) fn split_timeline(
        &self,
        timeline: &Timeline<'_>,
        tested: usize,
        number: Numbering<'_>,
    ) -> Result<Splits> {
        let (folds, n_rows) = (self.folds, timeline.len());
        self.embargo.ensure_separates("embargo", timeline)?;
        ensure_folds(folds, timeline.blocks(), timeline)?;
        let count = count_splits(folds, tested, n_rows)?;
        let reach = self.reach(timeline, number)?;
        let mut splits = timeline
            .no_splits((count - count_combinations(folds - 1, tested - 1) as usize).saturating_mul(n_rows), true)?;

        let blocks = self.blocks(timeline, &reach);
        for (index, chosen) in combinations(folds, tested).enumerate() {
            let (mut train, mut test, mut from) = (Vec::new(), Vec::new(), 0);
            for block in chosen.iter().map(|&block| &blocks[block]) {
                let is_clear = |&place: &usize| reach[place] < timeline.time(block.places.start);
                extend(&mut train, from..block.settled);
                let unsettled = from.max(block.settled)..block.places.start;
                unsettled.filter(is_clear).for_each(|place| extend(&mut train, place..place + 1));
                test.push(block.places.clone());
                from = from.max(block.resumption);
            }
            extend(&mut train, from..n_rows);
            if train.is_empty() {
                let error = error!(
                    InvalidSetting,
                    "purging and an embargo of {} leave none of the {} other rows to train on; use more folds, or \
                     shorter labels or embargo",
                    self.embargo,
                    n_rows - test.iter().map(Range::len).sum::<usize>()
                );
                return Err(error.at(fold_place(index, count)));
            }
            timeline.push(&mut splits, &train, &test);
        }
        Ok(splits)
    }

    fn blocks(&self, timeline: &Timeline<'_>, reach: &[i128]) -> Vec<Block> {
        let (folds, n_rows) = (self.folds, timeline.len());
        let ends = timeline.cuts_near((1..folds).map(|fold| fold * (n_rows / folds) + fold.min(n_rows % folds)));
        let (mut start, mut settled) = (0, 0);
        let block = |end: usize| {
            settled += (settled..start).take_while(|&place| reach[place] < timeline.time(start)).count();
            let last_reach = reach[start..end].iter().copied().fold(i128::MIN, i128::max);
            let places = std::mem::replace(&mut start, end)..end;
            Block { places, settled, resumption: self.resumption(timeline, last_reach) }
        };
        ends.into_iter().chain([n_rows]).map(block).collect()
    }

    /// The time at which the label at each place ends.
    fn reach(&self, timeline: &Timeline<'_>, number: Numbering<'_>) -> Result<Vec<i128>> {
        let places = 0..timeline.len();
        match &self.labels {
            Labels::Lasting(span) => {
                span.ensure_separates("label span", timeline)?;
                let end = |place| match *span {
                    Span::Time(length) => timeline.time(place) + i128::from(length),
                    Span::Rows(rows) | Span::Bare(rows) => {
                        // Counted from the last row of the timestamp, since its rows have no order.
                        let last = timeline.place_of(timeline.time(place) + 1) - 1;
                        timeline.time(last.saturating_add(rows).min(timeline.len() - 1))
                    }
                };
                Ok(places.map(|place| end(place).max(timeline.label_end(place))).collect())
            }
            Labels::Ending(ends) => {
                let has_times = timeline.layout().times.is_some();
                ensure!(
                    has_times,
                    InvalidSetting,
                    "labels have ends, but the data has no times; add them with `with_times`"
                );
                let end = |place| {
                    let (row, time, given) = (number(timeline.row(place)), timeline.time(place), ends.len());
                    ensure!(
                        row < given,
                        InvalidData,
                        "row {row} is not among the {given} label ends; give one for each row"
                    );
                    let end = i128::from(ends[row]);
                    ensure!(
                        end >= time,
                        InvalidData,
                        "the label of row {row} ends at {end}, before its time {time}; give times, not lengths"
                    );
                    Ok(end.max(timeline.label_end(place)))
                };
                places.map(end).collect()
            }
        }
    }

    /// Where training resumes, after test labels that end at this time.
    fn resumption(&self, timeline: &Timeline<'_>, last_reach: i128) -> usize {
        timeline.cut_after(match self.embargo {
            Span::Rows(rows) | Span::Bare(rows) => timeline.place_of(last_reach + 1).saturating_add(rows),
            Span::Time(length) => timeline.place_of(last_reach + 1 + i128::from(length)),
        })
    }
}

/// The number of ways to test so many of the blocks, if it is within the limits.
fn count_splits(blocks: usize, tested: usize, n_rows: usize) -> Result<usize> {
    ensure!(
        (1..blocks).contains(&tested),
        InvalidSetting,
        "testing {tested} of {blocks} blocks leaves a side empty; test from 1 to {}",
        blocks - 1
    );
    let count = count_combinations(blocks, tested);
    ensure!(
        tested == 1 || count <= MOST_SPLITS as f64,
        TooLarge,
        "testing {tested} of {blocks} blocks makes {} splits, past the limit of {MOST_SPLITS}; use fewer blocks",
        in_words(count)
    );
    let count = count as usize;
    ensure_fits::<usize>(&[count, tested, n_rows.div_ceil(blocks)], "the splits", "use fewer blocks").map(|()| count)
}

impl<X, Y> Splitter<X, Y> for PurgedKFold {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.split_layout(Layout::of(data)?, 1, &|row| data.number_of(row))
    }
}
