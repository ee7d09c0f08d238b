//! The nested cross-validation interval of Bates, Hastie and Tibshirani.
//!
//! Each outer fold shows how far a cross-validation of the other folds is from the score of the
//! model fitted on them. That gap's square, less the outer fold's own variance, estimates the
//! squared error of cross-validation.

use super::study::{Finding, Run, Study};
use crate::data::{Dataset, Predictions, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::Estimator;
use crate::evaluate::{Truth, cross_validate};
use crate::inference::draws::stream;
use crate::inference::interval::normal_margin;
use crate::inference::resampling::jackknife_spread;
use crate::limits::ensure_fits;
use crate::metrics::{Pooling, Scorer};
use crate::random::Random;
use crate::split::Split;
use crate::stats::mean;
use crate::text::counted;

/// A fold's jackknife leaves out at most this many pieces. Its noise averages out over the repeats.
const MOST_PIECES: usize = 16;

/// The fold and the jackknife piece of each row.
type Places = [(usize, usize)];

impl<X: Rows, Y: Target> Study<X, Y> {
    pub(super) fn nested(
        &self,
        estimator: &impl Estimator<X, Y>,
        scorer: &dyn Scorer<Y>,
        [folds, repeats]: [usize; 2],
        (seed, level, options): Run<'_>,
    ) -> Result<Finding> {
        ensure!(
            folds >= 3 && repeats > 0,
            InvalidSetting,
            "the nested interval needs at least 3 folds and 1 repeat, but has {folds} and {repeats}; 5 and 25 are usual"
        );
        ensure!(
            scorer.pooling() != Pooling::Always,
            Unsupported,
            "the nested interval scores each fold on its own; pass the metric without `Pooled`"
        );
        self.units.ensure_at_least(folds.saturating_mul(2), &format!("a nested interval with {folds} folds"))?;
        ensure_fits::<[usize; 4]>(&[folds, self.data.len().max(repeats)], "the folds", "use fewer folds or repeats")?;

        let repeat = |repeat: usize, data: &Dataset<X, Y>| {
            let places = self.deal(folds, &mut stream(seed, repeat));
            let found = self.outer_folds(estimator, scorer, data, &places, folds);
            found.map_err(|error| self.explain(error, format!("repeat {} of {repeats}", repeat + 1)))
        };
        let found = options.map(&self.data, repeats, estimator.max_concurrent_fits(), &repeat)?.concat();
        let column = |index: usize| found.iter().skip(index).step_by(3).copied().collect::<Vec<f64>>();
        let (inner, outer, spreads) = (column(0), column(1), column(2));

        let (k, root_count) = (folds as f64, (inner.len() as f64).sqrt());
        let gap = inner.iter().zip(&outer).map(|(inner, outer)| inner - outer).fold(0.0, f64::hypot) / root_count;
        let noise = spreads.into_iter().fold(0.0, f64::hypot) / root_count;
        // Rescaled from the rows of K - 1 folds to all of them.
        let error = ((k - 1.0) / k * (gap - noise).max(0.0)).sqrt() * (gap + noise).sqrt();
        // No less than if all rows' losses were independent, and no more than one fold's alone.
        let error = error.max(noise / k.sqrt()).min(noise);
        let bias = (1.0 + (k - 2.0) / k) * (mean(&inner) - mean(&outer));
        let all = counted(self.units.len(), self.units.noun);
        Ok(Finding {
            estimate: mean(&inner) - bias,
            margin: normal_margin(level) * error,
            method: "nested cross-validation".into(),
            covers: format!("the score on new data of the model fitted on these {all}"),
            fits: repeats * folds * (folds + 1) / 2,
        })
    }

    fn deal(&self, folds: usize, random: &mut Random) -> Box<Places> {
        let mut places = vec![(0, 0); self.data.len()];
        for (position, unit) in self.units.shuffled(random).into_iter().enumerate() {
            let place = (position % folds, position / folds % MOST_PIECES);
            self.units.rows_of(unit).iter().for_each(|&row| places[row] = place);
        }
        places.into()
    }

    /// For each outer fold in turn: the inner mean score, the outer score, and its standard error.
    fn outer_folds(
        &self,
        estimator: &impl Estimator<X, Y>,
        scorer: &dyn Scorer<Y>,
        data: &Dataset<X, Y>,
        places: &Places,
        folds: usize,
    ) -> Result<Vec<f64>> {
        // One fit without two folds serves as an inner fit for both. A fold paired with itself is outer.
        let pairs = || (0..folds).flat_map(|one| (one..folds).map(move |other| (one, other)));
        let mut splits = self.no_splits();
        for (one, other) in pairs() {
            splits.push_complement((0..places.len()).filter(|&row| places[row].0 == one || places[row].0 == other));
        }
        let held_out = cross_validate(estimator, data, splits)?;
        let mut found = vec![[0.0; 3]; folds];
        for (((one, other), split), predicted) in pairs().zip(held_out.splits()).zip(held_out.fold_predictions()) {
            let score = |keep: &dyn Fn(usize) -> bool| score_some(scorer, data, split, predicted, keep);
            if one == other {
                let pieces = split.test().iter().map(|&row| places[row].1).max().unwrap_or(0);
                let without = (0..=pieces).map(|piece| score(&|row| places[row].1 != piece));
                found[one][1] = score(&|_| true)?;
                found[one][2] = jackknife_spread(&without.collect::<Result<Vec<_>>>()?);
            } else {
                found[one][0] += score(&|row| places[row].0 == other)? / (folds - 1) as f64;
                found[other][0] += score(&|row| places[row].0 == one)? / (folds - 1) as f64;
            }
        }
        Ok(found.concat())
    }
}

/// The score of those of a split's test rows that are to be kept.
fn score_some<X, Y: Target>(
    scorer: &dyn Scorer<Y>,
    data: &Dataset<X, Y>,
    split: Split<'_>,
    predicted: &Predictions<Y>,
    keep: &dyn Fn(usize) -> bool,
) -> Result<f64> {
    let (positions, rows): (Vec<usize>, Vec<usize>) =
        split.test().iter().enumerate().filter(|&(_, &row)| keep(row)).map(|(position, &row)| (position, row)).unzip();
    Truth::of(data, &rows).score(scorer, 0..rows.len(), &predicted.select(&positions))
}
