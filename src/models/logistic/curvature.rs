//! The preconditioner: an approximation of the Hessian, as good as the passes so far have paid for.
//!
//! An easy problem is solved before any large matrix is built. Once the passes have cost as much as
//! a better approximation would, it is built, so neither kind of work can dwarf the other.

use super::hessian::Hessian;
use super::ladder::{Form, Rung, ladder};
use super::link;
use super::penalty::Penalty;
use super::problem::{Point, Problem};
use super::products::{moved, sum};
use super::sketch::{Factors, Sketch};

/// How far the scores may have moved, by [`Problem::size`], for a Hessian to count as current. Each row's curvature
/// is then within a factor of about `e`.
const TRUSTED_DRIFT: f64 = 1.0;

/// Below this drift a Hessian is right to about 5%, and building it again would change nothing. Flat on 5 and 10
/// classes.
const NEGLIGIBLE_DRIFT: f64 = 0.05;

/// By how much a step is taken to understate the error when the classes' coupling is left out. It is a margin, not
/// a bound, and is not tuned.
const UNCOUPLED_DOUBT: f64 = 30.0;

/// A thinned Hessian leaves out rows with less than this share of the mean curvature. Half and double were within
/// 20% on 600 and 1,000 columns.
const NEGLIGIBLE_ROW: f64 = 0.1;

/// Two classes have rows to leave out once their curvature has fallen to this share of the first. Flat on 600 and
/// 1,000 columns; with no such test, 200 one-hot columns took 1.7 times as long.
const WELL_PARTED: f64 = 1.0 / 3.0;

pub(super) struct Curvature<'a> {
    problem: &'a Problem,
    rungs: Vec<Rung>,
    factors: Option<Factors>,
    first_curvature: f64,
    /// While there is none, the Hessian's diagonal is estimated.
    built: Option<Built>,
    passes: f64,
    /// The passes made when the current penalty was set.
    passes_before: f64,
}

struct Built {
    level: usize,
    hessians: Vec<Hessian>,
    at: Vec<f64>,
    greatest_curvature: f64,
    after_passes: f64,
}

impl<'a> Curvature<'a> {
    pub(super) fn new(problem: &'a Problem, start: &Point) -> Self {
        let ((rungs, factors), first_curvature) = (ladder(problem), start.greatest_curvature());
        Self { problem, rungs, factors, first_curvature, built: None, passes: 0.0, passes_before: 0.0 }
    }

    pub(super) fn set_penalty(&mut self, penalty: &Penalty) {
        self.passes_before = self.passes;
        self.built.iter_mut().flat_map(|built| &mut built.hessians).for_each(|hessian| hessian.set_penalty(penalty));
    }

    pub(super) fn count_passes(&mut self, passes: usize) {
        self.passes += passes as f64;
    }

    /// Whether matrices cost so much that most of the way will be made by passes alone.
    pub(super) fn is_costly(&self) -> bool {
        self.factors.is_some()
    }

    pub(super) fn best_level(&self) -> usize {
        self.rungs.len() - 1
    }

    /// The level of the form that is now worth building, if any.
    pub(super) fn due(&self, point: &Point) -> Option<usize> {
        let can_thin = self.problem.outputs > 1 || point.greatest_curvature() <= WELL_PARTED * self.first_curvature;
        let is_affordable = |rung: &Rung| rung.due_after <= self.passes && (can_thin || rung.form != Form::Thinned);
        let affordable = self.rungs.iter().rposition(is_affordable);
        let Some(built) = self.built.as_ref().filter(|built| Some(built.level) >= affordable) else {
            return affordable;
        };
        let has_paid = |since: f64| self.passes - since >= self.rungs[built.level].interval;
        let is_stale = || {
            let drift = self.drift(built, point);
            drift > TRUSTED_DRIFT || drift > NEGLIGIBLE_DRIFT && has_paid(self.passes_before)
        };
        (has_paid(built.after_passes) && is_stale()).then_some(built.level)
    }

    fn drift(&self, built: &Built, point: &Point) -> f64 {
        self.problem.size(&moved(&point.parameters, -1.0, &built.at))
    }

    /// Whether the best form was built at this very point, so that nothing better can be had.
    pub(super) fn is_best_at(&self, point: &Point) -> bool {
        self.built.as_ref().is_some_and(|built| built.level == self.best_level() && built.at == point.parameters)
    }

    /// Whether this is the whole Hessian, as it was at some point.
    pub(super) fn is_exact(&self) -> bool {
        let exact = if self.problem.outputs == 1 { Form::Shared } else { Form::Coupled };
        self.built.as_ref().is_some_and(|built| self.rungs[built.level].form == exact)
    }

    /// The share of the error that a full step may leave. A row's curvature changes, relatively,
    /// by no more than its score does.
    pub(super) fn error_left(&self, point: &Point) -> f64 {
        let exact = self.built.as_ref().filter(|_| self.is_exact());
        exact.map_or(1.0, |built| self.drift(built, point).clamp(NEGLIGIBLE_DRIFT, 1.0))
    }

    /// By how much a preconditioned step may understate the distance to the optimum.
    pub(super) fn doubt(&self, point: &Point, penalty: &Penalty) -> f64 {
        // In no direction is the curvature less than the penalty's.
        let assumed = self.built.as_ref().map_or(0.0, |built| built.greatest_curvature);
        let bound = 1.0 + point.greatest_curvature().max(assumed) / penalty.weakest();
        match &self.built {
            Some(built) if built.level == self.best_level() && self.drift(built, point) <= TRUSTED_DRIFT => {
                if self.is_exact() { 1.0 } else { bound.min(UNCOUPLED_DOUBT) }
            }
            _ => bound,
        }
    }

    pub(super) fn build(&mut self, level: usize, point: &Point, penalty: &Penalty) {
        self.built = None;
        let (problem, rows) = (self.problem, self.problem.rows());
        let probabilities = link::probabilities(problem.x().scores(&point.parameters), problem.outputs);
        let of_class = |class| class_curvatures(problem, &probabilities, class);
        let mean = || {
            let add = |mean: Vec<f64>, class| moved(&mean, 1.0 / problem.outputs as f64, &of_class(class));
            (0..problem.outputs).fold(vec![0.0; rows], add)
        };
        let mut hessians = match self.rungs[level].form {
            Form::Sketched(kept) => {
                let factors = self.factors.as_ref().expect("a ladder with a sketch comes with factors");
                let curvatures = (0..problem.outputs).map(of_class).collect::<Vec<_>>().concat();
                let sketches = Sketch::of_each_output(problem, curvatures, kept, factors);
                sketches.map(|sketch| Hessian::of_sketch(sketch, penalty)).collect()
            }
            Form::Shared => vec![Hessian::of_one_output(problem, &mean(), penalty)],
            Form::Thinned => (0..problem.outputs)
                .map(|class| Hessian::of_one_output(problem, &thinned(of_class(class), penalty), penalty))
                .collect(),
            Form::Coupled => {
                let curvatures = mean();
                vec![Hessian::of_all_classes(problem, probabilities, &curvatures)]
            }
        };
        hessians.iter_mut().for_each(|hessian| hessian.set_penalty(penalty));
        let (at, greatest_curvature) = (point.parameters.clone(), point.greatest_curvature());
        self.built = Some(Built { level, hessians, at, greatest_curvature, after_passes: self.passes });
    }

    /// Applies the approximate inverse of the penalised Hessian to vectors laid end to end. Reading
    /// the matrices is the cost, so two take little longer than one.
    pub(super) fn solve(&self, vectors: &mut [f64], point: &Point, penalty: &Penalty) {
        let (length, width) = (point.parameters.len(), self.problem.width());
        // A gradient sums to 0 over the classes but for rounding. Centring would hand a share of that to a class
        // that is all but separated, where the exact Hessian divides it by next to nothing.
        if !self.is_exact() {
            vectors.chunks_exact_mut(length).for_each(|vector| self.problem.centre_classes(vector));
        }
        match self.built.as_ref().map(|built| &built.hessians[..]) {
            Some([hessian]) => hessian.solve(vectors),
            Some(hessians) => {
                for (output, hessian) in hessians.iter().enumerate() {
                    vectors
                        .chunks_exact_mut(width)
                        .skip(output)
                        .step_by(hessians.len())
                        .for_each(|part| hessian.solve(part));
                }
            }
            None => {
                for (output, curvature) in vectors.chunks_exact_mut(width).zip(point.sums.curvatures.iter().cycle()) {
                    let curvature = curvature.max(f64::MIN_POSITIVE);
                    output
                        .iter_mut()
                        .zip(&penalty.strengths)
                        .for_each(|(value, strength)| *value /= curvature + strength);
                }
            }
        }
        vectors.chunks_exact_mut(length).for_each(|vector| self.problem.centre_classes(vector));
    }
}

/// Each row's weight times `p (1 - p)`.
fn class_curvatures(problem: &Problem, probabilities: &[f64], class: usize) -> Vec<f64> {
    let rows = problem.rows();
    let others = |row: usize| {
        let all = probabilities[row..].iter().step_by(rows).enumerate();
        all.filter(|&(other, _)| other != class).map(|(_, p)| p).sum()
    };
    let own = probabilities[class * rows..][..rows].iter().zip(&problem.weights).enumerate();
    // Below 0.999, `1 - p` loses three digits at most. Above, the slower sum of the others keeps them.
    own.map(|(row, (&p, weight))| weight * p * if p < 0.999 { 1.0 - p } else { others(row) }).collect()
}

fn thinned(mut curvatures: Vec<f64>, penalty: &Penalty) -> Vec<f64> {
    // With no penalty, a direction that only the omitted rows have would look flat, as if separated.
    let share = if penalty.alpha > 0.0 { NEGLIGIBLE_ROW } else { 0.0 };
    let least = share * sum(&curvatures) / curvatures.len() as f64;
    curvatures.iter_mut().for_each(|curvature| *curvature = if *curvature < least { 0.0 } else { *curvature });
    curvatures
}
