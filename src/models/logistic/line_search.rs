//! How far to go along a direction, judged by slopes, which keep their digits near the optimum
//! where differences of the loss do not.

use super::coarse::Coarse;
use super::penalty::Penalty;
use super::problem::{Pass, Point, Problem};
use super::products::moved;
use crate::models::vectors::dot;

/// Beside a far outlier the slope turns within a billionth of the step, and a trial may narrow that down by only
/// 0.7. That takes 58 trials.
const MOST_TRIALS: usize = 100;

/// Passes in `f32` have too few digits for more. It is a choice, not tuned.
const MOST_COARSE_TRIALS: usize = 30;

/// A step is accepted once the slope's size has fallen to this share of the first. It is the usual one for quasi-
/// Newton methods; half took up to 11% more passes.
const FLATTENED: f64 = 0.9;

/// Over a step of this size the loss is close to a parabola, so a flatter slope means a lower loss. No row's
/// curvature changes by more than a factor of about `e`.
const SHORT: f64 = 1.0;

/// The first trial moves the log-odds by at most this, or the scores by their own size. Flat on 2 to 10 classes.
pub(super) const BOLDEST: f64 = 8.0;

/// A better point, if one is found, and the passes made. `first_slope` is the objective's, at `start`.
pub(super) fn search(
    problem: &Problem,
    coarse: Option<&Coarse>,
    penalty: &Penalty,
    start: &Point,
    direction: &[f64],
    first_slope: f64,
) -> (Option<Point>, usize) {
    let size = problem.size(direction);
    if !(first_slope < 0.0 && size.is_finite()) {
        return (None, 0);
    }
    // With an output for each class, log-odds are the difference of two scores.
    let boldest = if problem.outputs > 1 { BOLDEST / 2.0 } else { BOLDEST };
    let mut length = (boldest.max(problem.size(&start.parameters)) / size).min(1.0);
    // Lengths and slopes on either side of the minimum.
    let (mut before, mut beyond) = ((0.0, first_slope), None);
    let trials = if coarse.is_some() { MOST_COARSE_TRIALS } else { MOST_TRIALS };
    for trial in 1..=trials {
        let is_short = length * size <= SHORT;
        // A loss costs a logarithm a row, and is of use only beside the start's.
        let pass = Pass { with_loss: !is_short && start.sums.loss.is_some(), coarse };
        let point = problem.evaluate(moved(&start.parameters, length, direction), pass);
        let slope = dot(&penalty.added_to(&point.gradient, &point.parameters), direction);
        let is_no_worse = || {
            let objectives = penalty.objective(&point).zip(penalty.objective(start));
            objectives.is_some_and(|(new, old)| new <= old * (1.0 + 1e-12))
        };
        if slope.abs() <= -FLATTENED * first_slope && (slope <= 0.0 || is_short || is_no_worse()) {
            return (Some(point), trial);
        }
        if slope < 0.0 {
            before = (length, slope);
        } else {
            beyond = Some((length, slope));
        }
        // Trials keep clear of both ends, so that the bracket shrinks. The 4, 0.1 and 0.7 are choices, not tuned.
        length = beyond.map_or(4.0 * length, |(far, far_slope)| {
            let crossing = before.1 / (before.1 - far_slope);
            before.0 + (far - before.0) * if crossing > 0.1 { crossing.min(0.7) } else { 0.1 }
        });
    }
    (None, trials)
}
