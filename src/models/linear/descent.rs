//! The lasso and the elastic net, along a path of falling penalties.
//!
//! Coordinate descent finds which coefficients are not 0, and their signs. On correlated columns
//! it would then crawl, so Newton steps, which are exact for fixed signs, finish the job.

use super::design::Design;
use super::frame::Frame;
use super::newton::{ENTRANTS, Newton};
use super::penalty::Net;
use super::ties::least_norm;
use crate::models::vectors::dot;

/// Sweeps before a Newton step, if signs keep changing.
const MOST_SWEEPS: usize = 8;

/// Cross-products leave an error of up to 2e-8 times the standardised coefficients' norm in the fit.
/// Only columns that nearly cancel take that norm so high.
const MOST_NORM: f64 = 100.0;

/// A slope within this share of its penalty equals it: a hundred times the default tolerance.
const TIE: f64 = 1e-8;

/// Solves for each net, each starting from the one before, and returns those that are left unsolved.
/// Both lists are in the order of [`Candidates::nets`](super::penalty::Candidates::nets).
pub(super) fn follow_path(
    design: &Design,
    frame: &Frame,
    nets: Vec<(usize, Net)>,
    keep: &mut dyn FnMut(usize, &[f64]),
) -> Vec<(usize, Net)> {
    let mut unsolved = Vec::new();
    for path in nets.chunk_by(|(_, a), (_, b)| a.l1_ratio == b.l1_ratio) {
        let mut descent = Descent::new(design, frame);
        let mut reached = descent.least_alpha_for_zeros(path[0].1.l1_ratio);
        for &(candidate, net) in path {
            if design.holds_rows() {
                // A long leap would swap features in and out of a saturated fit, a few at a time.
                let stops = (1..=12).map(|stop| reached * 0.4f64.powi(stop)).take_while(|&alpha| alpha > net.alpha);
                for alpha in stops {
                    descent.solve(Net { alpha, tolerance: 0.01, max_iterations: net.max_iterations.min(10), ..net });
                }
                reached = reached.min(net.alpha);
            }
            if descent.solve(net) {
                keep(candidate, descent.break_ties(net).as_ref().unwrap_or(&descent.coefficients));
            } else {
                unsolved.push((candidate, net));
            }
        }
    }
    unsolved
}

struct Descent<'a> {
    design: &'a Design,
    frame: &'a Frame,
    coefficients: Vec<f64>,
    remainder: Vec<f64>,
    /// The two penalties on each standardised coefficient.
    l1: Vec<f64>,
    l2: Vec<f64>,
    newton: Newton<'a>,
    /// At the last optimum: the unused features whose slope equals their penalty, and its sign.
    on_the_verge: Vec<(usize, f64)>,
}

impl<'a> Descent<'a> {
    fn new(design: &'a Design, frame: &'a Frame) -> Self {
        let zeros = vec![0.0; frame.features()];
        let (remainder, newton) = (design.target.clone(), Newton::new(design));
        Self {
            design,
            frame,
            l1: zeros.clone(),
            l2: zeros.clone(),
            coefficients: zeros,
            remainder,
            newton,
            on_the_verge: Vec::new(),
        }
    }

    fn least_alpha_for_zeros(&self, l1_ratio: f64) -> f64 {
        let slopes = self.design.slopes(&self.design.target);
        let steepest = slopes.iter().zip(&self.frame.sizes).map(|(slope, size)| slope.abs() * size).fold(0.0, f64::max);
        (steepest * self.frame.target_deviation / l1_ratio).min(f64::MAX)
    }

    /// Whether it converged, to a solution that the design has the digits for.
    fn solve(&mut self, net: Net) -> bool {
        self.set_penalties(net);
        for _ in 0..net.max_iterations {
            let Some(features) = self.features_to_move(net.tolerance) else { return self.is_trusted() };
            for _ in 0..MOST_SWEEPS {
                if !self.sweep(&features) {
                    break;
                }
            }
            while self.newton_step() {}
            if !self.is_trusted() {
                return false;
            }
        }
        self.features_to_move(net.tolerance).is_none()
    }

    /// Other coefficients, if the optimum that was just found is one of many.
    fn break_ties(&mut self, net: Net) -> Option<Vec<f64>> {
        let used = self.in_use();
        if net.l1_ratio < 1.0 || used.is_empty() {
            return None;
        }
        // The last Newton step has usually factored just these features, so this costs nothing.
        if self.on_the_verge.is_empty() && self.newton.are_independent(used.clone(), &self.l2) {
            return None;
        }
        let signed = used.into_iter().map(|j| (j, self.coefficients[j].signum()));
        least_norm(
            self.design,
            &signed.chain(self.on_the_verge.iter().copied()).collect::<Vec<_>>(),
            &self.coefficients,
        )
    }

    fn is_trusted(&self) -> bool {
        self.design.is_triangle() || dot(&self.coefficients, &self.coefficients) <= MOST_NORM * MOST_NORM
    }

    fn set_penalties(&mut self, net: Net) {
        // Under a larger squared penalty, a coefficient adds nothing to any digit of the fit.
        const MOST_L2: f64 = 1e150;
        for (feature, &size) in self.frame.sizes.iter().enumerate() {
            let (larger, smaller) = (size.max(self.frame.target_deviation), size.min(self.frame.target_deviation));
            let l2 = net.alpha * (1.0 - net.l1_ratio) / size / size;
            self.l1[feature] = if l2 < MOST_L2 { net.alpha / larger / smaller * net.l1_ratio } else { f64::MAX };
            self.l2[feature] = l2.min(MOST_L2);
        }
        if net.l1_ratio < 1.0 {
            self.newton.forget();
        }
    }

    /// How fast the objective falls as a coefficient that is not 0 grows.
    fn pull(&self, feature: usize, slope: f64) -> f64 {
        let coefficient = self.coefficients[feature];
        slope - self.l2[feature] * coefficient - self.l1[feature].copysign(coefficient)
    }

    fn in_use(&self) -> Vec<usize> {
        (0..self.coefficients.len()).filter(|&feature| self.coefficients[feature] != 0.0).collect()
    }

    /// The features in use, then those that should enter; `None` if every coefficient is optimal.
    fn features_to_move(&mut self, tolerance: f64) -> Option<Vec<usize>> {
        let mut features = self.in_use();
        let mut rounding = 16.0 * f64::EPSILON;
        // The rounding of earlier steps does little harm in residuals, but in slopes it adds up.
        if !self.design.holds_rows() {
            self.remainder.copy_from_slice(&self.design.target);
            features.iter().for_each(|&j| self.design.advance(&mut self.remainder, j, self.coefficients[j]));
            rounding *= 1.0 + features.iter().map(|&j| self.coefficients[j].abs()).sum::<f64>();
        }
        let slopes = self.design.slopes(&self.remainder);
        let allowed = |j: usize| (tolerance * self.l1[j].min(1.0)).max(rounding.min(tolerance));

        let excess = |j: usize| slopes[j].abs() - self.l1[j];
        let mut entrants: Vec<usize> =
            (0..slopes.len()).filter(|&j| self.coefficients[j] == 0.0 && excess(j) > allowed(j)).collect();
        if entrants.is_empty() && features.iter().all(|&j| self.pull(j, slopes[j]).abs() <= allowed(j)) {
            let slack = |j: usize| (TIE * self.l1[j]).max(16.0 * rounding).min(1e-3 * self.l1[j]);
            let tied = (0..slopes.len()).filter(|&j| self.coefficients[j] == 0.0 && excess(j).abs() < slack(j));
            self.on_the_verge = tied.map(|j| (j, slopes[j].signum())).collect();
            return None;
        }
        entrants.sort_by(|&a, &b| excess(b).total_cmp(&excess(a)));
        if self.design.holds_rows() {
            entrants.truncate(ENTRANTS.max(features.len() / 2));
        }
        features.extend(entrants);
        Some(features)
    }

    /// Minimises over each coefficient in turn, and tells whether a sign changed.
    fn sweep(&mut self, features: &[usize]) -> bool {
        let mut signs_changed = false;
        for &feature in features {
            let old = self.coefficients[feature];
            let unpenalized = old + self.design.slope(feature, &self.remainder);
            let new = (unpenalized.abs() - self.l1[feature]).max(0.0).copysign(unpenalized) / (1.0 + self.l2[feature]);
            if new != old {
                signs_changed |= new * old <= 0.0;
                self.coefficients[feature] = new;
                self.design.advance(&mut self.remainder, feature, new - old);
            }
        }
        signs_changed
    }

    /// Moves toward the minimum for the present signs, stopping coefficients at 0. Tells whether it
    /// stopped one, so that another step is due.
    fn newton_step(&mut self) -> bool {
        let features = self.newton.prepare(self.in_use(), &self.l2);
        let pulls: Vec<f64> = features.iter().map(|&j| self.pull(j, self.design.slope(j, &self.remainder))).collect();
        let Some(direction) = self.newton.solve(&features, &self.l2, &pulls) else { return false };
        let moves = || features.iter().map(|&j| self.coefficients[j]).zip(&direction);
        let length_to_zero =
            |from: f64, by: f64| if (from > 0.0) == (by < 0.0) { (from / by).abs() } else { f64::INFINITY };
        let attempt = |length: f64| {
            let step = |(from, &by)| if length_to_zero(from, by) <= length { -from } else { length * by };
            let steps: Vec<f64> = moves().map(step).collect();
            let (variance, change) = self.design.effect(&features, &steps);
            let squared: f64 = features.iter().zip(&steps).map(|(&j, step)| self.l2[j] * step * step).sum();
            Attempt { gain: dot(&pulls, &steps) - (variance + squared) / 2.0, steps, change }
        };

        let first_zero = moves().map(|(from, &by)| length_to_zero(from, by)).fold(f64::INFINITY, f64::min);
        let mut length = first_zero.min(1.0);
        let mut best = attempt(length);
        // Going further stops several coefficients at once.
        while length < 1.0 {
            length = (4.0 * length).min(1.0);
            let further = attempt(length);
            if further.gain > best.gain { best = further } else { break }
        }
        let improves = best.gain >= 0.0;
        if improves {
            features.iter().zip(&best.steps).for_each(|(&j, step)| self.coefficients[j] += step);
            self.remainder.iter_mut().zip(&best.change).for_each(|(left, change)| *left += change);
        }
        improves && first_zero < 1.0
    }
}

struct Attempt {
    /// The fall in the objective.
    gain: f64,
    steps: Vec<f64>,
    /// To the remainder.
    change: Vec<f64>,
}
