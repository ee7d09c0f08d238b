//! A list of training and test sides, stored compactly.

use std::ops::Range;
use std::sync::Arc;

use super::known::Known;
use super::strata::{Strata, starts};
use crate::data::{Exemptions, Sides};
use crate::random::mix;

/// The splits that a [`Splitter`](super::Splitter) made: positions in one data set.
///
/// Each side is kept in ascending order. Consecutive splits form a *repeat*, whose held-out rows
/// can be pooled. Printing them gives a table of sizes, groups and classes; see also
/// [`summary`](Self::summary).
///
/// ```
/// # use foldwise::prelude::*;
/// let mut splits = Splits::new(4);
/// splits.push([0, 1], [2]);
/// splits.push_complement([3]);
/// let last = splits.get(1).unwrap();
/// assert_eq!(last.train().collect::<Vec<_>>(), [0, 1, 2]);
/// assert_eq!(last.test(), [3]);
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splits {
    n_rows: usize,
    test_rows: Vec<usize>,
    /// Stretches of consecutive training rows, so that a window over sorted times is one entry.
    train_runs: Vec<Range<usize>>,
    entries: Vec<Entry>,
    /// The index of each repeat's first split.
    pub(super) repeat_starts: Vec<usize>,
    exemptions: Exemptions,
    known: Known,
}

/// Where a split ends in the shared lists; it starts where the one before it ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
struct Entry {
    test_end: usize,
    runs_end: usize,
    is_complement: bool,
}

impl Splits {
    /// No splits yet, of data with this many rows.
    pub fn new(n_rows: usize) -> Self {
        Self {
            n_rows,
            test_rows: Vec::new(),
            train_runs: Vec::new(),
            entries: Vec::new(),
            repeat_starts: vec![0],
            exemptions: Exemptions::default(),
            known: Known::default(),
        }
    }

    /// Adds a split that trains on every row that it does not test.
    pub fn push_complement(&mut self, test: impl IntoIterator<Item = usize>) {
        let start = self.test_rows.len();
        self.test_rows.extend(test);
        self.test_rows[start..].sort_unstable();
        self.end_complements([self.test_rows.len()].into_iter());
    }

    /// Adds a split with both sides listed. Training rows may repeat.
    pub fn push(&mut self, train: impl IntoIterator<Item = usize>, test: impl IntoIterator<Item = usize>) {
        let mut train: Vec<usize> = train.into_iter().collect();
        train.sort_unstable();
        // Saturating, so that an absurd row survives to be refused by `check`.
        let run = |rows: &[usize]| rows[0].min(usize::MAX - 1)..rows[0].saturating_add(rows.len());
        self.push_runs(train.chunk_by(|row, next| next - row == 1).map(run), test);
    }

    /// [`push`](Self::push), with the training rows as ascending stretches, each as long as it can be.
    pub(super) fn push_runs(
        &mut self,
        train: impl Iterator<Item = Range<usize>>,
        test: impl IntoIterator<Item = usize>,
    ) {
        self.push_complement(test);
        let (last, start) = (self.len() - 1, self.train_runs.len());
        self.train_runs.extend(train);
        if self.at(last).train_runs().filter(|run| !run.is_empty()).eq(self.train_runs[start..].iter().cloned()) {
            self.train_runs.truncate(start);
        } else {
            self.entries[last].runs_end = self.train_runs.len();
            self.entries[last].is_complement = false;
        }
    }

    /// Adds a split for each fold below `folds`, which tests its rows and trains on the rest.
    pub(super) fn push_folds(&mut self, fold_of_row: &[u32], folds: usize) {
        // The extra place counts the rows that are never tested.
        let mut sizes = vec![0; folds + 1];
        fold_of_row.iter().for_each(|&fold| sizes[folds.min(fold as usize)] += 1);
        let (start, mut next) = (self.test_rows.len(), starts(sizes[..folds].iter().copied()));
        self.test_rows.resize(start + fold_of_row.len() - sizes[folds], 0);
        let test_rows = &mut self.test_rows[start..];
        for (row, &fold) in fold_of_row.iter().enumerate() {
            if let Some(place) = next.get_mut(fold as usize) {
                test_rows[*place] = row;
                *place += 1;
            }
        }
        self.end_complements(next.into_iter().map(|end| start + end));
    }

    /// Adds a split for each row, which tests it and trains on the rest.
    pub(super) fn push_each_row(&mut self) {
        let start = self.test_rows.len();
        self.test_rows.extend(0..self.n_rows);
        self.end_complements(start + 1..self.test_rows.len() + 1);
    }

    fn end_complements(&mut self, test_ends: impl Iterator<Item = usize>) {
        let runs_end = self.train_runs.len();
        self.entries.extend(test_ends.map(|test_end| Entry { test_end, runs_end, is_complement: true }));
    }

    /// Makes the splits pushed from now on a new repeat. It does nothing while the current one is empty.
    pub fn start_repeat(&mut self) {
        if self.repeat_starts.last() != Some(&self.len()) {
            self.repeat_starts.push(self.len());
        }
    }

    /// Declares that these splits may put one group on both sides.
    #[must_use]
    pub fn across_groups(mut self) -> Self {
        self.exemptions.groups = true;
        self
    }

    /// Declares that these splits may train on rows that are not earlier than the test rows.
    #[must_use]
    pub fn ignoring_time(mut self) -> Self {
        self.exemptions.time = true;
        self
    }

    /// The number of splits.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no splits.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The number of rows in the data that was split.
    pub fn n_rows(&self) -> usize {
        self.n_rows
    }

    /// The seed that a built-in splitter drew these splits with. It is not stored with them.
    pub fn seed(&self) -> Option<u64> {
        self.known.seed
    }

    /// The split at this index.
    pub fn get(&self, index: usize) -> Option<Split<'_>> {
        (index < self.len()).then(|| self.at(index))
    }

    /// Every split, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Split<'_>> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.at(index))
    }

    /// The indices of each repeat's splits.
    pub fn repeats(&self) -> impl Iterator<Item = Range<usize>> + Clone {
        let ends = self.repeat_starts[1..].iter().copied().chain([self.len()]);
        self.repeat_starts.iter().zip(ends).map(|(&start, end)| start..end).filter(|repeat| !repeat.is_empty())
    }

    /// A digest of the rows on each side of each split, the same on every platform and release.
    pub fn fingerprint(&self) -> u64 {
        let runs = self.train_runs.iter().flat_map(|run| [run.start, run.end]);
        let ends = self.entries.iter().flat_map(|entry| [entry.test_end, entry.runs_end]);
        let words = [self.n_rows, self.len()].into_iter().chain(ends).chain(self.test_rows.iter().copied()).chain(runs);
        // Position and word are mixed on their own and summed, so that the steps overlap in time.
        words.enumerate().fold(0, |sum: u64, (index, word)| sum.wrapping_add(mix((index as u64) << 9, word as u64)))
    }

    /// [`get`](Self::get), for an index known to be in range.
    #[inline]
    pub(crate) fn at(&self, index: usize) -> Split<'_> {
        let start = index.checked_sub(1).map_or_else(Entry::default, |before| self.entries[before]);
        let end = self.entries[index];
        Split {
            n_rows: self.n_rows,
            test: &self.test_rows[start.test_end..end.test_end],
            train_runs: (!end.is_complement).then(|| &self.train_runs[start.runs_end..end.runs_end]),
        }
    }

    /// The test rows of these splits, one split after another.
    #[inline]
    pub(crate) fn test_rows(&self, splits: Range<usize>) -> &[usize] {
        &self.test_rows[self.test_span(splits)]
    }

    /// Where these splits' test rows lie among those of all the splits.
    #[inline]
    pub(crate) fn test_span(&self, splits: Range<usize>) -> Range<usize> {
        let offset = |index: usize| index.checked_sub(1).map_or(0, |before| self.entries[before].test_end);
        offset(splits.start)..offset(splits.end)
    }

    pub(crate) fn exemptions(&self) -> Exemptions {
        self.exemptions
    }

    pub(crate) fn exempt_from(self, exemptions: Exemptions) -> Self {
        Self { exemptions, ..self }
    }

    pub(super) fn known(&self) -> &Known {
        &self.known
    }

    pub(super) fn knowing_groups(mut self, groups: Option<&[usize]>) -> Self {
        self.known.groups = groups.map(|groups| groups.iter().map(|&group| group as u32).collect());
        self
    }

    pub(super) fn knowing_strata(mut self, strata: Option<Arc<Strata>>) -> Self {
        self.known.strata = strata;
        self
    }

    pub(super) fn knowing_seed(mut self, seed: Option<u64>) -> Self {
        self.known.seed = seed;
        self
    }

    /// `fold 3 of 10`, for errors.
    pub(crate) fn place(&self, index: usize) -> String {
        fold_place(index, self.len())
    }
}

impl Sides for Splits {
    fn place_of(&self, entry: usize) -> (usize, usize) {
        let split = self.entries.partition_point(|end| end.test_end <= entry);
        (split, entry - self.test_span(split..split).start)
    }

    fn train_of(&self, split: usize) -> Vec<usize> {
        self.at(split).train().collect()
    }

    fn test_of(&self, split: usize) -> &[usize] {
        self.at(split).test()
    }
}

/// [`Splits::place`], for splits that are not all made yet.
pub(super) fn fold_place(index: usize, folds: usize) -> String {
    format!("fold {} of {folds}", index + 1)
}

impl<'a> IntoIterator for &'a Splits {
    type Item = Split<'a>;
    type IntoIter = Box<dyn ExactSizeIterator<Item = Split<'a>> + 'a>;

    fn into_iter(self) -> Self::IntoIter {
        Box::new(self.iter())
    }
}

/// One training side and its test side.
#[derive(Debug, Clone, Copy)]
pub struct Split<'a> {
    n_rows: usize,
    test: &'a [usize],
    train_runs: Option<&'a [Range<usize>]>,
}

impl<'a> Split<'a> {
    /// The test rows, ascending.
    #[inline]
    pub fn test(&self) -> &'a [usize] {
        self.test
    }

    /// The training rows, ascending. A resampled row comes once for each copy.
    pub fn train(&self) -> impl Iterator<Item = usize> + Clone + use<'a> {
        self.train_runs().flatten()
    }

    /// The number of training rows, copies included.
    #[inline]
    pub fn train_len(&self) -> usize {
        match self.train_runs {
            Some(runs) => runs.iter().map(ExactSizeIterator::len).sum(),
            None => self.n_rows.saturating_sub(self.test.len()),
        }
    }

    /// Whether it trains on every row that it does not test, once each. Only then may a shortcut
    /// subtract the test rows from a total.
    #[inline]
    pub fn is_complement(&self) -> bool {
        self.train_runs.is_none()
    }

    /// The training rows as stretches of consecutive rows, some of which may be empty.
    pub(crate) fn train_runs(&self) -> impl Iterator<Item = Range<usize>> + Clone + use<'a> {
        let Self { n_rows, test, train_runs } = *self;
        (0..train_runs.map_or(test.len() + 1, <[_]>::len)).map(move |index| match train_runs {
            Some(runs) => runs[index].clone(),
            None => {
                let start = index.checked_sub(1).map_or(0, |before| test[before].saturating_add(1));
                start..test.get(index).map_or(n_rows, |&row| row.min(n_rows))
            }
        })
    }
}
