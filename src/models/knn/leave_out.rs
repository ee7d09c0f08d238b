//! Leave-one-out, and other splits that hold out few rows, from one index over all the rows.

use super::Distance;
use super::ballot::Questions;
use super::distance::Metric;
use super::downdate::{Totals, scaled};
use super::finder::Finder;
use super::index::BLOCK;
use super::neighbourhood::Space;
use super::training::{Features, Training};
use crate::estimator::Scaling;
use crate::parallel;
use crate::split::Splits;

/// With fewer small splits than this, an index for each is as quick.
const FEWEST_SPLITS: usize = 4;

/// A neighbour nearer than this share of the query's size has a distance that a real scaler's
/// rounding would change by 1e-9, so its split is left to one.
const LEAST_RESOLVED: f64 = 1e-6;

/// The splits for which the shortcut pays. Each held-out row costs a query one more neighbour,
/// while an index of the split's own costs a pass over the data.
pub(super) fn small_splits(splits: &Splits) -> Option<Vec<usize>> {
    let most_rows = (splits.n_rows().isqrt() / 2).max(2);
    let is_small = |&index: &usize| splits.at(index).is_complement() && splits.at(index).test().len() <= most_rows;
    Some((0..splits.len()).filter(is_small).collect::<Vec<_>>()).filter(|small| small.len() >= FEWEST_SPLITS)
}

pub(super) struct LeaveOut<'a> {
    /// Every row, whatever its weight.
    x: &'a Features<'a>,
    /// The rows of positive weight.
    training: &'a Training<'a>,
    /// The position in `training` of each row of `x`.
    positions: Vec<Option<usize>>,
    point_of_row: Vec<usize>,
    class_sizes: Vec<usize>,
    totals: Option<Totals>,
    finder: Finder,
}

impl<'a> LeaveOut<'a> {
    /// `weights` are those of the rows of `x`.
    pub(super) fn new(
        (x, weights): (&'a Features<'a>, Option<&[f64]>),
        training: &'a Training<'a>,
        distance: Distance,
        scaling: Scaling,
    ) -> Option<Self> {
        let totals = match scaling {
            Scaling::None => None,
            Scaling::Standard => Some(Totals::new(training)?),
        };
        let factors = totals.as_ref().map_or_else(|| vec![1.0; x.width], |totals| totals.factors.clone());
        let finder = Finder::new(training, Metric::new(distance, factors), x.rows);
        let mut next = 0..;
        let has_weight = |row: usize| weights.is_none_or(|weights| weights[row] > 0.0);
        let positions = (0..x.rows).map(|row| if has_weight(row) { next.next() } else { None }).collect();
        let mut class_sizes = vec![0; training.targets.class_count()];
        (0..training.x.rows).for_each(|row| class_sizes[training.targets.class_of(row)] += 1);
        Some(Self {
            x,
            training,
            positions,
            point_of_row: finder.points.point_of_each_row(),
            class_sizes,
            totals,
            finder,
        })
    }

    /// Gives `emit` the answers for each of the `chosen` splits that is not declined. Every `k` must
    /// fit in each one's training rows.
    pub(super) fn run(
        &self,
        splits: &Splits,
        chosen: &[usize],
        questions: Questions<'_>,
        is_pending: &(dyn Fn(usize) -> bool + Sync),
        emit: &(dyn Fn(usize, &[f64]) + Sync),
    ) {
        let tested: usize = chosen.iter().map(|&split| splits.at(split).test().len()).sum();
        let splits_a_job = match tested.div_ceil(chosen.len().max(1)) {
            0 | 1 => BLOCK,
            // Uneven splits fill blocks badly, so a job gets several blocks' worth.
            rows => (4 * BLOCK).div_ceil(rows),
        };
        let jobs: Vec<&[usize]> = chosen.chunks(splits_a_job).collect();
        parallel::for_each(jobs.len(), usize::MAX, &|job| {
            let with_space = |&split: &usize| Some((split, self.space(splits.at(split).test(), questions)?));
            let spaces: Vec<_> = jobs[job].iter().filter(|&&split| is_pending(split)).filter_map(with_space).collect();
            let mut queries = Vec::new();
            for (split, space) in &spaces {
                queries.extend(splits.at(*split).test().iter().map(|&row| (self.x.row(row), space)));
            }

            let stride = questions.values_a_query();
            let (mut table, mut resolved) = (vec![0.0; queries.len() * stride], vec![true; queries.len()]);
            self.finder.answer_block(self.training, &queries, questions, &mut table, &mut |query, near| {
                let least = LEAST_RESOLVED * near.tolerance.size;
                resolved[query] = self.totals.is_none() || near.nearest_apart().is_none_or(|apart| apart >= least);
            });

            let mut start = 0;
            for (split, _) in spaces {
                let end = start + splits.at(split).test().len();
                if !resolved[start..end].contains(&false) {
                    emit(split, &table[start * stride..end * stride]);
                }
                start = end;
            }
        });
    }

    /// `None` declines the split.
    fn space(&self, test: &[usize], questions: Questions<'_>) -> Option<Space> {
        let held_out: Vec<usize> = test.iter().filter_map(|&row| self.positions[row]).collect();
        if questions.probabilities > 0 && self.takes_a_whole_class(&held_out) {
            return None;
        }
        let mut space = Space::whole(self.finder.metric.clone());
        if let Some(totals) = &self.totals {
            let scale = totals.without(self.training, &held_out)?;
            // A row of weight 0 is in no total, so it may lie too far out to scale.
            if !test.iter().all(|&row| scaled(self.x.row(row), &scale.means, &scale.factors).all(f64::is_finite)) {
                return None;
            }
            (space.origin, space.metric.factors, space.distortion) = (scale.means, scale.factors, scale.distortion);
        }
        let mut points: Vec<usize> = held_out.iter().map(|&row| self.point_of_row[row]).collect();
        points.sort_unstable();
        points.dedup();
        let remainder = |point| self.finder.points.remainder(self.training, point, &held_out);
        space.remainders = points.into_iter().map(remainder).collect();
        Some(space)
    }

    /// The split's model would then have one column of probabilities fewer.
    fn takes_a_whole_class(&self, held_out: &[usize]) -> bool {
        let mut classes: Vec<usize> = held_out.iter().map(|&row| self.training.targets.class_of(row)).collect();
        classes.sort_unstable();
        classes.chunk_by(usize::eq).any(|rows| rows.len() == self.class_sizes[rows[0]])
    }
}
