//! The latest steps and how they changed the gradient: the memory of L-BFGS.

use std::collections::VecDeque;

use super::penalty::Penalty;
use super::problem::Point;
use super::products::moved;
use crate::models::vectors::{add_scaled, dot};

/// Steps are kept up to about this many values, which stay in the cache, within the limits below. All three are
/// flat. Always keeping 10 was 24% slower on 100 classes, and 31% on 5.
const MOST_VALUES: usize = 250_000;
const FEWEST_STEPS: usize = 5;
const MOST_STEPS: usize = 30;

pub(super) struct History {
    /// Oldest first.
    pairs: VecDeque<Pair>,
    most: usize,
}

struct Pair {
    step: Vec<f64>,
    /// Of the loss alone, so that the pair serves the next penalty too.
    loss_change: Vec<f64>,
    change: Vec<f64>,
    /// `step · change`, which is positive.
    product: f64,
}

impl History {
    pub(super) fn new(parameters: usize) -> Self {
        let most = (MOST_VALUES / parameters).clamp(FEWEST_STEPS, MOST_STEPS);
        Self { pairs: VecDeque::new(), most }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pairs.is_empty()
    }

    pub(super) fn clear(&mut self) {
        self.pairs.clear();
    }

    pub(super) fn record(&mut self, from: &Point, to: &Point, penalty: &Penalty) {
        self.push(moved(&to.parameters, -1.0, &from.parameters), moved(&to.gradient, -1.0, &from.gradient), penalty);
    }

    pub(super) fn set_penalty(&mut self, penalty: &Penalty) {
        for pair in std::mem::take(&mut self.pairs) {
            self.push(pair.step, pair.loss_change, penalty);
        }
    }

    fn push(&mut self, step: Vec<f64>, loss_change: Vec<f64>, penalty: &Penalty) {
        let change = penalty.added_to(&loss_change, &step);
        let product = dot(&step, &change);
        if product > 0.0 {
            if self.pairs.len() == self.most {
                self.pairs.pop_front();
            }
            self.pairs.push_back(Pair { step, loss_change, change, product });
        }
    }

    /// The quasi-Newton step, with `precondition` as the first guess at the inverse Hessian. It is
    /// given vectors laid end to end.
    pub(super) fn direction(&self, gradient: &[f64], precondition: &dyn Fn(&mut [f64])) -> Vec<f64> {
        let mut direction = Vec::with_capacity(2 * gradient.len());
        direction.extend(gradient.iter().map(|slope| -slope));
        let mut shares = Vec::with_capacity(self.pairs.len());
        for pair in self.pairs.iter().rev() {
            let share = dot(&pair.step, &direction) / pair.product;
            add_scaled(&mut direction, -share, &pair.change);
            shares.push(share);
        }
        direction.extend_from_slice(self.pairs.back().map_or(&[], |last| &last.change));
        precondition(&mut direction);
        if let Some(last) = self.pairs.back() {
            // Scale the guess to the curvature that the last step met.
            let scale = last.product / dot(&direction[gradient.len()..], &last.change);
            direction.truncate(gradient.len());
            direction.iter_mut().for_each(|value| *value *= scale);
        }
        for (pair, share) in self.pairs.iter().zip(shares.iter().rev()) {
            let correction = share - dot(&pair.change, &direction) / pair.product;
            add_scaled(&mut direction, correction, &pair.step);
        }
        direction
    }
}
