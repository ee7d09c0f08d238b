//! The default for data without times: k-fold for the estimate, and random halves for its error.
//!
//! Two halves share no rows, so their cross-validations differ as those of two independent samples
//! do, with all that training adds. Nadeau and Bengio's conservative z halves the data likewise.

use super::fold_values::ranked_by_fold;
use super::study::{Finding, Question, Study, contrast};
use crate::data::{Dataset, Rows, Target};
use crate::error::{Error, Result};
use crate::inference::draws::stream;
use crate::inference::standard_error::StandardError;
use crate::metrics::{Pooled, Pooling, Scorer};
use crate::random::Random;
use crate::run::RunOptions;
use crate::split::Splits;
use crate::stats::mean;

/// The fits behind the estimate, in passes of 10 folds, or of 5 for a ranking metric, which needs larger sides.
const ESTIMATING_FITS: usize = 50;
const FOLDS: usize = 10;
const FEW_FOLDS: usize = 5;

/// With 16, the t margin is 8% above the normal one; with 10 it is 14%.
const HALVINGS: usize = 16;

/// A halving that starves a half of a class is drawn again, so many times at most.
const ATTEMPTS: usize = 20;

impl<X: Rows, Y: Target> Study<X, Y> {
    pub(super) fn by_halves(&self, question: &Question<'_, X, Y>) -> Result<Finding> {
        self.units.ensure_at_least(FOLDS, "an interval from 10 folds")?;
        let Question { scorer, seed, ref options, .. } = *question;
        let ranks = scorer.pooling() == Pooling::Refused;
        // A ranking needs each class on the test side.
        let holders =
            self.classes.as_ref().filter(|_| ranks).map_or(usize::MAX, |all| all.rarest(self.data.row_roles()));
        let folds = holders.clamp(2, if ranks { FEW_FOLDS } else { FOLDS });
        let half_folds = (holders / 2).clamp(2, FEW_FOLDS);
        let (passes, pooled) = (ESTIMATING_FITS / folds, Pooled(scorer));
        let together: &dyn Scorer<Y> = if scorer.pooling() == Pooling::Allowed { &pooled } else { scorer };

        // The halves are scored as the whole is, or their gaps would be those of another estimate.
        let score = |data: &Dataset<X, Y>, splits: &Splits| {
            question.each(|contender| match ranks {
                true => {
                    let by_split = contender.predictions(data, splits, scorer.wants(), &RunOptions::default())?;
                    Ok(mean(&ranked_by_fold(scorer, data, splits, &by_split)?))
                }
                false => contender.mean_score(data, splits, together),
            })
        };

        let pass = |pass: usize, data: &Dataset<X, Y>| {
            let splits = self.k_fold(folds, &mut stream(seed, 3 * pass))?;
            score(data, &splits).map_err(|error| error.at(format!("pass {} of {passes}", pass + 1)))
        };
        let by_pass = options.map(&self.data, passes, question.fit_limit(), &pass)?;
        let estimate = |index: usize| mean(&by_pass.iter().map(|scores| scores[index]).collect::<Vec<_>>());
        let estimates: Vec<f64> = (0..question.contenders.len()).map(estimate).collect();

        let half = |job: usize, data: &Dataset<X, Y>| {
            let (halving, side) = (job / 2, job % 2);
            let rows = &self.halves(&mut stream(seed, 3 * halving + 1))[side];
            let half = Self::of(data, self.classes.as_ref(), rows)?;
            let splits = half.k_fold(half_folds, &mut stream(seed, 3 * job + 2))?;
            let place = |error: Error| error.at(format!("half of the data, in halving {} of {HALVINGS}", halving + 1));
            score(&half.data, &splits).map_err(place)
        };
        let by_half = options.map(&self.data, 2 * HALVINGS, question.fit_limit(), &half)?;
        let gap = |pair: &[Vec<f64>]| {
            let [one, other] = [0, 1].map(|side| contrast(pair[side].iter().copied()));
            let scale =
                if let [estimate] = estimates[..] { shrinkage(estimate, one.midpoint(other), scorer) } else { 1.0 };
            (one - other) * scale
        };
        // A gap has twice the variance of a half's score, which has twice that of the whole's.
        let error = by_half.chunks(2).map(gap).fold(0.0, f64::hypot) / (4.0 * HALVINGS as f64).sqrt();
        Ok(Finding {
            estimates,
            error: StandardError::of_units(error, self.units.effective(self.data.weights()), f64::INFINITY)
                .drawn(HALVINGS),
            method: format!("{folds} folds {passes} times, with {HALVINGS} halvings"),
            covers: self.covers(folds),
            fits: passes * folds + 2 * HALVINGS * half_folds,
        })
    }

    /// The rows of two random halves. They are not stratified, since they must differ as two
    /// independent samples would, in their class shares too. But each should be able to train on
    /// a class while it tests it, which takes two units that hold the class.
    fn halves(&self, random: &mut Random) -> [Vec<usize>; 2] {
        let size = self.units.len() / 2;
        let mut draw = || {
            let order = self.units.shuffled(random);
            [0, size].map(|start| {
                let mut rows: Vec<usize> = self.units.rows_in(order[start..start + size].iter().copied()).collect();
                rows.sort_unstable();
                rows
            })
        };
        let Some(classes) = &self.classes else { return draw() };
        let shortage = |halves: &[Vec<usize>; 2]| {
            let [one, other] =
                halves.each_ref().map(|rows| classes.holders(rows.iter().copied(), self.data.row_roles()));
            one.iter().zip(&other).filter(|&(&one, &other)| one.min(other) < ((one + other) / 2).min(2)).count()
        };
        let mut best = draw();
        let mut least = shortage(&best);
        for _ in 1..ATTEMPTS {
            if least == 0 {
                break;
            }
            let next = draw();
            let short = shortage(&next);
            if short < least {
                (best, least) = (next, short);
            }
        }
        best
    }
}

/// A loss varies in proportion to its size, and a model that is short of rows loses far more on
/// half of them. This is the whole's distance from a metric's one limit over the halves', at most 1.
fn shrinkage<Y>(whole: f64, halves: f64, scorer: &dyn Scorer<Y>) -> f64 {
    let limit = match scorer.range().into_inner() {
        (least, f64::INFINITY) if least.is_finite() => least,
        (f64::NEG_INFINITY, most) if most.is_finite() => most,
        _ => return 1.0,
    };
    ((whole - limit) / (halves - limit)).abs().min(1.0)
}
