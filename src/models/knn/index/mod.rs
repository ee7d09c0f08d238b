//! Shortlisting the points that may be near a query.

use super::distance::Metric;
use super::training::Features;

/// The number of queries that is best to search at once.
pub(super) const BLOCK: usize = 64;

pub(super) struct Query<'a> {
    pub(super) row: &'a [f64],
    /// The shortlist reaches this many times as far as the `k`-th nearest point.
    pub(super) stretch: f64,
}

#[derive(Debug, Clone)]
pub(super) struct Index(usize);

impl Index {
    pub(super) fn new(_: &Features<'_>, rows: &[usize], _: &Metric, _: usize) -> Self {
        Self(rows.len())
    }

    pub(super) fn search(&self, queries: &[Query<'_>], _: usize, visit: &mut dyn FnMut(usize, &[usize])) {
        let all: Vec<usize> = (0..self.0).collect();
        (0..queries.len()).for_each(|position| visit(position, &all));
    }
}
