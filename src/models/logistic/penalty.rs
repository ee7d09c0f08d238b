//! The penalty on the solver's parameters.

use super::problem::Point;

pub(super) struct Penalty {
    /// The user's setting.
    pub(super) alpha: f64,
    /// The second derivative in each parameter of one output.
    pub(super) strengths: Vec<f64>,
}

impl Penalty {
    /// The least strength on any column.
    pub(super) fn weakest(&self) -> f64 {
        self.strengths.iter().rev().skip(1).copied().fold(f64::INFINITY, f64::min)
    }

    /// The loss's gradient at `parameters` plus the penalty's. It serves for differences too.
    pub(super) fn added_to(&self, gradient: &[f64], parameters: &[f64]) -> Vec<f64> {
        let (mut total, width) = (Vec::with_capacity(gradient.len()), self.strengths.len());
        for (slopes, parameters) in gradient.chunks_exact(width).zip(parameters.chunks_exact(width)) {
            let terms = slopes.iter().zip(parameters).zip(&self.strengths);
            total.extend(terms.map(|((slope, parameter), strength)| slope + strength * parameter));
        }
        total
    }

    /// The loss plus the penalty, if the loss is known.
    pub(super) fn objective(&self, point: &Point) -> Option<f64> {
        let terms = point.parameters.iter().zip(self.strengths.iter().cycle());
        point.sums.loss.map(|loss| loss + terms.map(|(x, strength)| strength * x * x).sum::<f64>() / 2.0)
    }
}
