//! Nadeau and Bengio's two intervals, both from repeated random hold-outs.

use super::study::{Finding, Run, Study};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Result, ensure};
use crate::estimator::Estimator;
use crate::evaluate::{Scores, cross_val_score};
use crate::inference::compare::corrected_t;
use crate::inference::draws::stream;
use crate::inference::fitting::score_stage;
use crate::inference::interval::normal_margin;
use crate::limits::ensure_fits;
use crate::metrics::Scorer;
use crate::random::Random;
use crate::run::RunOptions;
use crate::split::Splits;
use crate::text::counted;

/// One unit in this many is tested.
const TESTED_ONE_IN: usize = 10;

impl<X: Rows, Y: Target> Study<X, Y> {
    pub(super) fn corrected_t(
        &self,
        estimator: &impl Estimator<X, Y>,
        scorer: &dyn Scorer<Y>,
        splits: usize,
        (seed, level, options): Run<'_>,
    ) -> Result<Finding> {
        ensure!(splits >= 2, InvalidSetting, "the corrected t needs at least 2 splits, not {splits}; 25 are usual");
        let scores = self.whole_scores(estimator, scorer, splits, seed, options)?;
        let test = corrected_t(&scores, scores.values())?;
        let method = "corrected t".into();
        Ok(Finding { estimate: test.mean, margin: test.margin(level), method, covers: self.covers(), fits: splits })
    }

    pub(super) fn conservative_z(
        &self,
        estimator: &impl Estimator<X, Y>,
        scorer: &dyn Scorer<Y>,
        [splits, halvings]: [usize; 2],
        (seed, level, options): Run<'_>,
    ) -> Result<Finding> {
        ensure!(
            splits > 0 && halvings > 0,
            InvalidSetting,
            "the conservative z needs splits and halvings, but has {splits} and {halvings}; 10 of each are usual"
        );
        ensure_fits::<[u64; 32]>(&[splits, halvings], "the results", "use fewer splits or halvings")?;
        let estimate = self.whole_scores(estimator, scorer, splits, seed, options)?.mean();
        let half_mean = |job: usize, data: &Dataset<X, Y>| {
            let (halving, side) = (job / 2, job % 2);
            let half = Self::of(data, self.strata.as_deref(), &self.half(side, &mut stream(seed, 3 * halving + 1)))?;
            let hold_outs = half.hold_outs(splits, self.tested(), &mut stream(seed, 3 * halving + 2 + side))?;
            let place = || format!("halving {} of {halvings}", halving + 1);
            let scores = cross_val_score(estimator, &half.data, hold_outs, scorer);
            Ok(vec![scores.map_err(|error| self.explain(error, place()))?.mean()])
        };
        let means = options.map(&self.data, 2 * halvings, estimator.max_concurrent_fits(), &half_mean)?.concat();
        let gaps = means.chunks(2).map(|pair| pair[0] - pair[1]).fold(0.0, f64::hypot);
        let margin = normal_margin(level) * (gaps / (means.len() as f64).sqrt());
        let (method, fits) = ("conservative z".into(), splits * (1 + means.len()));
        Ok(Finding { estimate, margin, method, covers: self.covers(), fits })
    }

    fn tested(&self) -> usize {
        self.units.len().div_ceil(TESTED_ONE_IN)
    }

    fn covers(&self) -> String {
        let trained = counted(self.units.len() - self.tested(), self.units.noun);
        format!("the score on new data, averaged over training sets of {trained}")
    }

    fn whole_scores(
        &self,
        estimator: &impl Estimator<X, Y>,
        scorer: &dyn Scorer<Y>,
        splits: usize,
        seed: u64,
        options: &RunOptions,
    ) -> Result<Scores> {
        self.units.ensure_at_least(TESTED_ONE_IN, "an interval from 90/10 splits")?;
        let hold_outs = self.hold_outs(splits, self.tested(), &mut stream(seed, 0))?;
        score_stage(estimator, &self.data, &hold_outs, scorer, options)
            .map_err(|error| self.explain(error, "90/10 splits".into()))
    }

    /// The rows on one `side` of a random cut. It ignores strata, since the halves must differ as
    /// two independent samples would, in their class shares too.
    fn half(&self, side: usize, random: &mut Random) -> Vec<usize> {
        let (mut order, size): (Vec<usize>, _) = ((0..self.units.len()).collect(), self.units.len() / 2);
        random.shuffle(&mut order);
        let mut rows: Vec<usize> = self.units.rows_in(order.drain(side * size..(side + 1) * size)).collect();
        rows.sort_unstable();
        rows
    }

    /// Splits that test this many units. Even steps from a random start give each stratum its
    /// share, and every unit the same chance, so that rounding favours no class.
    fn hold_outs(&self, count: usize, tested: usize, random: &mut Random) -> Result<Splits> {
        ensure_fits::<usize>(&[count, self.data.len() / TESTED_ONE_IN + 8], "the splits", "use fewer")?;
        let (mut splits, units) = (self.no_splits(), self.units.len());
        for _ in 0..count {
            let (order, start) = (self.units.shuffled(random), random.below(units));
            let position = |step: usize| ((start as u128 + step as u128 * units as u128) / tested as u128) as usize;
            splits.push_complement(self.units.rows_in((0..tested).map(|step| order[position(step)])));
        }
        Ok(splits)
    }
}
