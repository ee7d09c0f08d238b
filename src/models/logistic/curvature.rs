//! The preconditioner: an approximation of the Hessian, as good as the passes so far have paid for.
//!
//! An easy problem is solved before any matrix is built. Once the passes have cost as much as a
//! better approximation would, it is built, so neither kind of work can dwarf the other.

use super::hessian::Hessian;
use super::link;
use super::problem::{Penalty, Point, Problem};
use super::products::{moved, sum};

/// The most entries in the matrices of a form that grows with the classes.
const MOST_ENTRIES: f64 = 2e6;

/// A pass over more values than this waits for main memory.
const CACHED_VALUES: f64 = 1e6;

/// How far the scores may have moved, by [`Problem::size`], for a Hessian to count as current.
const TRUSTED_DRIFT: f64 = 1.0;

/// Below this drift, building a Hessian again would change nothing.
const NEGLIGIBLE_DRIFT: f64 = 0.05;

/// By how much a step is taken to understate the error when the classes' coupling is left out.
const UNCOUPLED_DOUBT: f64 = 30.0;

/// A class's Hessian leaves out rows with less than this share of its mean curvature.
const NEGLIGIBLE_ROW: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// One matrix for every output. With two classes it is exact.
    Shared,
    /// One matrix for each class.
    PerClass,
    /// The exact Hessian of all the classes.
    Coupled,
}

pub(super) struct Curvature<'a> {
    problem: &'a Problem,
    /// The forms that fit in memory, worst first, each with its cost in passes.
    forms: Vec<(Form, f64)>,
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
    after_passes: f64,
}

impl<'a> Curvature<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let [rows, width, outputs] = [problem.rows(), problem.width(), problem.outputs].map(|count| count as f64);
        // In units of one multiplication in a large matrix product.
        let fetching = if rows * width > CACHED_VALUES { 15.0 } else { 0.0 };
        let pass = rows * (width * (fetching + (10.0 * outputs).min(30.0 + 4.0 * outputs)) + 100.0 * outputs);
        let matrix = |size: f64, terms: f64| terms * size * (size + 35.0) + size.powi(3) / 2.0;
        let mut forms = vec![(Form::Shared, matrix(width.min(rows), width.max(rows)))];
        if outputs > 1.0 && width <= rows && outputs * width * width <= MOST_ENTRIES {
            forms.push((Form::PerClass, outputs * matrix(width, rows / 2.0)));
        }
        if outputs > 1.0 && (outputs * width).powi(2) <= MOST_ENTRIES {
            forms.push((Form::Coupled, matrix(outputs * width, rows)));
        }
        // With many classes most forms are rough, so a new one saves fewer passes.
        let reluctance = if outputs > 1.0 { 2.0 } else { 1.0 };
        forms.iter_mut().for_each(|(_, cost)| *cost = reluctance * (2.0 + *cost / pass));
        Self { problem, forms, built: None, passes: 0.0, passes_before: 0.0 }
    }

    pub(super) fn set_penalty(&mut self, penalty: &Penalty) {
        self.passes_before = self.passes;
        self.built.iter_mut().flat_map(|built| &mut built.hessians).for_each(|hessian| hessian.set_penalty(penalty));
    }

    pub(super) fn count_passes(&mut self, passes: usize) {
        self.passes += passes as f64;
    }

    pub(super) fn best_level(&self) -> usize {
        self.forms.len() - 1
    }

    /// The level of the form that is now worth building, if any.
    pub(super) fn due(&self, point: &Point) -> Option<usize> {
        let affordable = self.forms.iter().rposition(|&(_, cost)| cost <= self.passes);
        let Some(built) = self.built.as_ref().filter(|built| Some(built.level) >= affordable) else {
            return affordable;
        };
        let drift = self.drift(built, point);
        let since = if drift > TRUSTED_DRIFT { built.after_passes } else { built.after_passes.max(self.passes_before) };
        (drift > NEGLIGIBLE_DRIFT && self.passes - since >= self.forms[built.level].1).then_some(built.level)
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
        self.built.as_ref().is_some_and(|built| self.problem.outputs == 1 || self.forms[built.level].0 == Form::Coupled)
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
        let bound = 1.0 + point.greatest_curvature() / penalty.weakest();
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
        let mut hessians = match self.forms[level].0 {
            Form::Shared => vec![Hessian::of_one_output(problem, &mean(), penalty)],
            Form::PerClass => (0..problem.outputs)
                .map(|class| Hessian::of_one_output(problem, &without_negligible(of_class(class)), penalty))
                .collect(),
            Form::Coupled => {
                let curvatures = mean();
                vec![Hessian::of_all_classes(problem, probabilities, &curvatures)]
            }
        };
        hessians.iter_mut().for_each(|hessian| hessian.set_penalty(penalty));
        self.built = Some(Built { level, hessians, at: point.parameters.clone(), after_passes: self.passes });
    }

    /// Applies the approximate inverse of the penalised Hessian.
    pub(super) fn solve(&self, vector: &mut [f64], point: &Point, penalty: &Penalty) {
        self.problem.centre_classes(vector);
        if let Some(Built { hessians, .. }) = &self.built {
            let parts = vector.chunks_exact_mut(vector.len() / hessians.len());
            hessians.iter().zip(parts).for_each(|(hessian, part)| hessian.solve(part));
        } else {
            for (output, curvature) in vector.chunks_exact_mut(self.problem.width()).zip(&point.sums.curvatures) {
                let curvature = curvature.max(f64::MIN_POSITIVE);
                output.iter_mut().zip(&penalty.strengths).for_each(|(value, strength)| *value /= curvature + strength);
            }
        }
        self.problem.centre_classes(vector);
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
    own.map(|(row, (&p, weight))| weight * p * if p < 0.999 { 1.0 - p } else { others(row) }).collect()
}

fn without_negligible(mut curvatures: Vec<f64>) -> Vec<f64> {
    let least = NEGLIGIBLE_ROW * sum(&curvatures) / curvatures.len() as f64;
    curvatures.iter_mut().for_each(|curvature| *curvature = if *curvature < least { 0.0 } else { *curvature });
    curvatures
}
