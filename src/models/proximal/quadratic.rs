//! Minimising a quadratic in the scores, plus a penalty on the parameters.
//!
//! The counts, shares and factors here, named or not, are choices, not tuned.

use super::face::{Diagonal, Face};
use super::{Columns, Curvature, Term};
use crate::models::vectors::{add_scaled, dot};

/// Sweeps before a Newton step, if signs keep changing.
const MOST_SWEEPS: usize = 8;

/// While signs change, a Newton step need only cut the pulls to this share.
const ROUGH: f64 = 0.01;

/// A long leap of the L1 penalty would let in far more features than will stay, so it falls by this factor at a time.
const STRIDE: f64 = 3.0;
const MOST_STOPS: i32 = 12;
const ROUNDS_A_STOP: usize = 3;

/// Rounds that run out of iterations with no sign in doubt. More would only go on fighting the rounding.
const MOST_STALLS: usize = 4;

/// When to stop.
#[derive(Clone, Copy)]
pub(in crate::models) struct Tolerance {
    /// The norm of the pulls must fall to this share of the first, to `least`, or to their rounding.
    pub(in crate::models) share: f64,
    pub(in crate::models) least: f64,
    pub(in crate::models) rounds: usize,
}

pub(in crate::models) struct Quadratic<'a> {
    x: &'a Columns,
    curvature: Curvature<'a>,
    diagonal: Vec<Diagonal>,
    pub(in crate::models) parameters: Vec<f64>,
    /// The slope in each score, at the parameters.
    pub(in crate::models) slopes: Vec<f64>,
    /// How far each score has moved since the start.
    pub(in crate::models) moved: Vec<f64>,
}

impl<'a> Quadratic<'a> {
    pub(in crate::models) fn new(
        x: &'a Columns,
        curvature: Curvature<'a>,
        parameters: Vec<f64>,
        slopes: Vec<f64>,
    ) -> Self {
        let moments = curvature.own.chunks_exact(x.rows()).flat_map(|own| x.all().map(|column| column.moments(own)));
        let diagonal = moments.map(|(mixed, own)| Diagonal { mixed, own: own.max(1e-150) }).collect();
        Self { x, curvature, diagonal, parameters, moved: vec![0.0; slopes.len()], slopes }
    }

    /// The norm of the pulls that it began with, if it brought them within the tolerance.
    pub(in crate::models) fn minimize(&mut self, penalty: &[Term], tolerance: Tolerance) -> Option<f64> {
        let selects = penalty.iter().any(|term| term.selects());
        let (mut first, mut stalls) = (None, 0);
        for round in 0..=tolerance.rounds {
            let gradient = self.gradient();
            let (face, pulls) = self.movable(penalty, &gradient);
            let norm = face.norm(&pulls);
            let first = *first.get_or_insert(norm);
            let target = (tolerance.share * first).max(tolerance.least).max(self.x.rounding);
            if norm <= target {
                return Some(first);
            }
            if round == tolerance.rounds || stalls == MOST_STALLS || !norm.is_finite() {
                break;
            }
            if selects {
                if round == 0 {
                    self.approach(penalty, &gradient);
                }
                stalls += usize::from(self.select_and_solve(penalty, &face, norm, target));
            } else {
                // It aims below the target, since the pulls that it tracks drift from the true ones.
                let (step, is_solved) = face.newton_step(&self.curvature, pulls, 0.9 * target, |_| false);
                self.advance(&face, &step);
                // Only near the rounding do the pulls that the iterations track differ from the true ones.
                if is_solved && target > 1e3 * self.x.rounding {
                    return Some(first);
                }
                stalls += usize::from(!is_solved);
            }
        }
        None
    }

    /// The quadratic's slope in each parameter.
    pub(super) fn gradient(&self) -> Vec<f64> {
        let outputs = self.slopes.chunks_exact(self.x.rows());
        outputs.flat_map(|slopes| self.x.all().map(|column| column.dot(slopes))).collect()
    }

    /// What [`moved`](Self::moved) has added to the slopes.
    pub(in crate::models) fn change_of_slopes(&self) -> Vec<f64> {
        let mut change = self.moved.clone();
        self.curvature.apply(&mut change);
        change
    }

    fn is_free(&self, penalty: &[Term], index: usize) -> bool {
        penalty[index].is_smooth() || self.parameters[index] != 0.0
    }

    /// The parameters that are in use or should be, and their pulls.
    fn movable(&self, penalty: &[Term], gradient: &[f64]) -> (Face<'a>, Vec<f64>) {
        let pulls =
            (0..penalty.len()).map(|index| (index, penalty[index].pull(self.parameters[index], gradient[index])));
        let (members, pulls) = pulls.filter(|&(index, pull)| pull != 0.0 || self.is_free(penalty, index)).unzip();
        (Face::new(self.x, members, &self.diagonal, penalty), pulls)
    }

    /// Solves roughly for stronger L1 penalties, from the one under which no feature would enter.
    fn approach(&mut self, penalty: &[Term], gradient: &[f64]) {
        let unused =
            (0..penalty.len()).filter(|&j| self.parameters[j] == 0.0 && penalty[j].below * penalty[j].above < 0.0);
        let excess = unused.map(|j| gradient[j].abs() / penalty[j].above).fold(0.0, f64::max);
        let stops = (1..=MOST_STOPS).map(|stop| excess / STRIDE.powi(stop));
        for factor in stops.take_while(|&factor| factor > 1.5 && factor.is_finite()) {
            let scaled = |term: &Term| Term { below: term.below * factor, above: term.above * factor, ..*term };
            let stronger: Vec<Term> = penalty.iter().map(scaled).collect();
            for _ in 0..ROUNDS_A_STOP {
                let (face, pulls) = self.movable(&stronger, &self.gradient());
                let norm = face.norm(&pulls);
                self.select_and_solve(&stronger, &face, norm, (0.1 * norm).max(self.x.rounding));
            }
        }
    }

    /// One round: coordinate descent, and then Newton steps on the parameters in use. Tells whether it stalled.
    fn select_and_solve(&mut self, penalty: &[Term], movable: &Face<'_>, norm: f64, target: f64) -> bool {
        let signs_changed = (0..MOST_SWEEPS).take_while(|_| self.sweep(penalty, movable)).count() > 0;
        let tolerance = 0.5 * if signs_changed { target.max(ROUGH * norm) } else { target };
        loop {
            let free = movable.members.iter().copied().filter(|&index| self.is_free(penalty, index));
            let face = Face::new(self.x, free.collect(), &self.diagonal, penalty);
            let at: Vec<(f64, Term)> = face.members.iter().map(|&j| (self.parameters[j], penalty[j])).collect();
            let slopes = face.slopes(&self.slopes);
            let pulls: Vec<f64> = at.iter().zip(slopes).map(|(&(at, term), slope)| term.pull(at, slope)).collect();
            let first_zero = |step: &[f64]| at.iter().zip(step).map(length_to_zero).fold(f64::INFINITY, f64::min);
            let (step, is_solved) =
                face.newton_step(&self.curvature, pulls.clone(), tolerance, |step| first_zero(step) < 1.0);
            let mut length = first_zero(&step);
            if length >= 1.0 {
                self.advance(&face, &step);
                return !is_solved;
            }
            // The objective falls as far as the first zero. Going further stops several parameters at once.
            let stopped = |length: f64| -> Vec<f64> {
                let stop = |(at, by)| if length_to_zero((at, by)) <= length { -at.0 } else { length * by };
                at.iter().zip(&step).map(stop).collect()
            };
            let mut best = self.gain(&face, &pulls, &stopped(length));
            while length < 1.0 {
                let further = (4.0 * length).clamp(1e-30, 1.0);
                let gain = self.gain(&face, &pulls, &stopped(further));
                if gain >= best { (best, length) = (gain, further) } else { break }
            }
            self.advance(&face, &stopped(length));
        }
    }

    /// Minimises over each parameter in turn, and tells whether a sign changed.
    fn sweep(&mut self, penalty: &[Term], face: &Face<'_>) -> bool {
        let (rows, width, mut signs_changed) = (self.x.rows(), self.x.width(), false);
        for members in face.members.chunk_by(|a, b| a / width == b / width) {
            let output = members[0] / width;
            let scores = output * rows..(output + 1) * rows;
            let (mut slopes, own) = (self.slopes[scores.clone()].to_vec(), &self.curvature.own[scores.clone()]);
            let mut effect = vec![0.0; self.slopes.len()];
            let moved = &mut effect[scores];
            for &index in members {
                let (column, old) = (self.x.column(index - output * width), self.parameters[index]);
                let new = penalty[index].best(old, column.dot(&slopes), self.diagonal[index].own);
                if new != old {
                    signs_changed |= new * old <= 0.0 && !penalty[index].is_smooth();
                    self.parameters[index] = new;
                    column.for_each(|row, value| {
                        moved[row] += (new - old) * value;
                        slopes[row] += (new - old) * value * own[row];
                    });
                }
            }
            self.move_scores(effect);
        }
        signs_changed
    }

    /// The fall in the objective, over a step that changes no sign.
    fn gain(&self, face: &Face<'_>, pulls: &[f64], step: &[f64]) -> f64 {
        let mut effect = vec![0.0; self.slopes.len()];
        face.write_effect(step, &mut effect);
        let mut change = effect.clone();
        self.curvature.apply(&mut change);
        let squared: f64 = face.l2.iter().zip(step).map(|(l2, step)| l2 * step * step).sum();
        dot(pulls, step) - (dot(&effect, &change) + squared) / 2.0
    }

    fn advance(&mut self, face: &Face<'_>, step: &[f64]) {
        face.members.iter().zip(step).for_each(|(&index, step)| self.parameters[index] += step);
        let mut effect = vec![0.0; self.slopes.len()];
        face.write_effect(step, &mut effect);
        self.move_scores(effect);
    }

    fn move_scores(&mut self, mut effect: Vec<f64>) {
        add_scaled(&mut self.moved, 1.0, &effect);
        self.curvature.apply(&mut effect);
        add_scaled(&mut self.slopes, 1.0, &effect);
    }
}

/// The share of a step that takes a parameter to 0, if it would stop there.
fn length_to_zero((&(at, term), &by): (&(f64, Term), &f64)) -> f64 {
    if !term.is_smooth() && by != 0.0 && (at > 0.0) == (by < 0.0) { (at / by).abs() } else { f64::INFINITY }
}
