//! Answering queries: shortlist, rank and count, a block at a time.

use rayon::prelude::*;

use super::ballot::Ballot;
use super::distance::Metric;
use super::index::{BLOCK, Index, Query};
use super::neighbourhood::{Neighbourhood, Tolerance};
use super::points::Points;
use super::questions::Questions;
use super::resolution::LEAST_RATIO;
use super::settings::Settings;
use super::space::Space;
use super::training::{Features, Training};

/// All that is derived from the training rows to make queries quick. Its methods must be given
/// those same rows.
#[derive(Debug, Clone)]
pub(super) struct Finder {
    pub(super) points: Points,
    index: Index,
}

impl Finder {
    /// `queries` is how many are expected, which decides how much preparation pays.
    pub(super) fn new(training: &Training<'_>, points: Points, metric: &Metric, queries: usize) -> Self {
        Self { index: Index::new(&training.x, &points.rows, metric, queries), points }
    }

    /// Over all the training rows, in their own units.
    pub(super) fn unscaled(training: &Training<'_>, settings: &Settings, queries: usize) -> Self {
        Self::new(training, Points::new(training), &Metric::unscaled(settings.distance, training.x.width), queries)
    }

    /// The answers of an [`unscaled`](Self::unscaled) finder for each row of `x`.
    pub(super) fn answer_rows(&self, training: &Training<'_>, x: &Features<'_>, questions: Questions<'_>) -> Vec<f64> {
        let space = Space::whole(Metric::unscaled(questions.distance(), x.width));
        self.answer(training, x.rows, &|row| (x.row(row), &space), questions)
    }

    /// The answers for `count` queries, each a row in its own space, as [`Questions`] lays them out.
    pub(super) fn answer<'q>(
        &self,
        training: &Training<'_>,
        count: usize,
        query: &(dyn Fn(usize) -> (&'q [f64], &'q Space) + Sync),
        questions: Questions<'_>,
    ) -> Vec<f64> {
        let stride = questions.values_a_query();
        let mut table = vec![f64::NAN; count * stride];
        table.par_chunks_mut(BLOCK * stride).enumerate().for_each(|(block, table)| {
            let queries: Vec<_> = (block * BLOCK..count).take(BLOCK).map(query).collect();
            self.answer_block(training, &queries, questions, table);
        });
        table
    }

    fn answer_block(
        &self,
        training: &Training<'_>,
        queries: &[(&[f64], &Space)],
        questions: Questions<'_>,
        table: &mut [f64],
    ) {
        let (k, stride) = (questions.largest_k(), questions.values_a_query());
        let emptied = queries.iter().map(|(_, space)| space.remainders.len()).max().unwrap_or(0);
        let ties = Tolerance::widest_ratio(training.epsilon).max(LEAST_RATIO);
        let widened: Vec<_> =
            queries.iter().map(|&(row, space)| Query { row, stretch: ties * space.distortion }).collect();

        let mut near = Neighbourhood::default();
        let mut ballot = Ballot::new(&training.targets, self.points.target_unit());
        self.index.search(&widened, k + emptied, &mut |position, shortlist| {
            let (row, space) = queries[position];
            if near.gather((training, &self.points), space, row, shortlist, questions).is_some() {
                ballot.count(&near, questions, &mut table[position * stride..][..stride]);
            }
        });
    }
}
