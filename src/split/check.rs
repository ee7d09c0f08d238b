//! The rules that every split obeys, whoever made it.

use std::ops::Range;

use super::overlap::overlapping;
use super::{Split, Splits};
use crate::data::{BareRows, Dataset, code_count};
use crate::error::{Result, ensure, error};

impl Splits {
    /// Checks these splits against the data, as the fold loop does before any fit.
    ///
    /// # Errors
    /// If there are no splits; if a row is out of range or a side is empty; or if a row, a copy of
    /// it or its group is on both sides, or a training row is not earlier than every test row,
    /// unless the splits declare themselves exempt from that rule; or if a training row's
    /// [label](Dataset::with_label_ends) overlaps a test row's.
    pub fn check<X, Y>(&self, data: &Dataset<X, Y>) -> Result<()> {
        self.check_against(&data.bare())
    }

    fn check_against(&self, data: &BareRows) -> Result<()> {
        ensure!(
            self.n_rows() == data.len(),
            InvalidSplit,
            "the splits are of {} rows but the data has {}; split the data that you evaluate",
            self.n_rows(),
            data.len()
        );
        ensure!(!self.is_empty(), InvalidSplit, "the splitter gave no splits; at least one is needed");
        let groups = data.groups().filter(|_| !self.exemptions().groups);
        let times = data.times().filter(|_| !self.exemptions().time);
        let mut rules = Rules {
            n_rows: data.len(),
            number: &|row| data.number_of(row),
            copies: data.copies().map(Together::new),
            groups: groups.map(Together::new),
            times,
            times_ascend: times.is_some_and(<[i64]>::is_sorted),
            labels: data.times().zip(data.label_ends()),
        };
        rules.check_all(self)
    }

    /// Whether these checked splits only ever test later rows. Without times, row order is time.
    pub(crate) fn go_forward<X, Y>(&self, data: &Dataset<X, Y>) -> bool {
        let is_forward = |split: Split<'_>| split.train_runs().all(|run| run.is_empty() || run.end <= split.test()[0]);
        if data.times().is_some() { !self.exemptions().time } else { self.iter().all(is_forward) }
    }

    /// The rules that need no data: rows in range, and sides that are filled and apart.
    #[cfg(feature = "serde")]
    pub(super) fn check_without_data(&self) -> Result<()> {
        let n_rows = self.n_rows();
        Rules { n_rows, number: &|row| row, copies: None, groups: None, times: None, times_ascend: false, labels: None }
            .check_all(self)
    }
}

struct Rules<'a> {
    n_rows: usize,
    number: &'a dyn Fn(usize) -> usize,
    copies: Option<Together<'a>>,
    groups: Option<Together<'a>>,
    times: Option<&'a [i64]>,
    times_ascend: bool,
    /// Where each label starts and ends.
    labels: Option<(&'a [i64], &'a [i64])>,
}

impl Rules<'_> {
    fn check_all(&mut self, splits: &Splits) -> Result<()> {
        let has_roles = self.copies.is_some() || self.groups.is_some() || self.times.is_some() || self.labels.is_some();
        // Leave-one-out has as many splits as rows, so the common case stays clear of the full check.
        let n_rows = self.n_rows;
        let is_plainly_right = |split: Split<'_>| {
            let test = split.test();
            split.is_complement()
                && test.len() < n_rows
                && test.last().is_some_and(|&last| last < n_rows)
                && test.is_sorted_by(|row, next| row < next)
        };
        let mut each = splits.iter().enumerate().filter(|&(_, split)| has_roles || !is_plainly_right(split));
        each.try_for_each(|(index, split)| self.check(split).map_err(|error| error.at(splits.place(index))))
    }

    fn check(&mut self, split: Split<'_>) -> Result<()> {
        self.check_rows(split)?;
        let number = self.number;
        if let Some((row, _)) = self.copies.as_mut().and_then(|copies| copies.straddling(split)) {
            return Err(error!(Leak, "copies of row {} are on both sides; keep them together", number(row)));
        }
        if let Some((train, test)) = self.groups.as_mut().and_then(|groups| groups.straddling(split)) {
            return Err(error!(
                Leak,
                "training row {} and test row {} are in one group; keep each group on one side, or say \
                 `.across_groups()` if the model will be used on the same groups",
                number(train),
                number(test)
            ));
        }
        if let Some(times) = self.times
            && let Some(test) = split.test().iter().copied().min_by_key(|&row| times[row])
            && let Some(train) = self.first_not_before(split, times, times[test])
        {
            return Err(error!(
                Leak,
                "training row {} (time {}) is not earlier than test row {} (time {}); use `TimeSeriesSplit` or \
                 `HoldOut::latest`, or say `.ignoring_time()` if time does not matter to your question",
                number(train),
                times[train],
                number(test),
                times[test]
            ));
        }
        if let Some((times, ends)) = self.labels
            && let Some((train, test)) = overlapping(split, times, ends)
        {
            let label = |row: usize| format!("row {} (time {} to {})", number(row), times[row], ends[row]);
            return Err(error!(
                Leak,
                "the labels of training {} and test {} overlap; use `TimeSeriesSplit`, `HoldOut::latest` or \
                 `PurgedKFold`, which purge such rows",
                label(train),
                label(test)
            ));
        }
        Ok(())
    }

    /// A training row whose time is this one or later. In ascending times, a stretch's last row speaks for it.
    fn first_not_before(&self, split: Split<'_>, times: &[i64], time: i64) -> Option<usize> {
        let may_hold = |run: &Range<usize>| !run.is_empty() && (!self.times_ascend || times[run.end - 1] >= time);
        split.train_runs().filter(may_hold).flatten().find(|&row| times[row] >= time)
    }

    fn check_rows(&self, split: Split<'_>) -> Result<()> {
        let (test, n_rows) = (split.test(), self.n_rows);
        let in_range = |row: usize| {
            ensure!(row < n_rows, InvalidSplit, "row {row} is out of range; the data has {n_rows} rows");
            Ok(())
        };
        let Some(&last) = test.last() else {
            return Err(error!(InvalidSplit, "the test side is empty; give it at least one row"));
        };
        in_range(last)?;
        if let Some(pair) = test.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(error!(
                InvalidSplit,
                "row {} is tested twice; list each test row once",
                (self.number)(pair[0])
            ));
        }
        ensure!(split.train_len() > 0, InvalidSplit, "the training side is empty; give it at least one row");
        if split.is_complement() {
            return Ok(());
        }
        let mut later = test.iter().peekable();
        for run in split.train_runs() {
            in_range(run.end - 1)?;
            while later.next_if(|&&row| row < run.start).is_some() {}
            if let Some(&row) = later.next_if(|row| run.contains(row)) {
                return Err(error!(Leak, "row {} is on both sides; train on it or test it", (self.number)(row)));
            }
        }
        Ok(())
    }
}

/// Rows that must stay on one side: groups, or the copies of a row.
struct Together<'a> {
    of_row: &'a [usize],
    sizes: Vec<usize>,
    /// Whether the current split tests each code; all false between splits.
    is_tested: Vec<bool>,
    /// The codes that it tests.
    tested: Vec<usize>,
}

impl<'a> Together<'a> {
    fn new(of_row: &'a [usize]) -> Self {
        let mut sizes = vec![0; code_count(of_row)];
        of_row.iter().for_each(|&code| sizes[code] += 1);
        Self { of_row, is_tested: vec![false; sizes.len()], tested: Vec::new(), sizes }
    }

    /// A training row and a test row with one code. If codes are tested whole, it takes O(test rows).
    fn straddling(&mut self, split: Split<'_>) -> Option<(usize, usize)> {
        let Self { of_row, sizes, is_tested, tested } = self;
        for code in split.test().iter().map(|&row| of_row[row]) {
            if !std::mem::replace(&mut is_tested[code], true) {
                tested.push(code);
            }
        }
        let whole = tested.iter().map(|&code| sizes[code]).sum::<usize>() == split.test().len();
        let train = if whole { None } else { split.train().find(|&row| is_tested[of_row[row]]) };
        tested.drain(..).for_each(|code| is_tested[code] = false);
        let train = train?;
        split.test().iter().find(|&&row| of_row[row] == of_row[train]).map(|&test| (train, test))
    }
}
