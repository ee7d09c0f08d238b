//! Guessing the next solution on a path of penalties from the last few.

use crate::models::vectors::add_scaled;

/// On 20,000 × 50, 4 took 4% more passes, and 7 no fewer. On sparse counts of words, 3 took 13% more.
const SOLUTIONS_KEPT: usize = 5;

#[derive(Default)]
pub(super) struct Path {
    /// Oldest first, each with its penalty's strength.
    solutions: Vec<(f64, Vec<f64>)>,
}

impl Path {
    pub(super) fn is_empty(&self) -> bool {
        self.solutions.is_empty()
    }

    pub(super) fn record(&mut self, strength: f64, solution: Vec<f64>) {
        self.solutions.retain(|(other, _)| *other != strength);
        if self.solutions.len() == SOLUTIONS_KEPT {
            self.solutions.remove(0);
        }
        self.solutions.push((strength, solution));
    }

    /// The value of the polynomial in `place` through the solutions, unless it would magnify their errors much.
    pub(super) fn extrapolate(&self, strength: f64, place: impl Fn(f64) -> f64) -> Option<Vec<f64>> {
        let (mut guess, mut magnification) = (vec![0.0; self.solutions.get(1)?.1.len()], 0.0);
        for (own, solution) in &self.solutions {
            let others = self.solutions.iter().filter(|(other, _)| other != own).map(|(other, _)| place(*other));
            let share: f64 = others.map(|other| (place(strength) - other) / (place(*own) - other)).product();
            add_scaled(&mut guess, share, solution);
            magnification += share.abs();
        }
        // `n` evenly spaced places magnify by `2ⁿ - 1`. This allows half as much again.
        (magnification < 1.5 * f64::from(1 << self.solutions.len())).then_some(guess)
    }
}
