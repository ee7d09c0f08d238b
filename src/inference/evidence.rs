//! The least doubt that a count of rows leaves about a metric with two limits, whatever spread they show.

use std::ops::RangeInclusive;

use super::classes::Classes;
use super::interval::wilson_bounds;
use super::p_value::ROUNDING;
use super::standard_error::StandardError;
use super::units::Units;
use crate::data::RowRoles;
use crate::metrics::Scorer;

/// The rows behind a score. They all have weight.
pub(super) struct Evidence<'a, Y> {
    pub(super) truth: &'a [Y],
    pub(super) roles: RowRoles<'a>,
    /// How many rows, groups or times are independent.
    pub(super) units: usize,
    /// If the metric is a proportion, of how many rows.
    pub(super) trials: Option<usize>,
}

impl<Y: PartialEq> Evidence<'_, Y> {
    /// The t bounds, moved out to Wilson's for a proportion, and for any score between two limits
    /// that showed no spread. A perfect score thus keeps a margin.
    pub(super) fn bounds(&self, estimate: f64, error: StandardError, scorer: &dyn Scorer<Y>, level: f64) -> [f64; 2] {
        let bounds = error.bounds(estimate, &self.range(scorer), level);
        let Some((least, width)) = self.limits(scorer) else { return bounds };
        let trials = match self.trials {
            _ if error.value <= ROUNDING * width => self.fewest_trials(),
            Some(trials) => trials as f64 * self.worth_of_a_row(),
            None => return bounds,
        };
        let [low, high] = wilson_bounds(((estimate - least) / width).clamp(0.0, 1.0), trials, level);
        [bounds[0].min(least + width * low).max(least), bounds[1].max(least + width * high).min(least + width)]
    }

    /// Where two models never disagreed, the error that one disagreement would give.
    pub(super) fn of_difference(&self, error: StandardError, scorer: &dyn Scorer<Y>) -> StandardError {
        match self.limits(scorer) {
            Some((_, width)) if error.value <= ROUNDING * width => {
                StandardError::new(width / self.fewest_trials(), 2.0)
            }
            _ => error,
        }
    }

    fn range(&self, scorer: &dyn Scorer<Y>) -> RangeInclusive<f64> {
        if self.trials.is_some() { 0.0..=1.0 } else { scorer.range() }
    }

    /// The lower limit and the distance to the upper one, if there are both.
    fn limits(&self, scorer: &dyn Scorer<Y>) -> Option<(f64, f64)> {
        let (least, most) = self.range(scorer).into_inner();
        ((most - least).is_finite() && most > least).then_some((least, most - least))
    }

    /// With no spread, nothing shows that a group's rows are independent, or that a rare class does not decide.
    fn fewest_trials(&self) -> f64 {
        let rarest = || Classes::of(self.truth).map(|classes| classes.rarest(self.roles));
        let rows = self.trials.or_else(rarest).unwrap_or(self.truth.len());
        (rows as f64 * self.worth_of_a_row()).min(self.units as f64)
    }

    /// Kish's effective number of rows over their count: 1 if the weights are equal.
    fn worth_of_a_row(&self) -> f64 {
        let rows = self.truth.len();
        self.roles.weights.map_or(1.0, |weights| {
            Units::by_key((0..rows).collect(), "row", |row| ((), row)).effective(Some(weights)) / rows as f64
        })
    }
}
