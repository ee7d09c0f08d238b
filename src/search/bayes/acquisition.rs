//! Looking for the points where a bound on the loss is lowest: at random, and then by shrinking steps.

use super::domain::{Domain, Point};
use super::region::Region;
use super::space::AnySpace;
use crate::error::Result;
use crate::order::order_of;
use crate::random::Random;

/// Descents start from this many of the best trials, and as many of the best random points.
const STARTS: usize = 3;
const ROUNDS: usize = 12;
/// The longest step in the first round and in the last, as shares of a range.
const STEPS: (f64, f64) = (0.6, 0.02);

/// The points that were met, the most promising first. `trials` come best first.
pub(super) fn promising(
    space: &mut AnySpace<'_>,
    region: Option<&Region>,
    trials: &[Point],
    bound: &dyn Fn(&[Point]) -> Vec<f64>,
) -> Result<Vec<Point>> {
    let domains = space.domains();
    let complete = |space: &mut AnySpace<'_>, point: Point| {
        let point = region.into_iter().fold(point, |point, region| region.confine(point, space.random()));
        space.complete(point)
    };
    let children = (2 * domains.len()).clamp(2, 14);
    let mut points = (0..children * 20).map(|_| complete(space, Point::new())).collect::<Result<Vec<_>>>()?;
    let drawn = points.len();
    for trial in trials.iter().take(STARTS) {
        points.push(complete(space, trial.clone())?);
    }
    let mut bounds = bound(&points);
    let mut parents = order_of(drawn, &|a, b| bounds[a].total_cmp(&bounds[b]));
    parents.splice(STARTS.., drawn..points.len());

    for round in 0..ROUNDS {
        let step = STEPS.0 * (STEPS.1 / STEPS.0).powf(round as f64 / (ROUNDS - 1) as f64);
        let first = points.len();
        for child in 0..parents.len() * children {
            let moved = moved(&points[parents[child / children]], &domains, step, space.random());
            points.push(complete(space, moved)?);
        }
        bounds.extend(bound(&points[first..]));
        for child in first..points.len() {
            let parent = &mut parents[(child - first) / children];
            if bounds[child] < bounds[*parent] {
                *parent = child;
            }
        }
    }
    let order = order_of(points.len(), &|a, b| bounds[a].total_cmp(&bounds[b]));
    Ok(order.into_iter().map(|index| std::mem::take(&mut points[index])).collect())
}

/// A point with up to four of its settings moved.
fn moved(point: &[f64], domains: &[Domain], step: f64, random: &mut Random) -> Point {
    let mut moved = point.to_vec();
    let drawn: Vec<usize> = (0..point.len().min(domains.len())).filter(|&setting| !point[setting].is_nan()).collect();
    for _ in 0..drawn.len().min(1 + random.below(4)) {
        let setting = drawn[random.below(drawn.len())];
        // A few integers lie further apart than a late step reaches.
        let gap = domains[setting].integers().map_or(0.0, |it| 1.0 / (it.high.abs_diff(it.low) as f64 + 1.0));
        moved[setting] = match domains[setting] {
            Domain::Choice(_) => random.uniform(),
            _ => (point[setting] + step.max(1.5 * gap) * (2.0 * random.uniform() - 1.0)).clamp(0.0, 1.0),
        };
    }
    moved
}
