//! The test sides of a run, as a metric sees them before any fit.

use std::ops::Range;

/// The targets and weights of some rows.
#[derive(Debug)]
#[non_exhaustive]
pub struct Side<'a, Y> {
    /// Each row's target.
    pub truth: &'a [Y],
    /// Each row's weight, if the data has weights.
    pub weights: Option<&'a [f64]>,
}

impl<'a, Y> Side<'a, Y> {
    pub(crate) fn new(truth: &'a [Y], weights: Option<&'a [f64]>) -> Self {
        Self { truth, weights }
    }

    /// The targets of the rows that count: a row of weight 0 is as good as removed.
    pub fn counted(&self) -> impl Iterator<Item = &'a Y> + Clone + use<'a, Y> {
        let Self { truth, weights } = *self;
        truth.iter().enumerate().filter(move |&(row, _)| weights.is_none_or(|it| it[row] > 0.0)).map(|(_, y)| y)
    }
}

/// What [`Scorer::holds_on`](super::Scorer::holds_on) is asked about.
#[derive(Debug)]
pub struct TestSides<'a, Y> {
    data: Side<'a, Y>,
    held_out: Side<'a, Y>,
    spans: &'a [Range<usize>],
}

impl<'a, Y> TestSides<'a, Y> {
    /// Each of `spans` is one side's stretch of `held_out`.
    pub(crate) fn new(data: Side<'a, Y>, held_out: Side<'a, Y>, spans: &'a [Range<usize>]) -> Self {
        Self { data, held_out, spans }
    }

    /// All the rows that were split, those that are only trained on included.
    pub fn data(&self) -> &Side<'a, Y> {
        &self.data
    }

    /// The rows of all the sides, one side after another.
    pub fn held_out(&self) -> &Side<'a, Y> {
        &self.held_out
    }

    /// The sides, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Side<'a, Y>> + use<'a, Y> {
        let Side { truth, weights } = self.held_out;
        self.spans.iter().map(move |span| Side::new(&truth[span.clone()], weights.map(|all| &all[span.clone()])))
    }
}
