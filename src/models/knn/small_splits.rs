//! Leave-one-out, and other splits that hold out few rows, from one index over all the rows.

use super::all_rows::{AllRows, are_complete};
use super::distance::Metric;
use super::downdate::Totals;
use super::finder::Finder;
use super::index::BLOCK;
use super::points::Points;
use super::space::Space;
use crate::estimator::Scaling;
use crate::parallel;
use crate::split::Splits;

/// With fewer small splits than this, sharing an index saves little. It is not tuned.
const FEWEST_SPLITS: usize = 4;

pub(super) struct SmallSplits<'a> {
    all: &'a AllRows<'a>,
    point_of_row: Vec<usize>,
    totals: Option<Totals>,
    finder: Finder,
}

impl<'a> SmallSplits<'a> {
    /// The splits for which the shortcut pays. Each held-out row costs a query one more neighbour,
    /// while an index of the split's own costs a pass over the data. Over a split's `m` rows
    /// that is `m²` against `n`, hence the root; the half is not tuned.
    pub(super) fn among(splits: &Splits) -> Option<Vec<usize>> {
        let most_rows = (splits.n_rows().isqrt() / 2).max(2);
        let is_small = |&index: &usize| splits.at(index).is_complement() && splits.at(index).test().len() <= most_rows;
        Some((0..splits.len()).filter(is_small).collect::<Vec<_>>()).filter(|small| small.len() >= FEWEST_SPLITS)
    }

    /// `None` declines every split.
    pub(super) fn new(all: &'a AllRows<'a>, scaling: Scaling) -> Option<Self> {
        let totals = if scaling == Scaling::Standard { Some(Totals::new(all.training)?) } else { None };
        let metric = match &totals {
            None => all.unscaled_space().metric,
            Some(totals) => Metric::new(all.questions.distance(), totals.factors.clone()),
        };
        let points = Points::new(all.training);
        let point_of_row = points.point_of_each_row();
        Some(Self { all, point_of_row, totals, finder: Finder::new(all.training, points, &metric, all.x.rows) })
    }

    /// Gives `emit` the answers for each of the `chosen` splits that is not declined.
    pub(super) fn run(
        &self,
        splits: &Splits,
        chosen: &[usize],
        is_pending: &(dyn Fn(usize) -> bool + Sync),
        emit: &(dyn Fn(usize, &[f64]) + Sync),
    ) {
        let AllRows { x, training, questions, .. } = *self.all;
        let tested: usize = chosen.iter().map(|&split| splits.at(split).test().len()).sum();
        let splits_a_job = match tested.div_ceil(chosen.len().max(1)) {
            0 | 1 => BLOCK,
            // Uneven splits fill blocks badly, so a job gets several blocks' worth. The 4 is not tuned.
            rows => (4 * BLOCK).div_ceil(rows),
        };
        let jobs: Vec<&[usize]> = chosen.chunks(splits_a_job).collect();
        parallel::for_each(jobs.len(), usize::MAX, &|job| {
            let with_space = |&split: &usize| Some((split, self.space(splits.at(split).test())?));
            let spaces: Vec<_> = jobs[job].iter().filter(|&&split| is_pending(split)).filter_map(with_space).collect();
            let mut queries = Vec::new();
            for (split, space) in &spaces {
                queries.extend(splits.at(*split).test().iter().map(|&row| (x.row(row), space)));
            }

            let table = self.finder.answer(training, queries.len(), &|query| queries[query], questions);
            let mut rest = &table[..];
            for &(split, _) in &spaces {
                let answers;
                (answers, rest) = rest.split_at(splits.at(split).test().len() * questions.values_a_query());
                if are_complete(answers) {
                    emit(split, answers);
                }
            }
        });
    }

    /// `None` declines the split.
    fn space(&self, test: &[usize]) -> Option<Space> {
        let (all, held_out) = (self.all, self.all.held_out(test)?);
        let mut space = match &self.totals {
            None => all.unscaled_space(),
            Some(totals) => all.scaled_space(totals.without(all.training, &held_out)?, test)?,
        };
        let mut points: Vec<usize> = held_out.iter().map(|&row| self.point_of_row[row]).collect();
        points.sort_unstable();
        points.dedup();
        let remainder = |point| self.finder.points.remainder(all.training, point, &held_out);
        space.remainders = points.into_iter().map(remainder).collect();
        Some(space)
    }
}
