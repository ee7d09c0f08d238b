//! Forward folds: train on the past, test on what comes next.

use std::ops::Range;

use super::{Span, Timeline};
use crate::data::Dataset;
use crate::error::{Result, ensure};
use crate::split::layout::Layout;
use crate::split::splits::fold_place;
use crate::split::{Splits, Splitter};
use crate::text::counted;

/// Tests consecutive stretches at the end of the data, training each time on what came before.
///
/// Rows need not be sorted, and those with one timestamp stay together. Without times, row order is
/// time. Groups that follow one another in time stay whole; those that overlap are refused, unless
/// you say [`across_groups`](Self::across_groups).
///
/// ```
/// # use foldwise::prelude::*;
/// let data = Dataset::new(vec!['a'; 10], 0..10)?;
/// let splits = TimeSeriesSplit::new(2).horizon(2).gap(1).window(3).split(&data)?;
/// let sides: Vec<(Vec<_>, _)> = splits.iter().map(|split| (split.train().collect(), split.test())).collect();
/// assert_eq!(sides, [(vec![2, 3, 4], &[6, 7][..]), (vec![4, 5, 6], &[8, 9][..])]);
/// # Ok::<(), foldwise::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[doc(alias = "WalkForward", alias = "RollingOrigin")]
pub struct TimeSeriesSplit {
    folds: usize,
    window: Option<Span>,
    gap: Span,
    horizon: Option<Span>,
    across_groups: bool,
}

impl TimeSeriesSplit {
    /// This many folds, each testing about one part in `folds + 1` of the rows, and training on all earlier ones.
    pub fn new(folds: usize) -> Self {
        Self { folds, window: None, gap: Span::Rows(0), horizon: None, across_groups: false }
    }

    /// Slides the training side: it holds at most this much, just before the gap.
    #[must_use]
    #[doc(alias = "max_train_size")]
    pub fn window(mut self, window: impl Into<Span>) -> Self {
        self.window = Some(window.into());
        self
    }

    /// Leaves out at least this much just before the first test row.
    #[must_use]
    pub fn gap(mut self, gap: impl Into<Span>) -> Self {
        self.gap = gap.into();
        self
    }

    /// Tests this much in each fold, counting back from the latest row. Rows are rounded up to whole timestamps.
    #[must_use]
    #[doc(alias = "test_size")]
    pub fn horizon(mut self, horizon: impl Into<Span>) -> Self {
        self.horizon = Some(horizon.into());
        self
    }

    /// Allows a group on both sides, which asks how well the model does on the same groups later.
    #[must_use]
    pub fn across_groups(mut self) -> Self {
        self.across_groups = true;
        self
    }

    pub(in crate::split) fn split_timeline(&self, timeline: &Timeline<'_>) -> Result<Splits> {
        let (folds, layout) = (self.folds, timeline.layout());
        ensure!(folds > 0, InvalidSetting, "0 folds give no splits; ask for at least 1");
        ensure!(
            folds < timeline.blocks(),
            InvalidSetting,
            "{timeline} cannot make {}; that takes {}, so use fewer folds or more data",
            counted(folds, "forward fold"),
            folds as u128 + 1
        );
        self.gap.ensure_separates("gap", timeline)?;
        self.window.map_or(Ok(()), |window| window.ensure_valid("window", 1, layout))?;
        self.horizon.map_or(Ok(()), |horizon| horizon.ensure_valid("horizon", 1, layout))?;

        let bounds = self.test_bounds(timeline);
        let sides = |(fold, test): (usize, &[usize])| {
            self.sides(timeline, test[0]..test[1]).map_err(|error| error.at(fold_place(fold, folds)))
        };
        let sides = bounds.windows(2).enumerate().map(sides).collect::<Result<Vec<_>>>()?;
        let mut splits = timeline.no_splits(sides.iter().map(|(train, _)| train.len()).sum(), false)?;
        sides.into_iter().for_each(|(train, test)| timeline.push(&mut splits, &[train], test));
        Ok(splits)
    }

    /// Where each test side starts, and then the end.
    fn test_bounds(&self, timeline: &Timeline<'_>) -> Vec<usize> {
        let (folds, end) = (self.folds, timeline.len());
        let remaining = (1..folds + 1).rev();
        let mut bounds = match self.horizon {
            None => timeline.cuts_near(remaining.map(|remaining| end - remaining * (end / (folds + 1)))),
            Some(Span::Time(length)) => {
                let start = |remaining| timeline.time(end - 1) + 1 - remaining as i128 * i128::from(length);
                remaining.map(|remaining| timeline.cut_before(timeline.place_of(start(remaining)))).collect()
            }
            Some(rows) => {
                let back = std::iter::successors(Some(end), |&bound| Some(timeline.cut_back(bound, rows)));
                let mut bounds: Vec<usize> = back.skip(1).take(folds).collect();
                bounds.reverse();
                bounds
            }
        };
        bounds.push(end);
        bounds
    }

    fn sides(&self, timeline: &Timeline<'_>, test: Range<usize>) -> Result<(Range<usize>, Range<usize>)> {
        if let Some(horizon) = self.horizon {
            ensure!(
                test.start > 0,
                InvalidSetting,
                "{} folds with a horizon of {horizon} take all {} rows and leave none to train on; shorten the \
                 horizon or use fewer folds",
                self.folds,
                timeline.len()
            );
            ensure!(!test.is_empty(), InvalidSetting, "no row falls in its horizon of {horizon}; lengthen the horizon");
        }
        let end = training_end(timeline, test.start, self.gap)?;
        let Some(window) = self.window else {
            return Ok((0..end, test));
        };
        let start = timeline.cut_after(match (window, self.gap) {
            (Span::Rows(rows) | Span::Bare(rows), _) => end.saturating_sub(rows),
            (Span::Time(length), Span::Rows(_) | Span::Bare(_)) => {
                timeline.place_of(timeline.time(end) - i128::from(length))
            }
            (Span::Time(length), Span::Time(gap)) => {
                timeline.place_of(timeline.time(test.start) - i128::from(gap) - i128::from(length))
            }
        });
        ensure!(
            start < end,
            InvalidSetting,
            "a window of {window} holds no whole timestamp or group to train on; lengthen the window"
        );
        Ok((start..end, test))
    }
}

/// Where training stops, for a test side that starts at this place.
pub(super) fn training_end(timeline: &Timeline<'_>, test_start: usize, gap: Span) -> Result<usize> {
    let end = timeline.cut_back(test_start, gap);
    ensure!(
        end > 0,
        InvalidSetting,
        "a gap of {gap} leaves none of the {test_start} earlier rows to train on; shorten the gap or test fewer rows"
    );
    Ok(end)
}

impl<X, Y> Splitter<X, Y> for TimeSeriesSplit {
    fn split(&self, data: &Dataset<X, Y>) -> Result<Splits> {
        self.split_timeline(&Timeline::new(Layout::of(data)?, self.across_groups)?)
    }
}
