//! The held-out residuals behind a prediction interval, and the bound that they vote for.

use super::interval::percent;
use super::p_value::ROUNDING;
use crate::data::code_count;
use crate::error::{Result, ensure};
use crate::stats::sorted_pairs;
use crate::text::counted;

/// For each held-out row, its residual and the model whose prediction that is added to.
#[derive(Debug, Clone)]
pub(super) struct Offers {
    models: Vec<usize>,
    residuals: Vec<f64>,
    /// One over the number of rows in the row's unit.
    votes: Vec<f64>,
    units: usize,
    noun: &'static str,
}

impl Offers {
    /// `units` numbers each row's unit from 0, and `noun` names one in errors.
    pub(super) fn new(models: Vec<usize>, residuals: Vec<f64>, units: &[usize], noun: &'static str) -> Self {
        let mut sizes = vec![0.0; code_count(units)];
        units.iter().for_each(|&unit| sizes[unit] += 1.0);
        Self {
            models,
            residuals,
            votes: units.iter().map(|&unit| 1.0 / sizes[unit]).collect(),
            units: sizes.len(),
            noun,
        }
    }

    /// How many units' votes a bound needs. The new row's unit counts as one more, whose offer is unknown.
    pub(super) fn rank(&self, level: f64) -> Result<f64> {
        let Self { units, noun, .. } = *self;
        // The level is read as the decimal that was typed: 0.55 of 100 is 55, not 55.00000000000001.
        let rank = level * (units + 1) as f64 * (1.0 - ROUNDING);
        ensure!(
            rank <= units as f64,
            InvalidSetting,
            "{} leave a {} interval unbounded; use more, or a level of at most {units}/{}",
            counted(units, noun),
            percent(level),
            units + 1
        );
        Ok(rank)
    }

    /// The smallest sum of a model's prediction and a residual that has `rank` votes at or below it.
    pub(super) fn at(&self, rank: f64, prediction: impl Fn(usize) -> f64) -> f64 {
        let sums = self.models.iter().zip(&self.residuals).map(|(&model, residual)| prediction(model) + residual);
        if self.units == self.votes.len() {
            return *sums.collect::<Vec<_>>().select_nth_unstable_by(rank.ceil() as usize - 1, f64::total_cmp).1;
        }
        let (sorted, mut votes) = (sorted_pairs(sums.zip(self.votes.iter().copied()).collect()), 0.0);
        let short = sorted.iter().take_while(|(_, vote)| {
            votes += vote;
            votes < rank
        });
        sorted[short.count().min(sorted.len() - 1)].0
    }
}
