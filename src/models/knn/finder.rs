//! Answering queries: shortlist, rank and count, a block at a time.

use rayon::prelude::*;

use super::ballot::{Ballot, Questions};
use super::distance::Metric;
use super::index::{BLOCK, Index, Query};
use super::neighbourhood::{Neighbourhood, Space, Tolerance};
use super::points::Points;
use super::training::{Features, Training};

/// All that is derived from the training rows to make queries quick. Its methods must be given
/// those same rows.
#[derive(Debug, Clone)]
pub(super) struct Finder {
    pub(super) points: Points,
    pub(super) metric: Metric,
    index: Index,
}

impl Finder {
    /// `queries` is how many are expected, which decides how much preparation pays.
    pub(super) fn new(training: &Training<'_>, metric: Metric, queries: usize) -> Self {
        let points = Points::new(training);
        Self { index: Index::new(&training.x, &points.rows, &metric, queries), points, metric }
    }

    /// The answers for each row of `x`, as [`Questions`] lays them out.
    pub(super) fn answer(&self, training: &Training<'_>, x: &Features<'_>, questions: Questions<'_>) -> Vec<f64> {
        let (space, stride) = (Space::whole(self.metric.clone()), questions.values_a_query());
        let mut table = vec![0.0; x.rows * stride];
        table.par_chunks_mut(BLOCK * stride).enumerate().for_each(|(block, table)| {
            let rows = block * BLOCK..x.rows.min((block + 1) * BLOCK);
            let queries: Vec<_> = rows.map(|row| (x.row(row), &space)).collect();
            self.answer_block(training, &queries, questions, table, &mut |_, _| {});
        });
        table
    }

    /// Answers each query in its own space, and shows `inspect` its position and neighbourhood.
    pub(super) fn answer_block(
        &self,
        training: &Training<'_>,
        queries: &[(&[f64], &Space)],
        questions: Questions<'_>,
        table: &mut [f64],
        inspect: &mut dyn FnMut(usize, &Neighbourhood),
    ) {
        let (k, stride) = (questions.largest_k(), questions.values_a_query());
        let emptied = queries.iter().map(|(_, space)| space.remainders.len()).max().unwrap_or(0);
        let ties = Tolerance::widest_ratio(training.epsilon);
        let widened: Vec<_> =
            queries.iter().map(|&(row, space)| Query { row, stretch: ties * space.distortion }).collect();

        let mut near = Neighbourhood::default();
        let mut ballot = Ballot::new(&training.targets, self.points.target_unit);
        self.index.search(&widened, k + emptied, &mut |position, shortlist| {
            let (row, space) = queries[position];
            near.gather((training, &self.points), space, row, shortlist, k);
            ballot.count(&near, questions, &mut table[position * stride..][..stride]);
            inspect(position, &near);
        });
    }
}
