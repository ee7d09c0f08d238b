//! The estimators of one pass, behind a trait without their types, so that a program compiles little for each.

use std::time::Duration;

use super::Marker;
use super::pass::{Fits, Found, IsWanted, Pass};
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::Result;
use crate::estimator::{Estimator, partition};
use crate::evaluate::Scores;
use crate::metrics::Scorer;
use crate::run::{FoldLoop, RunOptions, Shortcut};
use crate::split::Splitter;

pub(crate) struct Estimators<'a, X, Y, E> {
    pub(crate) all: &'a [&'a E],
    pub(crate) data: &'a Dataset<X, Y>,
    pub(crate) marker: &'a Marker<'a, Y>,
    /// It goes before the estimators' own.
    pub(crate) shortcut: Shortcut<'a, X, Y>,
}

impl<X: Rows, Y: Target, E: Estimator<X, Y>> Fits for Estimators<'_, X, Y, E> {
    fn name(&self, index: usize) -> String {
        self.all[index].name()
    }

    fn is_deterministic(&self, index: usize) -> bool {
        self.all[index].is_deterministic()
    }

    fn groups(&self) -> Vec<Vec<usize>> {
        partition(self.all, E::shares_work_with)
    }

    fn fit(&self, pass: &Pass<'_>, is_wanted: IsWanted<'_>, found: Found<'_>) -> Result<Vec<Duration>> {
        let take = |index: usize, split, predicted: Result<Predictions<Y>>| {
            let place = (pass.members[index], split);
            pass.report(place, predicted.and_then(|it| self.marker.mark(pass.scores, place, it, found)), found);
        };
        let fold_loop = FoldLoop { run: &pass.run, range: pass.range.clone(), is_wanted, take: &take };
        let times =
            fold_loop.predict_after(self.shortcut, self.all, self.data, pass.scores.splits(), self.marker.wants());
        Ok(times?.by_candidate)
    }
}

impl RunOptions {
    /// One estimator's scores, as `cross_val_score` gives them.
    pub(crate) fn score<X: Rows, Y: Target>(
        &self,
        estimator: &impl Estimator<X, Y>,
        data: &Dataset<X, Y>,
        splitter: &impl Splitter<X, Y>,
        scorer: &dyn Scorer<Y>,
    ) -> Result<Scores> {
        let (marker, mut scores) = Marker::new(data, data.checked_splits(splitter)?, &[scorer], None);
        let fits = Estimators { all: &[estimator], data, marker: &marker, shortcut: &|_, _| () };
        scores.grow(1)?;
        scores.run(&fits, &data.bare(), &[0], 0..scores.splits().len(), self, None)?;
        scores.scores(0, 0)
    }
}
