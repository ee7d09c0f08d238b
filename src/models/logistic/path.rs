//! Guessing the next solution on a path of penalties from the last few.

use super::kernels::add_rows;
use super::penalty::Penalty;

const SOLUTIONS_KEPT: usize = 5;

/// A solution moves with a weak penalty itself, and with the logarithm of a strong one. The bend
/// is taken to lie at this share of the loss's curvature in the intercept.
const BEND: f64 = 0.04;

#[derive(Default)]
pub(super) struct Path {
    /// Oldest first, each with its penalty's weakest strength.
    solutions: Vec<(f64, Vec<f64>)>,
}

impl Path {
    pub(super) fn is_empty(&self) -> bool {
        self.solutions.is_empty()
    }

    pub(super) fn record(&mut self, penalty: &Penalty, solution: &[f64]) {
        self.solutions.retain(|(strength, _)| *strength != penalty.weakest());
        if self.solutions.len() == SOLUTIONS_KEPT {
            self.solutions.remove(0);
        }
        self.solutions.push((penalty.weakest(), solution.to_vec()));
    }

    /// The value of the polynomial through three or more solutions. It is only a guess, and may be wild.
    pub(super) fn extrapolate(&self, penalty: &Penalty, curvature: f64) -> Option<Vec<f64>> {
        let place = |strength: f64| (strength / (BEND * curvature)).ln_1p();
        let mut guess = vec![0.0; self.solutions.get(2)?.1.len()];
        for (own, solution) in &self.solutions {
            let others = self.solutions.iter().filter(|(other, _)| other != own).map(|(other, _)| place(*other));
            let share = others.map(|other| (place(penalty.weakest()) - other) / (place(*own) - other)).product();
            add_rows(solution, &[share], &mut guess);
        }
        Some(guess)
    }
}
