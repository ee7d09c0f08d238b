//! A standard error that is itself uncertain, and the bounds that follow from it.

use std::ops::RangeInclusive;

use crate::stats::{t_margin, t_p_value};

/// On the log or logit scale a bound lies at most this far from the estimate, so that an estimate
/// next to a limit is not given the whole range. At 1, AUC near 0.95 with 10 positives is covered too seldom.
const LONGEST_STEP: f64 = 2.0;

/// A standard error with its degrees of freedom.
#[derive(Debug, Clone, Copy)]
pub(super) struct StandardError {
    pub(super) value: f64,
    degrees: f64,
    /// For the bound on the side of the long tail, which few units seldom show.
    tail_degrees: f64,
}

impl StandardError {
    pub(super) fn new(value: f64, degrees: f64) -> Self {
        Self { value, degrees, tail_degrees: degrees }
    }

    /// One from the spread of this many independent units, with at most these degrees of freedom.
    ///
    /// The tail's third keeps MSE covered 92% of the time with 2 to 20 groups that have normal
    /// effects of their own; with all the degrees, 4 to 10 groups get 88 to 90%.
    pub(super) fn of_units(value: f64, units: f64, degrees: f64) -> Self {
        let degrees = degrees.min(units - 1.0).max(1.0);
        Self { value, degrees, tail_degrees: degrees.min((units + 1.0) / 3.0).max(1.0) }
    }

    /// The same, where it was itself estimated from this many random draws.
    pub(super) fn drawn(self, draws: usize) -> Self {
        let joined = |degrees: f64| (1.0 / (1.0 / degrees + 1.0 / draws as f64)).max(1.0);
        Self { degrees: joined(self.degrees), tail_degrees: joined(self.tail_degrees), ..self }
    }

    /// Whether its 95% interval is the wider.
    pub(super) fn exceeds(&self, other: &Self) -> bool {
        self.value * t_margin(self.degrees, 0.95) > other.value * t_margin(other.degrees, 0.95)
    }

    /// The estimate over its standard error; 0 for an estimate of 0.
    pub(super) fn t(&self, estimate: f64) -> f64 {
        if estimate == 0.0 { 0.0 } else { estimate / self.value }
    }

    /// Two-sided, against 0.
    pub(super) fn p_value(&self, estimate: f64) -> f64 {
        t_p_value(self.degrees, self.t(estimate))
    }

    /// The t interval of a difference, whose long tail points away from 0.
    pub(super) fn plain_bounds(&self, estimate: f64, level: f64) -> [f64; 2] {
        let [short, long] = self.margins(level);
        if estimate < 0.0 { [estimate - long, estimate + short] } else { [estimate - short, estimate + long] }
    }

    /// The t interval on the scale that takes the range's limits to infinity: the log of the
    /// distance to one limit, or the logit between two. That allows for the skew near a limit.
    pub(super) fn bounds(&self, estimate: f64, range: &RangeInclusive<f64>, level: f64) -> [f64; 2] {
        let (least, most) = (*range.start(), *range.end());
        let (below, above) = ((estimate - least).max(0.0), (most - estimate).max(0.0));
        if below.min(above).is_infinite() || self.value == 0.0 {
            return self.plain_bounds(estimate, level);
        }
        let ([short, long], near, far) = (self.margins(level), below.min(above), below.max(above));
        let toward = near - shrunk(near, far, short);
        let away = match near.max(long / LONGEST_STEP) {
            near if far.is_infinite() => near * (long / near).exp_m1(),
            near => far - shrunk(far, near, long),
        };
        let [down, up] = if below <= above { [toward, away] } else { [away, toward] };
        [(estimate - down).max(least), (estimate + up).min(most)]
    }

    fn margins(&self, level: f64) -> [f64; 2] {
        [self.degrees, self.tail_degrees].map(|degrees| self.value * t_margin(degrees, level))
    }
}

/// What is left of the distance `ahead` to a limit, after a step toward it that would be `margin`
/// long on a straight scale. The other limit lies `behind`, and may be infinitely far.
fn shrunk(ahead: f64, behind: f64, margin: f64) -> f64 {
    if ahead == 0.0 {
        return 0.0;
    }
    let kept = (-margin / ahead - margin / behind).exp();
    ahead * kept * (1.0 + ahead / behind) / (1.0 + kept * ahead / behind)
}

/// Satterthwaite's degrees of freedom for the variance of these values: as many as there are values
/// if they are normal, and about twice the number of those that stand out if only a few do.
pub(super) fn degrees_by_kurtosis(deviations: &[f64]) -> f64 {
    let norm = deviations.iter().copied().fold(0.0, f64::hypot);
    let fourths: f64 = deviations.iter().map(|deviation| (deviation / norm).powi(4)).sum();
    let excess = fourths - 1.0 / deviations.len() as f64;
    if excess > 0.0 { 2.0 / excess } else { f64::INFINITY }
}
