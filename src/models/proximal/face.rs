//! Some of the parameters, in which the objective is smooth, and conjugate gradients on them.
//!
//! The limits and factors here, named or not, are choices, not tuned.

use std::ops::Range;

use super::{Columns, Curvature, Term, centre_classes};
use crate::models::vectors::{add_scaled, dot};

/// In exact arithmetic there would be at most one iteration a parameter. Rounding takes more where
/// columns are nearly collinear.
const ITERATIONS_A_PARAMETER: usize = 10;
const LEAST_ITERATIONS: usize = 200;

/// Less curvature than this, beside the diagonal's, is lost in the rounding of the products. It is about five
/// roundings.
const FLAT: f64 = 1e-15;

/// The loss's second derivatives in one parameter.
#[derive(Clone, Copy)]
pub(super) struct Diagonal {
    /// With the output's intercept, and with itself.
    pub(super) mixed: f64,
    pub(super) own: f64,
}

pub(super) struct Face<'a> {
    x: &'a Columns,
    /// Ascending, with every intercept.
    pub(super) members: Vec<usize>,
    /// The places of each output's members.
    outputs: Vec<Range<usize>>,
    pub(super) l2: Vec<f64>,
    /// Each column's mean, weighted by curvature, and the reciprocal of its curvature about that.
    centres: Vec<f64>,
    gains: Vec<f64>,
    /// Whether the solution sums to 0 over the classes.
    is_balanced: bool,
}

impl<'a> Face<'a> {
    pub(super) fn new(x: &'a Columns, members: Vec<usize>, diagonal: &[Diagonal], penalty: &[Term]) -> Self {
        let (mut outputs, mut centres, mut gains) = (Vec::new(), Vec::new(), Vec::new());
        for intercept in (x.width() - 1..penalty.len()).step_by(x.width()) {
            let places = centres.len()..members.partition_point(|&member| member <= intercept);
            for &member in &members[places.clone()] {
                let Diagonal { mixed, own } = diagonal[member];
                let centre = if member == intercept { 0.0 } else { mixed / diagonal[intercept].own };
                centres.push(centre);
                // The difference can cancel to nothing. At the floor, about six of its digits are left.
                gains.push(1.0 / ((own - centre * mixed).max(1e-10 * own) + penalty[member].l2));
            }
            outputs.push(places);
        }
        let is_balanced = outputs.len() > 1 && !penalty.iter().any(|term| term.selects());
        let l2 = members.iter().map(|&member| penalty[member].l2).collect();
        Self { x, members, outputs, l2, centres, gains, is_balanced }
    }

    /// Writes what these steps add to each score.
    pub(super) fn write_effect(&self, steps: &[f64], scores: &mut [f64]) {
        for (output, (places, scores)) in self.outputs.iter().zip(scores.chunks_exact_mut(self.x.rows())).enumerate() {
            let intercept = places.end - 1;
            scores.fill(steps[intercept]);
            for place in (places.start..intercept).filter(|&place| steps[place] != 0.0) {
                self.x.column(self.members[place] - output * self.x.width()).add_to(scores, steps[place]);
            }
        }
    }

    /// The slope in each member, from those in the scores.
    pub(super) fn slopes(&self, by_row: &[f64]) -> Vec<f64> {
        let mut slopes = Vec::with_capacity(self.members.len());
        for (output, (places, by_row)) in self.outputs.iter().zip(by_row.chunks_exact(self.x.rows())).enumerate() {
            let columns = self.members[places.clone()].iter().map(|member| member - output * self.x.width());
            slopes.extend(columns.map(|column| self.x.column(column).dot(by_row)));
        }
        slopes
    }

    /// The Newton step, were the centred columns orthogonal. For least squares it leaves standardised
    /// columns as they are, so that iterating from 0 ends at the solution of least norm.
    fn precondition(&self, pulls: &[f64]) -> Vec<f64> {
        let mut steps = pulls.to_vec();
        self.balance(&mut steps);
        for places in &self.outputs {
            let [centres, gains] = [&self.centres, &self.gains].map(|all| &all[places.clone()]);
            let (steps, intercept) = (&mut steps[places.clone()], places.len() - 1);
            add_scaled(steps, -steps[intercept], centres);
            steps.iter_mut().zip(gains).for_each(|(step, gain)| *step *= gain);
            steps[intercept] -= dot(steps, centres);
        }
        self.balance(&mut steps);
        steps
    }

    /// Adding one vector to every class changes no probability, and would only slow the iterations.
    fn balance(&self, values: &mut [f64]) {
        if self.is_balanced {
            centre_classes(values, self.outputs[0].len());
        }
    }

    /// How far from optimal these pulls are: about the root of twice the objective's excess.
    pub(super) fn norm(&self, pulls: &[f64]) -> f64 {
        dot(pulls, &self.precondition(pulls)).abs().sqrt()
    }

    /// A step toward the minimum, and whether it leaves pulls within the tolerance. Once a step
    /// `leaves` the face, the minimum is elsewhere or there is none, so only a few more iterations are made.
    pub(super) fn newton_step(
        &self,
        curvature: &Curvature<'_>,
        mut pulls: Vec<f64>,
        tolerance: f64,
        leaves: impl Fn(&[f64]) -> bool,
    ) -> (Vec<f64>, bool) {
        let (mut step, mut by_row) = (vec![0.0; pulls.len()], vec![0.0; curvature.own.len()]);
        let mut direction = self.precondition(&pulls);
        let mut left = dot(&pulls, &direction);
        let (mut iteration, mut next_look) = (0, None);
        let most = LEAST_ITERATIONS + ITERATIONS_A_PARAMETER * pulls.len().min(by_row.len());
        while left > tolerance * tolerance && iteration < most {
            self.write_effect(&direction, &mut by_row);
            curvature.apply(&mut by_row);
            let mut change = self.slopes(&by_row);
            change.iter_mut().zip(&self.l2).zip(&direction).for_each(|((change, l2), by)| *change += l2 * by);
            let bend = dot(&direction, &change);
            let length = left / bend.max(FLAT * left);
            add_scaled(&mut step, length, &direction);
            if bend <= FLAT * left {
                return (step, false);
            }
            add_scaled(&mut pulls, -length, &change);
            let mut next = self.precondition(&pulls);
            let earlier = std::mem::replace(&mut left, dot(&pulls, &next));
            add_scaled(&mut next, left / earlier, &direction);
            (direction, iteration) = (next, iteration + 1);
            // A step that has left the face gets about as many iterations again to come back.
            match next_look {
                Some(due) if iteration < due => {}
                Some(_) if leaves(&step) => break,
                _ => next_look = leaves(&step).then_some(2 * iteration + 4),
            }
        }
        (step, left <= tolerance * tolerance)
    }
}
