//! Minimising the penalised loss, for one penalty or for one after another.

use super::coarse::Coarse;
use super::curvature::Curvature;
use super::failure::Failure;
use super::history::History;
use super::line_search;
use super::path::Path;
use super::penalty::Penalty;
use super::problem::{Pass, Point, Problem};
use super::products::{moved, sum};
use crate::models::vectors::dot;

/// The error that may be left in the scores. Times [`WORST_CASE`], it is within the promised 1e-5.
const TOLERANCE: f64 = 2e-6;

/// How many times the tolerance the error may be at the very worst. It is a choice, within what the promised
/// 1e-5 allows.
const WORST_CASE: f64 = 4.0;

/// Scores smaller than 1 get a tolerance in proportion, down to this size. It is a choice, not tuned.
const SMALLEST_SCALE: f64 = 1e-3;

/// With no penalty, curvature this low along a step means that every row that it moves is already fitted perfectly,
/// and that the loss keeps falling forever. The columns have variance 1. It is a hundred times the least damping of
/// a Hessian.
const FLAT: f64 = 1e-12;

/// Passes in `f32` end at a step of this share of the scores' size, which is 25 of their roundings. Flat on 100
/// classes.
const LEAST_COARSE_STEP: f64 = 3e-6;

/// A weaker penalty would magnify that rounding too much. It is a choice, not tuned.
const LEAST_COARSE_STRENGTH: f64 = 1e-6;

/// A tenth of the default limit, so that the passes in `f64` have the rest.
const MOST_COARSE_ITERATIONS: usize = 200;

/// A fall in the objective of this share is lost in the rounding of large scores. It is a choice, not tuned.
const LEAST_GAIN: f64 = 1e-11;

/// The iterations over which the objective must fall. It stands still while a far outlier's curvature dies
/// away, which takes about 2.3 iterations for each power of ten in that curvature.
const PATIENCE: usize = 200;

/// A solution moves with a weak penalty itself, and with the logarithm of a strong one. The bend is taken to lie at
/// this share of the loss's curvature in the intercept. On 20,000 × 50, a quarter and four times this took 4% more
/// passes.
const BEND: f64 = 0.04;

const FULL_PASS: Pass<'static> = Pass { with_loss: true, coarse: None };

/// All that it has learned carries over from one penalty to the next: the point, its gradient, the
/// Hessian and the latest steps. So the first step for a new penalty is an extrapolation that takes
/// no pass over the rows.
pub(super) struct Solver<'a> {
    problem: &'a Problem,
    point: Point,
    curvature: Curvature<'a>,
    history: History,
    path: Path,
    /// Whether rounding has ended a fit, so that where it ended depends on where it began.
    pub(super) has_settled: bool,
}

impl<'a> Solver<'a> {
    pub(super) fn new(problem: &'a Problem) -> Self {
        let point = problem.evaluate(problem.intercepts_only(), FULL_PASS);
        let history = History::new(point.parameters.len());
        Self {
            problem,
            curvature: Curvature::new(problem, &point),
            point,
            history,
            path: Path::default(),
            has_settled: false,
        }
    }

    pub(super) fn solve(&mut self, penalty: &Penalty, max_iterations: usize) -> Result<Vec<f64>, Failure> {
        self.curvature.set_penalty(penalty);
        self.history.set_penalty(penalty);
        let is_coarse =
            self.path.is_empty() && self.curvature.is_costly() && penalty.weakest() >= LEAST_COARSE_STRENGTH;
        let spent = if is_coarse { self.approach(penalty, max_iterations.min(MOST_COARSE_ITERATIONS)) } else { 0 };
        let (mut is_stuck, mut objective) = (false, f64::INFINITY);
        for iteration in spent..max_iterations {
            if is_stuck && self.curvature.is_best_at(&self.point) && self.history.is_empty() {
                let (gradient, direction) = self.gradient_and_direction(penalty);
                return self.settle(penalty, dot(&gradient, &direction)).ok_or(Failure::Stalled);
            }
            if (iteration + 1) % PATIENCE == 0 {
                let earlier = std::mem::replace(&mut objective, self.objective(penalty));
                if let Some(solution) = self.settle(penalty, earlier - objective) {
                    return Ok(solution);
                }
            }
            self.refresh(penalty, is_stuck);
            let (gradient, direction) = self.gradient_and_direction(penalty);
            let slope = dot(&gradient, &direction);
            if penalty.alpha == 0.0 && slope < 0.0 && -slope < FLAT * dot(&direction, &direction) {
                return Err(Failure::Separated);
            }

            let tolerance = TOLERANCE * self.problem.size(&self.point.parameters).clamp(SMALLEST_SCALE, 1.0);
            if self.is_within(&direction, slope, tolerance) && self.is_proven(&gradient, penalty, tolerance) {
                let solution = moved(&self.point.parameters, 1.0, &direction);
                self.path.record(penalty.weakest(), solution.clone());
                return Ok(solution);
            }
            let direction = if iteration == 0 { self.along_path(direction, penalty) } else { direction };
            // The steps may be all but 0 and still prove nothing, for want of a current Hessian.
            // The millionth is a choice, not tuned.
            is_stuck = self.problem.size(&direction) < 1e-6 * tolerance
                || !self.advance(None, penalty, &direction, dot(&gradient, &direction));
        }
        Err(Failure::OutOfIterations)
    }

    fn objective(&self, penalty: &Penalty) -> f64 {
        penalty.objective(&self.problem.evaluate(self.point.parameters.clone(), FULL_PASS)).unwrap_or(f64::NAN)
    }

    /// The present point, if all that the exact Hessian can gain is rounding. Columns in huge units are
    /// all but unpenalised, and if they separate some classes, no digit of the objective fixes how far.
    fn settle(&mut self, penalty: &Penalty, gain: f64) -> Option<Vec<f64>> {
        let is_flat =
            penalty.alpha > 0.0 && self.curvature.is_exact() && gain.abs() <= LEAST_GAIN * self.objective(penalty);
        self.has_settled |= is_flat;
        is_flat.then(|| self.point.parameters.clone())
    }

    /// Goes most of the way by passes in `f32`, and gives the iterations made. It ends on a pass in
    /// `f64`, so that their rounding has no say in whether the fit has converged.
    fn approach(&mut self, penalty: &Penalty, max_iterations: usize) -> usize {
        let (coarse, mut iterations) = (Coarse::new(self.problem.x()), 0);
        let mut last_step = vec![0.0; self.point.parameters.len()];
        while iterations < max_iterations {
            self.refresh(penalty, false);
            let (gradient, direction) = self.gradient_and_direction(penalty);
            if self.problem.size(&direction) < LEAST_COARSE_STEP * self.problem.size(&self.point.parameters).max(1.0) {
                last_step = direction;
                break;
            }
            if !self.advance(Some(&coarse), penalty, &direction, dot(&gradient, &direction)) {
                break;
            }
            iterations += 1;
        }
        self.point = self.problem.evaluate(moved(&self.point.parameters, 1.0, &last_step), FULL_PASS);
        iterations
    }

    /// The objective's gradient, and the quasi-Newton step.
    fn gradient_and_direction(&self, penalty: &Penalty) -> (Vec<f64>, Vec<f64>) {
        let gradient = penalty.added_to(&self.point.gradient, &self.point.parameters);
        let direction =
            self.history.direction(&gradient, &|vectors| self.curvature.solve(vectors, &self.point, penalty));
        (gradient, direction)
    }

    /// The step to the path's guess, if it is close enough to `direction` to be a refinement of it.
    fn along_path(&self, direction: Vec<f64>, penalty: &Penalty) -> Vec<f64> {
        let bend = BEND * self.point.greatest_curvature();
        let guess = self.path.extrapolate(penalty.weakest(), |strength| (strength / bend).ln_1p());
        let agrees =
            |step: &Vec<f64>| self.problem.size(&moved(step, -1.0, &direction)) < self.problem.size(&direction) / 2.0;
        guess.map(|guess| moved(&guess, -1.0, &self.point.parameters)).filter(agrees).unwrap_or(direction)
    }

    /// Builds a Hessian if one is due. When stuck, starts afresh from the best that can be had.
    fn refresh(&mut self, penalty: &Penalty, is_stuck: bool) {
        if let Some(level) = is_stuck.then(|| self.curvature.best_level()).or_else(|| self.curvature.due(&self.point)) {
            self.curvature.build(level, &self.point, penalty);
            // With many classes, the steps remember the coupling that most forms leave out.
            if is_stuck || self.problem.outputs == 1 || self.curvature.is_exact() {
                self.history.clear();
            }
        }
    }

    /// A short quasi-Newton step proves little: the memory may have shrunk it, or not yet met a
    /// direction of low curvature. This judges the gradient without the memory.
    fn is_proven(&self, gradient: &[f64], penalty: &Penalty, tolerance: f64) -> bool {
        let mut step = gradient.to_vec();
        self.curvature.solve(&mut step, &self.point, penalty);
        self.is_within(&step, dot(gradient, &step), WORST_CASE * tolerance / self.curvature.doubt(&self.point, penalty))
    }

    /// Whether taking this step leaves an error within the tolerance.
    fn is_within(&self, step: &[f64], slope: f64, tolerance: f64) -> bool {
        // The slope is about the step's mean square effect on the scores, times the curvature. If
        // that is far less than the step's size suggests, columns cancel, and the scores decide.
        // The hundredth is a choice, not tuned.
        let may_cancel = slope.abs() <= (0.01 * tolerance).powi(2) * sum(&self.point.sums.curvatures);
        self.problem.size(step) * self.curvature.error_left(&self.point) <= tolerance
            || may_cancel && self.problem.changes_no_score(&self.point.parameters, step, tolerance)
    }

    /// Whether a better point was found.
    fn advance(&mut self, coarse: Option<&Coarse>, penalty: &Penalty, direction: &[f64], slope: f64) -> bool {
        let (next, passes) = line_search::search(self.problem, coarse, penalty, &self.point, direction, slope);
        self.curvature.count_passes(passes);
        let Some(next) = next else { return false };
        self.history.record(&self.point, &next, penalty);
        self.point = next;
        true
    }
}
