//! Logistic regression on one number, for calibration.

use super::{binary_unit, largest_magnitude, weighted_mean};

/// Newton's method gains about one unit of log-odds a step while far from the optimum, and a float holds under 750.
const MOST_STEPS: usize = 750;

/// One row of a fit.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Case {
    pub(crate) x: f64,
    /// From 0 to 1.
    pub(crate) y: f64,
    /// Above 0.
    pub(crate) weight: f64,
}

/// The log-odds, as a line in `x`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct LogisticLine {
    pub(crate) slope: f64,
    pub(crate) intercept: f64,
}

impl LogisticLine {
    /// The likeliest line, which the caller knows to exist. It is flat if `x` is constant.
    pub(crate) fn fit(cases: &[Case]) -> Self {
        let (x, weights): (Vec<f64>, Vec<f64>) = cases.iter().map(|case| (case.x, case.weight)).unzip();
        let unit = binary_unit(largest_magnitude(&x));
        let centre = weighted_mean(&x, &weights) / unit;
        let centred: Vec<Case> = cases.iter().map(|case| Case { x: case.x / unit - centre, ..*case }).collect();
        let varies = x.iter().any(|&value| value != x[0]);
        let Self { slope, intercept } = Self { slope: 0.0, intercept: 0.0 }.improved(&centred, varies);
        Self { slope: (slope / unit).clamp(f64::MIN, f64::MAX), intercept: intercept - slope * centre }
    }

    /// The likeliest line of slope 1.
    pub(crate) fn fit_intercept(cases: &[Case]) -> Self {
        Self { slope: 1.0, intercept: 0.0 }.improved(cases, false)
    }

    pub(crate) fn probability(self, x: f64) -> f64 {
        1.0 / (1.0 + (-self.log_odds(x)).exp())
    }

    fn log_odds(self, x: f64) -> f64 {
        self.slope * x + self.intercept
    }

    /// Newton's method, with each step halved until it does no harm.
    fn improved(mut self, cases: &[Case], frees_slope: bool) -> Self {
        let total: f64 = cases.iter().map(|case| case.weight).sum();
        let mean = |term: &dyn Fn(&Case) -> f64| cases.iter().map(|case| case.weight / total * term(case)).sum::<f64>();
        let loss = |line: Self| {
            mean(&|case| {
                let odds = line.log_odds(case.x);
                (-odds.abs()).exp().ln_1p() + odds.abs() * if odds > 0.0 { 1.0 - case.y } else { case.y }
            })
        };
        let mut least = loss(self);
        for _ in 0..MOST_STEPS {
            let [mut pull, mut pull_x, mut bend, mut bend_x, mut bend_xx] = [0.0; 5];
            for case in cases {
                let (p, share) = (self.probability(case.x), case.weight / total);
                let (residual, variance) = (share * (case.y - p), share * (p * (1.0 - p)).max(f64::EPSILON));
                pull += residual;
                pull_x += residual * case.x;
                bend += variance;
                bend_x += variance * case.x;
                bend_xx += variance * case.x * case.x;
            }
            let pivot = bend_x / bend;
            let turn = if frees_slope { (pull_x - pivot * pull) / (bend_xx - pivot * bend_x) } else { 0.0 };
            let shift = pull / bend - pivot * turn;
            let moved = |size: f64| Self { slope: self.slope + size * turn, intercept: self.intercept + size * shift };
            // What is left to gain is then hidden by the loss's rounding, and one whole step gains it.
            if turn * pull_x + shift * pull <= 1e-12 * least && turn.is_finite() {
                return moved(1.0);
            }
            let mut trials = (0..64).map(|halvings| moved(0.5f64.powi(halvings))).map(|line| (line, loss(line)));
            let Some(better) = trials.find(|&(_, loss)| loss < least) else { break };
            (self, least) = better;
        }
        self
    }
}
