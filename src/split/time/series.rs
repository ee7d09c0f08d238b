//! Forward folds: train on the past, test on what comes next.

use std::ops::Range;

use super::{Span, Timeline};
use crate::data::Dataset;
use crate::error::{Error, Result, ensure};
use crate::limits::ensure_fits;
use crate::split::layout::Layout;
use crate::split::splits::fold_place;
use crate::split::{Splits, Splitter};
use crate::text::counted;

/// Tests consecutive stretches at the end of the data, training each time on what came before.
///
/// Rows need not be sorted, and those with one timestamp stay together. Without times, row order is
/// time. Groups that follow one another in time stay whole; those that overlap are refused, unless
/// you say [`across_groups`](Self::across_groups). Training rows whose
/// [labels last](Dataset::with_label_ends) until the test side starts are purged.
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
    step: Option<Span>,
    across_groups: bool,
}

impl TimeSeriesSplit {
    /// This many folds, each testing about one part in `folds + 1` of the rows, and training on all earlier ones.
    pub fn new(folds: usize) -> Self {
        Self { folds, window: None, gap: Span::Rows(0), horizon: None, step: None, across_groups: false }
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

    /// Moves the origin this far from one fold to the next, in place of a whole [`horizon`](Self::horizon).
    /// A shorter step makes the test sides overlap. The last one still ends at the last row.
    ///
    /// ```
    /// # use foldwise::prelude::*;
    /// let splits = TimeSeriesSplit::new(3).horizon(2).step(1).split(&Dataset::new(vec![(); 8], 0..8)?)?;
    /// assert_eq!(splits.iter().map(|split| split.test()).collect::<Vec<_>>(), [[4, 5], [5, 6], [6, 7]]);
    /// # Ok::<(), foldwise::Error>(())
    /// ```
    #[must_use]
    #[doc(alias = "step_length", alias = "step_size")]
    pub fn step(mut self, step: impl Into<Span>) -> Self {
        self.step = Some(step.into());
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

        let tests = self.test_sides(timeline)?;
        let in_fold = |fold: usize| move |error: Error| error.at(fold_place(fold, folds));
        let train = |(fold, test): (usize, &Range<usize>)| self.training_side(timeline, test).map_err(in_fold(fold));
        let trains = tests.iter().enumerate().map(train).collect::<Result<Vec<_>>>()?;
        ensure_fits::<usize>(&[tests.iter().map(Range::len).sum()], "the splits", "use fewer folds")?;
        let mut splits = timeline.no_splits(trains.iter().map(Range::len).sum(), false)?;
        for (fold, (train, test)) in trains.into_iter().zip(tests).enumerate() {
            timeline.push(&mut splits, &timeline.purged(train, test.start).map_err(in_fold(fold))?, &[test]);
        }
        Ok(splits)
    }

    /// The places that each fold tests.
    fn test_sides(&self, timeline: &Timeline<'_>) -> Result<Vec<Range<usize>>> {
        let (folds, n_rows) = (self.folds, timeline.len());
        let Some(horizon) = self.horizon else {
            ensure!(self.step.is_none(), InvalidSetting, "a step needs a horizon; say how much each fold tests");
            let starts = (1..folds + 1).rev().map(|remaining| n_rows - remaining * (n_rows / (folds + 1)));
            let bounds = [timeline.cuts_near(starts), vec![n_rows]].concat();
            return Ok(bounds.windows(2).map(|bounds| bounds[0]..bounds[1]).collect());
        };
        if let Some(step) = self.step {
            step.ensure_valid("step", 1, timeline.layout())?;
            step.ensure_separates("step", timeline)?;
            horizon.ensure_separates("horizon", timeline)?;
        }
        // A bound is a cut, and the time that it stands for, which may lie between rows.
        let back = |(place, time): (usize, i128), span: Span| match span {
            Span::Time(length) => {
                let time = time - i128::from(length);
                (timeline.cut_before(timeline.place_of(time)), time)
            }
            rows => {
                let place = timeline.cut_back(place, rows);
                (place, timeline.time(place.saturating_sub(1)) + 1)
            }
        };
        let step = self.step.unwrap_or(horizon);
        let ends = std::iter::successors(Some((n_rows, timeline.time(n_rows - 1) + 1)), |&end| Some(back(end, step)));
        let mut tests: Vec<_> = ends.take(folds).map(|end| back(end, horizon).0..end.0).collect();
        tests.reverse();
        ensure!(
            !tests.windows(2).any(|pair| pair[0] == pair[1] && pair[0].start > 0 && !pair[0].is_empty()),
            InvalidSetting,
            "a step of {step} passes no row, so two folds would be the same; lengthen it, or count rows"
        );
        Ok(tests)
    }

    fn training_side(&self, timeline: &Timeline<'_>, test: &Range<usize>) -> Result<Range<usize>> {
        if let Some(horizon) = self.horizon {
            ensure!(
                test.start > 0,
                InvalidSetting,
                "{} folds with a horizon of {horizon}{} take all {} rows and leave none to train on; shorten the \
                 horizon or use fewer folds",
                self.folds,
                self.step.map(|step| format!(" and a step of {step}")).unwrap_or_default(),
                timeline.len()
            );
            ensure!(!test.is_empty(), InvalidSetting, "no row falls in its horizon of {horizon}; lengthen the horizon");
        }
        let end = training_end(timeline, test.start, self.gap)?;
        let Some(window) = self.window else {
            return Ok(0..end);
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
        Ok(start..end)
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
