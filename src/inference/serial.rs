//! The standard error of the mean of a series, by the equal-weighted cosine estimate of its
//! long-run variance.

use std::f64::consts::PI;

use super::standard_error::StandardError;
use crate::stats::mean;

/// The fewest cosines. With 6, a test on 100 values of lag-1 correlation 0.9 rejects over 8% of true nulls.
const FEWEST_TERMS: usize = 4;
const MOST_TERMS: usize = 16;
const TIMES_A_TERM: usize = 100;

/// A series cannot show a memory longer than about this part of itself.
const SHORTEST_PART: f64 = 4.0;

/// How far the memory of a series widens the standard error of its mean.
pub(super) struct Memory {
    /// The long-run standard error over the plain one.
    inflation: f64,
    terms: usize,
    /// The lag-1 correlation, in standard errors of one that is 0.
    evidence: f64,
}

impl Memory {
    /// Of at least two values in order, which between them stand for this many `times`.
    pub(super) fn of(values: &[f64], times: usize) -> Self {
        let (count, centre) = (values.len() as f64, mean(values));
        let terms = (times / TIMES_A_TERM).clamp(FEWEST_TERMS, MOST_TERMS).min(values.len() - 1);
        let norm = values.iter().map(|value| value - centre).fold(0.0, f64::hypot);
        if norm == 0.0 {
            return Self { inflation: 1.0, terms, evidence: 0.0 };
        }
        let unit: Vec<f64> = values.iter().map(|value| (value - centre) / norm).collect();
        let seen: f64 = unit.windows(2).map(|pair| pair[0] * pair[1]).sum();
        // The sample correlation falls short by about (1 + 4ρ) / n.
        let lag_one = (seen + (1.0 + 4.0 * seen) / count).min(1.0 - SHORTEST_PART / count).max(0.0);
        let power = |term: usize| {
            let frequency = PI * term as f64 / count;
            let wave = unit.iter().enumerate().map(|(time, value)| value * (frequency * (time as f64 + 0.5)).cos());
            // An AR(1) series has this much more power at frequency 0, which is the one wanted.
            let shortfall = 1.0 + 2.0 * lag_one * (1.0 - frequency.cos()) / (1.0 - lag_one).powi(2);
            2.0 / count * wave.sum::<f64>().powi(2) * shortfall
        };
        let long_run = (1..=terms).map(power).sum::<f64>() / terms as f64;
        Self { inflation: (long_run * (count - 1.0)).sqrt(), terms, evidence: seen * count.sqrt() }
    }

    /// Whether independent values would seldom look like this: each sign shows in about 2% of them.
    pub(super) fn is_evident(&self) -> bool {
        self.evidence > 2.0 || self.inflation.powi(2) > 3.0
    }

    /// The long-run form of a standard error that took the values to be independent.
    pub(super) fn widen(&self, plain: f64) -> StandardError {
        // A cosine's period spans two stretches that are about independent.
        StandardError::of_units(plain * self.inflation, 2.0 * self.terms as f64, self.terms as f64)
    }
}
